"""Solo, a trick game for four."""
