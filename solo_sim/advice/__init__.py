"""What each legal move is worth to one player."""
