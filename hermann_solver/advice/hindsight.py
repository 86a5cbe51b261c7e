"""What the solver, which looks at the hidden cards, can tell a player about their game."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from dealkit.deals import LAST_DEAL
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.words import move_in_words
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, NumberedDeal, solve

METHOD = Method(Solver(), budget=2_000_000)


def first_winnable(deal: int, rules: Rules) -> int:
    """The first deal from this one on that the solver wins."""
    while solve(NumberedDeal(deal, rules), METHOD).result != "won":
        deal = deal % LAST_DEAL + 1
    return deal


def can_it_be_won(position: Position) -> str:
    if position.has_unseen_cards:
        return "That takes knowing every card. Hints give the chance from what can be seen."
    return {
        "won": "Yes: with every card known, this can still be won.",
        "lost": "No: even with every card known, this can no longer be won.",
        "unknown": f"The solver could not tell within {METHOD.budget:,} positions.",
    }[solve(position, METHOD).result]


def fatal_move(
    positions: Sequence[Position], moves: Sequence[Move], is_resumed: bool
) -> tuple[int | None, str]:
    """The index of the position in which the game was thrown away, and a sentence that says so.

    The index is None unless that position is proved winnable, and the next one lost.
    """

    @cache
    def result(place: int) -> str:
        return solve(positions[place], METHOD).result

    if result(len(moves)) == "won":
        return None, "With every card known, it could still have been won."
    if result(len(moves)) == "unknown":
        return None, "The solver could not prove that the game was lost."
    lost = bisect_left(range(len(moves)), True, key=lambda place: result(place) == "lost")
    if lost == 0 and is_resumed:
        return None, "It was already lost in the saved position. The file has no earlier moves."
    if lost == 0:
        return None, "It could not be won from the start, even with every card known."
    if result(lost - 1) != "won":
        return None, f"It was lost after move {lost}. The solver could not tell if it was sooner."
    words = move_in_words(positions[lost - 1], moves[lost - 1])
    return lost - 1, f"It could still be won here, and no longer after move {lost}: {words}."
