"""Self-contained HTML pages, their charts, and the words for the runs that they show."""
