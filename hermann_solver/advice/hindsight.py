"""What the solver, which looks at the hidden cards, can tell a player about their game."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from dealkit.deals import LAST_DEAL
from hermann_solver.advice.hints import advise
from hermann_solver.game import Game
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move, parse_move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.record import Record
from hermann_solver.plain.words import move_in_words
from hermann_solver.players.defaults import HINT_EFFORT

BUDGET = 2_000_000


class PostMortem(NamedTuple):
    """`place` counts the moves up to a position that is proved winnable, if one was found."""

    story: str
    place: int | None = None
    better: Move | None = None  # it keeps the win there, where the move made is proved to lose


def first_winnable(deal: int, rules: Rules) -> int:
    """The first deal from this one on that the solver wins."""
    while result_of(engine.lay_out(deal, rules)) != "won":
        deal = deal % LAST_DEAL + 1
    return deal


def can_it_be_won(position: Position) -> str:
    if position.has_unseen_cards:
        return "That takes knowing every card. Hints give the chance from what can be seen."
    return {
        "won": "Yes: with every card known, this can still be won.",
        "lost": "No: even with every card known, this can no longer be won.",
        "unknown": f"The solver could not tell within {BUDGET:,} positions.",
    }[result_of(position)]


def post_mortem(record: Record, seed: int) -> PostMortem:
    """Where a game was thrown away. Every card of it must be known."""

    @cache
    def result(place: int) -> str:
        return result_of(record.position_after(place))

    end = len(record.moves)
    if result(end) == "won":
        return PostMortem("With every card known, it can still be won.", end)
    if result(end) == "unknown":
        return PostMortem("The solver could not prove that the game was lost.")
    lost = bisect_left(range(end), True, key=lambda place: result(place) == "lost")
    if lost == 0 and record.is_from_the_layout:
        return PostMortem("It could not be won from the start, even with every card known.")
    if lost == 0:
        return PostMortem(
            "It was already lost in the saved position. The file has no earlier moves."
        )
    if result(lost - 1) != "won":
        return PostMortem(
            f"It was lost after move {lost}. The solver could not tell if it was sooner."
        )
    position = record.position_after(lost - 1)
    made = record.moves[lost - 1]
    better, foresight = _better_move(position, made, seed)
    story = (
        f"It could still be won here, and no longer after move {lost}:"
        f" {move_in_words(position, made)}.\n"
        f"This would have kept the win: {move_in_words(position, better)}.\n{foresight}"
    )
    return PostMortem(story, lost - 1, better)


def _better_move(position: Position, made: Move, seed: int) -> tuple[Move, str]:
    """A move that keeps the win, and whether one could have been found from the cards in sight.

    The judge is the hint. Its whole plan must keep the win, as a first move may only put off
    the choice.
    """
    if not position.as_seen().has_unseen_cards:
        return _first_of_a_win(position), "That could have been known: no card was hidden."
    hint = "the hint, which sees only what you saw,"
    options = advise(position, 1, HINT_EFFORT, seed).options
    if not options:
        doubt = f"Whether that could have been known is open: {hint} finds no plan."
    elif options[0].plan[0] == made:
        doubt = f"That could hardly have been known: {hint} makes your move too."
    else:
        plan = options[0].plan
        result = result_of(engine.replay(position, plan))
        if result == "won":
            return plan[0], f"That could have been known: {hint} finds it."
        if result == "lost":
            doubt = f"That could hardly have been known: {hint} loses the game here too."
        else:
            doubt = f"Whether that could have been known is open: {hint} has a plan that may lose."
    return _first_of_a_win(position), doubt


def _first_of_a_win(position: Position) -> Move:
    # Shortened, so that it is no idle move.
    return parse_move(Game(position).solve(BUDGET, shorten=True).moves[0])


def result_of(position: Position) -> str:
    return Game(position).solve(BUDGET).result
