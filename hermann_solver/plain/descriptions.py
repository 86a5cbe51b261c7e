"""The variants of position.py, as help and reports describe them."""

VARIANT_DESCRIPTIONS = {
    "deal=stuck": "you may deal from the stock only when stuck",
    "deal=any-time": "you may deal from the stock although a move is left",
    "pile=cards": "cards go onto the pile one at a time",
    "pile=runs": "a run may go onto the pile in one move",
    "kings=alternate": "an Ace on the pile is followed by a King of the other colour",
    "kings=any": "an Ace on the pile is followed by any King",
}
