"""What searches are made of: the tree, its frontier and the transposition table."""
