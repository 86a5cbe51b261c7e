"""What the batches have found, as figures and in words."""
