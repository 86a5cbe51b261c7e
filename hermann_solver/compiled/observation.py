"""A turn as a learner gets it: the view as small numbers, and a mask of fixed action numbers.

A card is its kind, and 0 is no card.
"""

from itertools import accumulate, pairwise
from types import MappingProxyType

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import inline, kernel
from hermann_solver.compiled.board import CARDS, STAGES
from hermann_solver.compiled.moves import (
    DEAL,
    PILE,
    PackedMove,
    count_of,
    make_move,
    source_of,
    target_of,
)
from hermann_solver.compiled.replay import RANK_COUNT, is_legal, is_red_card, pile_top
from hermann_solver.compiled.turns import KINDS, MOVE_MASK, Turn, kind_of, record_in, take_turn
from hermann_solver.plain.position import COLUMNS

LONGEST_RUN = RANK_COUNT - 1  # an Ace never stays in a column
DEPTH = STAGES * LONGEST_RUN  # the most face-up cards of a column: each deal may begin a run
TARGETS = PILE + 1
DEAL_ACTION = COLUMNS * TARGETS * LONGEST_RUN
ACTIONS = DEAL_ACTION + 1

# The parts of an observation: how many numbers each has, and the highest of them.
PARTS = {
    "face_up": (COLUMNS * DEPTH, KINDS),  # column by column, from the last card inwards
    "face_down": (COLUMNS, COLUMNS - 1),
    "unseen": (KINDS, CARDS // KINDS),
    "pile_top": (1, KINDS),
    "piled": (1, CARDS),
    "aces": (2, CARDS // KINDS),
    "stock": (1, CARDS),
    "rules": (3, 1),
}
_EDGES = [0, *accumulate(size for size, _ in PARTS.values())]
_UP, _DOWN, _UNSEEN, _TOP, _PILED, _ACES, _STOCK, _RULES, SIZE = _EDGES
SLICES = MappingProxyType(
    {name: slice(*edges) for name, edges in zip(PARTS, pairwise(_EDGES), strict=True)}
)


@inline
def action_of(listed: PackedMove) -> int:
    move = listed & MOVE_MASK
    if move == DEAL:
        return DEAL_ACTION
    return (source_of(move) * TARGETS + target_of(move)) * LONGEST_RUN + count_of(move) - 1


@inline
def move_of(action: int) -> PackedMove:
    if action == DEAL_ACTION:
        return DEAL
    places, cards = divmod(action, LONGEST_RUN)
    return make_move(places // TARGETS, places % TARGETS, cards + 1)


@inline
def act(turn: Turn, action: int) -> bool:
    """Make the action's move, if it is legal."""
    if not is_legal(record_in(turn)["real"], move_of(action)):
        return False
    take_turn(turn, move_of(action))
    return True


@inline
def write_mask(turn: Turn, mask: Integers) -> None:
    """The array is zero."""
    record = record_in(turn)
    for place in range(record["count"]):
        mask[action_of(record["moves"][place])] = 1


@kernel
def write_observation(turn: Turn, observation: Integers) -> None:
    """The array is zero. Hidden cards only add to the counts of the unseen."""
    record = record_in(turn)
    real = record["real"]
    for index in range(COLUMNS):
        size, face_down = real["sizes"][index], real["face_down"][index]
        for depth in range(size - face_down):
            observation[_UP + index * DEPTH + depth] = kind_of(
                real["columns"][index, size - 1 - depth]
            )
        observation[_DOWN + index] = face_down
    for kind in range(KINDS):
        observation[_UNSEEN + kind] = record["unseen"][kind + 1]
    observation[_TOP] = kind_of(pile_top(real)) if real["piled"] else 0
    observation[_PILED], observation[_STOCK] = real["piled"], real["stock_size"]
    for place in range(real["reserve_size"]):
        observation[_ACES + is_red_card(real["reserve"][place])] += 1
    observation[_RULES], observation[_RULES + 1] = real["deal_any_time"], real["pile_runs"]
    observation[_RULES + 2] = real["any_king"]
