"""Learning a bidding book, by playing out every bid on the same deals."""
