"""The batches `solve`, `simulate` and `compare`, with their columns and summaries."""
