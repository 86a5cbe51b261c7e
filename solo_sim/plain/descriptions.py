"""The variants of game.py, as help and reports describe them."""

VARIANT_DESCRIPTIONS = {
    "bidding=first": "the first bid ends the bidding",
    "bidding=overcall": "a later seat may outbid with a higher game",
}
