"""The learned evaluation, and the narrow search that it guides."""
