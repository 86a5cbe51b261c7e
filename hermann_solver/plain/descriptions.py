"""The variants of position.py, as help and reports describe them."""

VARIANT_DESCRIPTIONS = {
    "deal=stuck": "you may deal from the stock only when stuck",
    "deal=any-time": "you may deal from the stock although a move is left",
    "pile=cards": "cards go onto the pile one at a time",
    "pile=runs": "a run may go onto the pile in one move",
    "kings=alternate": "an Ace on the pile is followed by a King of the other colour",
    "kings=any": "an Ace on the pile is followed by any King",
}
# Each as the subject of a sentence.
VARIANT_NAMES = {
    "deal=stuck": "dealing only when stuck",
    "deal=any-time": "dealing at any time",
    "pile=cards": "piling card by card",
    "pile=runs": "piling whole runs",
    "kings=alternate": "alternating the Kings",
    "kings=any": "allowing any King",
}
