"""Measurements beside the peers, and the scripts that tune. Run them with `python -m`."""
