"""Measurements beside the peers, and the scripts that tune. Run them with `python -m`."""

# A change in these packages outdates the cache of the kernels here.
KERNELS_CALL = ("hermann_solver", "solo_sim")
