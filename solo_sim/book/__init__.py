"""The bidding book: a bid, call or choice of trumps for every hand in every situation."""
