"""The batches `simulate` and `compare`, with their columns and summaries."""
