"""Several entries on the same deals."""
