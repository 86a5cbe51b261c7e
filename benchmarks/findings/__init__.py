"""Everything in `results/`."""
