"""Small neural networks: in integers for play, and in floating point for training."""
