"""The columns of a solver's rows and of a player's."""

from dealkit.batch.rows import Column, Columns

SOLVER_COLUMNS: Columns = {
    "result": Column(str, if_unfinished="unknown"),
    "positions": Column(int, if_unfinished=0),
    "length": Column(int, if_unfinished=0),
    "seconds": Column(float, if_unfinished=0),
    "moves": Column(str, if_unfinished=""),
}
PLAYER_COLUMNS: Columns = {
    "won": Column(int),
    "piled": Column(int),
    "luck": Column(float),  # only if it is removed
    "length": Column(int, if_unfinished=0),
    "seconds": Column(float, if_unfinished=0),
    "moves": Column(str, if_unfinished=""),
}
# A comparison draws a number, its *timing*, and stores it with each row that it makes. Two times
# can be compared only if they have the same: others may be of two machines, or shared out.
TIMING = "timing"
TIMINGS = range(2**32, 2**53)
NO_TIMING = 0
SECONDS_DIGITS = 6
LUCK_DIGITS = 4
LUCK_UNITS: int = 10**LUCK_DIGITS  # in a win
