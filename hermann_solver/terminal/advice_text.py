"""Advice in words: all of it for `hermann hint`, and a few lines of it during a game."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil

from dealkit.cards import card_with_symbol
from dealkit.prose import WIDTH, counted
from dealkit.stats.brief import in_words
from dealkit.stats.intervals import Estimate
from hermann_solver.advice.hints import SURE, Advice, Option
from hermann_solver.advice.reasons import groups
from hermann_solver.plain.moves import PILE, Move, Shift, format_line
from hermann_solver.plain.words import with_symbols
from hermann_solver.terminal.screen import wrapped

MOVES_IN_WORDS = 6  # a longer plan is given in groups
FEW_MOVES_IN_WORDS = 3  # the same, in a game and for the plans after the best
# In a game, a hint leaves 14 of 24 rows to the board.
MOST_MOVES_IN_A_GAME = 20
ROWS_IN_A_GAME = 8

NO_WAY_FORWARD = "There is no way forward: no line of play turns a card, deals or wins."
NO_PLAN = "The search found no plan, but could not rule one out."


def why_no_plan(advice: Advice) -> str:
    return NO_WAY_FORWARD if advice.is_hopeless else NO_PLAN


def advice_in_words(advice: Advice) -> tuple[list[str], list[str], str]:
    """The answer, the body and the footer of a printout. There must be a plan."""
    best, *others = advice.options
    answer = [_first_move(best), chance_in_words(best.chance)]
    body = [_indented([*_later_moves(best, MOVES_IN_WORDS, len(best.plan)), best.why])]
    for gap, options in groupby(others, behind_in_words):
        plans = "\n\n".join(map(_other_plan, options))
        body.append(f"{gap}:\n{plans}")
    if not best.chance.n:
        footer = "No card is hidden, so this is the solver's plan."
    elif others:
        footer = "Points are percentage points. Brackets: 95% intervals."
    else:
        footer = "Brackets: a 95% interval."
    return answer, body, footer


def format_hint(advice: Advice, warning: str = "") -> str:
    if not advice.options:
        return f"{why_no_plan(advice)}\nu takes a move back, r resigns and q quits."
    option = advice.options[0]
    count = len(option.plan)
    if count == 1:
        keys = "p plays it."
    elif count == 2:
        keys = "p plays both moves, and n the next one."
    else:
        keys = f"p plays all {count} moves, and n the next one."
    answer = [f"Hint: {option.words[0]}.", chance_in_words(option.chance)]
    for shown in range(min(count, MOST_MOVES_IN_A_GAME), 0, -1):
        later = _later_moves(option, FEW_MOVES_IN_WORDS, shown)
        text = "\n".join([*answer, *later, warning or option.why, keys])
        if len(wrapped(text, WIDTH)) <= ROWS_IN_A_GAME:
            break
    return text


def _other_plan(option: Option) -> str:
    later = _later_moves(option, FEW_MOVES_IN_WORDS, len(option.plan))
    return _indented([_first_move(option), *later, option.why])


def _first_move(option: Option) -> str:
    words = option.words[0]
    written = f" ({option.plan[0]})" if isinstance(option.plan[0], Shift) else ""
    return f"{words[0].upper()}{words[1:]}{written}."


def _later_moves(option: Option, most_in_full: int, shown: int) -> list[str]:
    """Each move after the first, or each group of them, as far as they are shown."""
    lines = []
    if len(option.plan) <= most_in_full:
        lines = [f"Then {move}." for move in option.words[1:shown]]
    else:
        made = 0
        for goal, moves in groups(option.view, option.plan):
            skipped = 1 if made == 0 else 0  # the first move has its own line
            room = max(shown - made, 0)
            told = ", ".join(map(_briefly, moves[skipped:room]))
            if told:
                lines.append(f"Then, to {goal}: {told}." if goal else f"Then {told}.")
            made += len(moves)
    if more := len(option.plan) - shown:
        ending = lines.pop().removesuffix(".") + ", and" if lines else "Then"
        lines.append(f"{ending} {counted(more, 'more move')}.")
    return lines


def _indented(lines: Sequence[str]) -> str:
    return "\n".join(row for line in lines for row in wrapped(f"  {line}", WIDTH))


def _briefly(move: Move) -> str:
    if not isinstance(move, Shift):
        return "deal from the stock"
    target = "the pile" if move.target == PILE else move.target + 1
    return f"{card_with_symbol(move.card)} from {move.source + 1} to {target}"


def moves_in_short(moves: Sequence[Move]) -> str:
    return with_symbols(format_line(moves))


def chance_in_words(chance: Estimate) -> str:
    if not chance.n or chance.low is None or chance.high is None:
        return "This wins."
    if chance.low > SURE:
        return f"Chance of winning: over {SURE:.0%}."
    if chance.high < 1 - SURE:
        return f"Chance of winning: under {1 - SURE:.0%}."
    return f"Chance of winning: {''.join(in_words(chance.scaled(100), '%'))}."


def behind_in_words(option: Option) -> str:
    points = option.behind.scaled(100)
    if option.is_as_good:
        most = max(ceil(points.high or 0), 1)
        return f"As good, to within {counted(most, 'point')}"
    value, interval = in_words(points)
    return f"{value} {'point' if value == '1' else 'points'} behind{interval}"
