"""The networks' features and heads. The shipped networks depend on their order."""

from math import prod

from dealkit.nn.features import Families, Family
from hermann_solver.compiled.board import CARDS, STAGES
from hermann_solver.compiled.column import CYCLE, SERIES
from hermann_solver.plain.position import COLUMNS

# A card's *cover*: it is loose, a base, or at depth 1, 2, 3 or 4, as a run's tail or within one.
LOOSE_COVER, BASE_COVER, DEEP_COVER, ABSENT = 0, 1, 10, 11
COVERS = ABSENT + 1

# Where a run's taker is. By cover, the best one is occupied, at depth 1 or 2, deeper or absent.
FREE_TAKER, NO_TAKER = 0, 7  # a King has none
TAKER_BY_COVER = (1, 1, 2, 3, 4, 5, 5, 5, 5, 5, 5, 6)
TAKERS = NO_TAKER + 1

LENGTH_CLASS = (0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5)
DISTANCE_CLASS = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7)
COPIES = 4  # stands for 0, 1, 2 and more
ODDS = 8  # classes of a chance

FAMILIES = Families()

# For each column.
COLUMN = FAMILIES.add(STAGES, COLUMNS, 8, 2)  # its unseen and known runs, and if a card is turning
LAST_COLUMN = FAMILIES.add(6)  # its height, before the deal that leaves it out
COLUMN_REACH = FAMILIES.add(8, 8, 4, 2)  # height, runs that could leave, spaces, if stock is left

# For each known run.
RUN_BY_RANK = FAMILIES.add(SERIES, 5, 5, 3)  # depth, runs beneath, length
RUN_BY_DISTANCE = FAMILIES.add(CYCLE, 6, 6)  # depth, length
RUN_ON_RUN = FAMILIES.add(CYCLE, 4, 2, 2)  # the step between them, depth, whether each is one card
RUN_ORDER = FAMILIES.add(8, 8, 3)  # the distances of the one above and of this one, depth
RUN_TAKER = FAMILIES.add(TAKERS, COPIES, 4, 5)  # unseen takers, depth, runs beneath

# For each kind of card.
CARD_COVER = FAMILIES.add(CYCLE, COVERS, 2, COPIES)  # if one is uncovered, unseen copies
CARD_COPIES = FAMILIES.add(CYCLE, COPIES, 6)  # loose copies, half the cover of the second best
CARD_PLACES = FAMILIES.add(SERIES, 5, 5, COPIES)  # places + 2, least depth as a head, unseen copies

# For each kind of homeless card.
HOMELESS_BY_RANK = FAMILIES.add(SERIES, TAKERS, COPIES, 2)  # unseen takers, if there are two
HOMELESS_BY_DISTANCE = FAMILIES.add(CYCLE, 8)  # loose cards that follow it

# For the whole.
PILED = FAMILIES.add(STAGES, CARDS + 1)
PILE_RANK = FAMILIES.add(SERIES + 1, 3, 3)  # Aces in reserve for this series and the next
PILE_CHAIN = FAMILIES.add(14, 4, 2)  # the next cards that are at hand, spaces, if runs may go
SPACES = FAMILIES.add(STAGES, 5, 7, 3)  # further cleared columns, columns that could be cleared
SHORTEST = FAMILIES.add(STAGES, 5, 6, 7)  # the heights of the three shortest columns
TURNING = FAMILIES.add(6, ODDS, ODDS, 3)  # how many, the odds of moving on and of taking, spaces
RULES = FAMILIES.add(STAGES, 2, 2, 2)

MOST_FEATURES = 3 * COLUMNS + 5 * 60 + 3 * CYCLE + 7  # at most 60 known runs are described

# A head judges an outlook, a card turning, or a deal; in a stage, and with or without `pile=runs`.
OUTLOOK, TURN, DEALING = range(3)
HEADS = Family(0, 3, STAGES, 2)
HEAD_COUNT = prod(HEADS.shape)

# The corrector has a head for a deal and for a turn, and so many inputs.
CORRECTOR_HEADS = Family(0, 2, STAGES, 2)
CORRECTOR_HEAD_COUNT, AMOUNTS = prod(CORRECTOR_HEADS.shape), 19
