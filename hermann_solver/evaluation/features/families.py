"""The features, family by family. The shipped network depends on their order."""

from dealkit.nn.features import Families
from hermann_solver.compiled.board import CARDS, STAGES
from hermann_solver.compiled.column import (
    CYCLE,
    SERIES,
)
from hermann_solver.plain.position import COLUMNS

DEEPEST = 11  # runs of a column that the network sees
DEPTHS, LENGTHS, HEIGHTS = 6, 6, 8  # larger values count as the last
LENGTH_CLASS = (0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5)

# A card's *cover* is twice its run's depth, and one more if it is not the run's tail.
ABSENT = 2 * DEPTHS
COVERS = ABSENT + 1
COVER_CLASS = (0, 1, 2, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4)
NO_TAKER, NO_RUN = 5, 6  # further classes, for the card that a run could go on
CLASSES = 7

# What becomes of a stock card once it is dealt.
NOT_DEALT, LEAVES, KING_STAYS, MOVES_ON, STAYS = range(5)
FATES = 5

_families = Families()


def _family(*shape: int) -> int:
    return _families.add(*shape).first


RUN_BY_DISTANCE = _family(CYCLE, DEPTHS, LENGTHS)
RUN_BY_RANK = _family(SERIES, DEPTHS, 2, 3)  # lowest in its column or not; 1, 2 or more cards
RUN_ON_RUN = _family(CYCLE, 4, 2, 2)  # the step between them, depth, and whether each is one card
COLUMN_HEIGHT = _family(STAGES, DEEPEST + 1, FATES, FATES)  # with its next two stock cards
DEALT_ON_TAIL = _family(CYCLE, 3)  # the step between them, and the column's height
DEALT_BY_DISTANCE = _family(2, CYCLE, 3)  # the next row or the one after, and the column's height
CARD_COVER = _family(CYCLE, COVERS, 4, 2)  # of its best copy and its second, and if within reach
TAKERS = _family(5, CLASSES, CLASSES, CLASSES)  # a column's height, and its top three runs' takers
COLUMN_REACH = _family(2, HEIGHTS, HEIGHTS, 4)  # stock or none, height, runs in reach, empties
TOP_RUN_TAKER = _family(CYCLE, CLASSES, 3)  # its head's distance, its taker, its length
PROGRESS = _family(STAGES, CARDS // 4 + 1)
SPACE = _family(STAGES, 5, 4)  # empty columns, and further ones in reach of being emptied
PILE_RANK = _family(SERIES + 1, 3, 3)  # with the Aces in reserve for this series and the next
RULES = _family(2, 2, 2, STAGES)
FEATURES = _families.features

MOST_FEATURES = 3 * CARDS + 4 * COLUMNS + CYCLE + 3 * COLUMNS + 4
