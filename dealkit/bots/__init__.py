"""Users' own players in Python: loading them, telling them apart, and blaming their errors."""
