"""The variants of game.py and the prices of settlement.py, as help and reports describe them."""

VARIANT_DESCRIPTIONS = {
    "bidding=first": "the first bid ends the bidding",
    "bidding=overcall": "a later seat may outbid with a higher game",
}

_PRICES = {
    "question": "a Question",
    "solo": "a Solo",
    "solo_hearts": "a Solo in hearts",
    "verscheih": "a Verscheih",
    "verscheih_hearts": "a Verscheih in hearts",
    "large": "a Large",
    "large_hearts": "a Large in hearts",
    "matadors": "the bonus for holding the three best trumps",
    "matadors_hearts": "the bonus for holding the three best trumps, in hearts",
    "first": "the bonus for taking the first four tricks, and stopping there",
    "tou": "the bonus for playing on for all six tricks",
    "knock": "what each other player pays for the bid of a Large",
}
PRICE_DESCRIPTIONS = {f"{key}=N": f"{what}: N cents" for key, what in _PRICES.items()} | {
    "tou_hearts_factor=N": "playing on for all six tricks in hearts multiplies the whole sum by N"
}
