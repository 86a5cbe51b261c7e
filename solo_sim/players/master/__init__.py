"""The card play of `master`: a network scores each card, from the view alone."""
