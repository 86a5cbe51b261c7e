"""What a comparison counts."""

from typing import NamedTuple

from hermann_solver.batch import Row

MICROSECONDS = 10**6


class Tally(NamedTuple):
    """Of one entry, beside one rival."""

    deals: int
    won: int
    lost: int
    positions: int
    positions_squared: int
    microseconds: int
    microseconds_squared: int
    both_won: int
    length: int  # this and the next two are over the deals that both won
    length_squared: int
    length_gap_squared: int


def tally_of(row: Row, rival: Row) -> Tally:
    won, both_won = row["result"] == "won", row["result"] == rival["result"] == "won"
    microseconds = round(row["seconds"] * MICROSECONDS)
    length, gap = row["length"] * both_won, (row["length"] - rival["length"]) * both_won
    return Tally(
        *(1, int(won), int(row["result"] == "lost")),
        *(row["positions"], row["positions"] ** 2, microseconds, microseconds**2),
        *(int(both_won), length, length**2, gap**2),
    )
