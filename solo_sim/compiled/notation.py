"""The compiled engine's moves in their written form."""

from functools import cache

from dealkit.cards import SUITS
from solo_sim.compiled.table import Table
from solo_sim.plain.cards import PACK


@cache
def move_names(trumps: int) -> list[str]:
    """The name of every move, by its number."""
    suit = SUITS[trumps]
    return [
        *map(str, PACK),
        *(rank + suit for rank in "TJQKA"),
        *("QS", "7" + suit, "QC"),
        *("pass", "question", "knock", "stop", "tou"),
        *(kind + suit for kind in ("solo:", "call:A", "call:K", "trumps:") for suit in SUITS),
    ]


def written_moves(table: Table) -> list[str]:
    """The moves of a table, or of any record with its fields `trumps`, `length` and `moves`."""
    names = move_names(int(table["trumps"]))
    return [names[move] for move in table["moves"][: table["length"]].tolist()]
