"""Makes the shipped books and thresholds."""
