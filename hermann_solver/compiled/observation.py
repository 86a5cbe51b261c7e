"""A turn as a learner gets it: the view as small numbers, and a mask of fixed action numbers.

Suits play no part, so a card is its *kind*: 1 to 13 for a black Ace to King, and 14 to 26 for a red
one. 0 is no card.
"""

from itertools import accumulate, pairwise
from types import MappingProxyType

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import inline, kernel
from hermann_solver.compiled.board import CARDS, STAGES
from hermann_solver.compiled.moves import (
    DEAL,
    PILE,
    Move,
    count_of,
    make_move,
    source_of,
    target_of,
)
from hermann_solver.compiled.replay import RANK_COUNT, RealCard, from_end, is_legal, is_red_card
from hermann_solver.compiled.turns import MOVE_MASK, Turn, list_moves, position_in, take_turn
from hermann_solver.plain.position import COLUMNS

LONGEST_RUN = RANK_COUNT - 1  # an Ace never stays in a column
DEPTH = STAGES * LONGEST_RUN  # the most face-up cards of a column: each deal may begin a run
KINDS = 2 * RANK_COUNT
TARGETS = PILE + 1
DEAL_ACTION = COLUMNS * TARGETS * LONGEST_RUN
ACTIONS = DEAL_ACTION + 1
ILLEGAL = -1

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
def action_of(listed: Move) -> int:
    move = listed & MOVE_MASK
    if move == DEAL:
        return DEAL_ACTION
    return (source_of(move) * TARGETS + target_of(move)) * LONGEST_RUN + count_of(move) - 1


@kernel
def act(turn: Turn, action: int, observation: Integers, mask: Integers) -> int:
    """Make the action's move, and `observe`. Return the number of legal moves, or ILLEGAL."""
    places, cards = divmod(action, LONGEST_RUN)
    move = (
        DEAL if action == DEAL_ACTION else make_move(places // TARGETS, places % TARGETS, cards + 1)
    )
    if not is_legal(position_in(turn), move):
        observe(turn, list_moves(turn), observation, mask)
        return ILLEGAL
    count = take_turn(turn, move)
    observe(turn, count, observation, mask)
    return count


@kernel
def observe(turn: Turn, count: int, observation: Integers, mask: Integers) -> None:
    """Fill the two arrays, which are zero. Hidden cards only add to the counts of the unseen."""
    real = position_in(turn)
    for place in range(count):
        mask[action_of(turn[place])] = 1
    for index in range(COLUMNS):
        face_down = real["face_down"][index] if real["sizes"][index] else 0
        for depth in range(real["sizes"][index] - face_down):
            observation[_UP + index * DEPTH + depth] = _kind(from_end(real, index, depth + 1))
        observation[_DOWN + index] = face_down
        for place in range(face_down):
            observation[_UNSEEN + _kind(real["columns"][index, place]) - 1] += 1
    for place in range(CARDS - real["stock_size"], CARDS):
        observation[_UNSEEN + _kind(real["stock"][place]) - 1] += 1
    observation[_TOP] = _kind(real["pile_top"]) if real["piled"] else 0
    observation[_PILED], observation[_STOCK] = real["piled"], real["stock_size"]
    observation[_ACES], observation[_ACES + 1] = real["aces"][0], real["aces"][1]
    observation[_RULES], observation[_RULES + 1] = real["deal_any_time"], real["pile_runs"]
    observation[_RULES + 2] = real["any_king"]


@inline
def _kind(card: RealCard) -> int:
    return 1 + card % RANK_COUNT + RANK_COUNT * is_red_card(card)
