"""Self-contained HTML pages, their charts, and reading the runs that they show."""
