"""Cards, runs and columns as bits.

Suits play no part, so a *card* is its place in the pile's cycle of 26:
0 is a red King, 1 a black Queen, … 12 a red Ace, 13 a black King, … 25 a black Ace.
A card goes on the card that is one less.

A *run* is 9 bits: its length, and its tail (the uncovered end).

    8      5 4      0
    | length |  tail  |

A *column* is one word. The runs that were covered at the start never change before they are
uncovered, so the word only counts them; a face-down card is such a *buried* run of one card. Moves
only lengthen the top run or fill an empty column, and each of the five deals adds at most one
run, so six runs are always enough for the rest.

    60     52       24     16 15      7 6      0
    | run 6  |  …   | run 2  | top run | buried |
"""

from dealkit.jit.bits import highest_bit
from dealkit.jit.kernel import inline

Card = int
CardSet = int
Run = int
Column = int

SERIES = 13
CYCLE = 26
RED_KING, RED_ACE, BLACK_KING, BLACK_ACE = 0, 12, 13, 25
KINGS = (1 << RED_KING) | (1 << BLACK_KING)
ACES = (1 << RED_ACE) | (1 << BLACK_ACE)
ALL_CARDS = (1 << CYCLE) - 1
UNSEEN = CYCLE  # in a player's view; it goes on nothing, and takes nothing

TAIL_BITS, RUN_BITS, BURIED_BITS = 5, 9, 7
TAIL_MASK, RUN_MASK, BURIED_MASK = (1 << TAIL_BITS) - 1, (1 << RUN_BITS) - 1, (1 << BURIED_BITS) - 1
ONE_CARD_MORE = ((1 << TAIL_BITS) | 1) << BURIED_BITS  # lengthens the top run and advances its tail


@inline
def is_king(card: Card) -> bool:
    return ((KINGS >> card) & 1) != 0


@inline
def is_ace(card: Card) -> bool:
    return ((ACES >> card) & 1) != 0


@inline
def make_run(tail: Card, length: int) -> Run:
    return (length << TAIL_BITS) | tail


@inline
def tail_of(run: Run) -> Card:
    return run & TAIL_MASK


@inline
def length_of(run: Run) -> int:
    return run >> TAIL_BITS


@inline
def head_of(run: Run) -> Card:
    return tail_of(run) - length_of(run) + 1


@inline
def cards_of(run: Run) -> CardSet:
    return ((1 << length_of(run)) - 1) << head_of(run)


@inline
def buried_count(column: Column) -> int:
    return column & BURIED_MASK


@inline
def top_run(column: Column) -> Run:
    """The whole run, or 0 if the column has nothing but buried runs."""
    return (column >> BURIED_BITS) & RUN_MASK


@inline
def height_of(column: Column) -> int:
    """The number of its runs, buried or not."""
    return buried_count(column) + (highest_bit(column >> BURIED_BITS) + RUN_BITS) // RUN_BITS


@inline
def with_run(column: Column, run: Run) -> Column:
    return ((((column >> BURIED_BITS) << RUN_BITS) | run) << BURIED_BITS) | buried_count(column)


@inline
def without_top_run(column: Column) -> Column:
    return ((column >> (BURIED_BITS + RUN_BITS)) << BURIED_BITS) | buried_count(column)


@inline
def without_cards(column: Column, count: int) -> Column:
    """The column after `count` cards of its top run have left."""
    if count == length_of(top_run(column)):
        return without_top_run(column)
    return column - count * ONE_CARD_MORE


@inline
def with_cards(column: Column, run: Run) -> Column:
    """The column after `run` has been laid on it, whether or not it fits."""
    head = head_of(run)
    if column and head == tail_of(top_run(column)) + 1:
        return column + length_of(run) * ONE_CARD_MORE
    return with_run(column, run)
