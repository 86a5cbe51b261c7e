"""Makes the shipped network, its books, and the thresholds."""
