"""The work of the batches `simulate` and `compare`: their rows and their tallies."""
