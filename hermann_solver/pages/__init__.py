"""The report, and the viewer for a line of play."""
