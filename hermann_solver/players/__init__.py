"""Playing with the face-down cards and the stock unseen."""
