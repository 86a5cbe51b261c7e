"""The work of the batches: solvers and players as entries, their rows, and the tallies."""
