"""Advice in words: all of it for `hermann hint`, and a few lines of it during a game."""

from collections.abc import Sequence

from dealkit.stats.formatting import format_interval
from dealkit.stats.intervals import Estimate
from hermann_solver.advice.hints import Advice
from hermann_solver.plain.moves import Move, format_line
from hermann_solver.plain.words import with_symbols
from hermann_solver.terminal.screen import wrapped

WIDTH = 80
MOVES_IN_WORDS = 12  # the rest of a longer plan is given in short
# In a game, a hint leaves 14 of 24 rows to the board.
MOVES_IN_WORDS_IN_A_GAME, MOVES_IN_A_GAME = 3, 30

NO_WAY_FORWARD = "There is no way forward: no line of play turns a card, deals or wins."
NO_PLAN = "The search found no plan, but could not rule one out."


def format_advice(advice: Advice) -> str:
    if not advice.options:
        return NO_WAY_FORWARD if advice.is_hopeless else NO_PLAN
    paragraphs = []
    for number, option in enumerate(advice.options, 1):
        plan, words = option.plan, option.words
        lines = [f"{number}. {words[0]}  ({plan[0]})"]
        lines += [f"   then {move}" for move in words[1:MOVES_IN_WORDS]]
        if plan[MOVES_IN_WORDS:]:
            lines.append(f"   then {format_line(plan[MOVES_IN_WORDS:])}")
        lines.append(f"   {chance_in_words(option.chance)}")
        paragraphs.append("\n".join(lines))
    return "\n".join(wrapped("\n\n".join(paragraphs), WIDTH))


def format_hint(advice: Advice) -> str:
    if not advice.options:
        return f"{format_advice(advice)}\nu takes a move back, r resigns and q quits."
    option = advice.options[0]
    plan, words = option.plan, option.words[:MOVES_IN_WORDS_IN_A_GAME]
    lines = [f"Hint: {words[0]}", *(f"then {move}" for move in words[1:])]
    if rest := plan[len(words) : MOVES_IN_A_GAME]:
        more = len(plan) - MOVES_IN_A_GAME
        lines.append(f"then {moves_in_short(rest)}" + f" and {more} more" * (more > 0))
    keys = f"p plays all {len(plan)} moves, and n the next one." if plan[1:] else "p plays it."
    return "\n".join([*lines, chance_in_words(option.chance), keys])


def moves_in_short(moves: Sequence[Move]) -> str:
    return with_symbols(format_line(moves))


def chance_in_words(chance: Estimate) -> str:
    if not chance.n or chance.value is None:
        return "This wins."
    if chance.value == 0:
        odds = "slim"
    elif chance.value < 0.35:
        odds = f"about 1 in {round(1 / chance.value):,}"
    elif chance.value < 0.95:
        odds = f"about {round(10 * chance.value)} in 10"
    else:
        odds = "very good"
    return f"Chance of winning: {odds} ({format_interval(chance, 100, digits=0, unit='%')})."
