"""What a comparison counts."""

from typing import NamedTuple

from dealkit.batch.store import Row

MICROSECONDS = 10**6


class Tally(NamedTuple):
    """Of one entry, beside one rival."""

    deals: int
    won: int
    lost: int  # by proof
    amount: int  # a solver's positions, or a player's cards piled
    amount_squared: int
    microseconds: int
    microseconds_squared: int
    both_won: int
    length: int  # this and the next two are over the deals that both won
    length_squared: int
    length_gap_squared: int


def tally_of(row: Row, rival: Row) -> Tally:
    both_won = _is_won(row) and _is_won(rival)
    amount = row["positions"] if "positions" in row else row["piled"]
    microseconds = round(row["seconds"] * MICROSECONDS)
    length, gap = row["length"] * both_won, (row["length"] - rival["length"]) * both_won
    return Tally(
        *(1, int(_is_won(row)), int(row.get("result") == "lost")),
        *(amount, amount**2, microseconds, microseconds**2),
        *(int(both_won), length, length**2, gap**2),
    )


def _is_won(row: Row) -> bool:
    return row.get("result") == "won" or row.get("won") == 1
