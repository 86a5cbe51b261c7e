"""Advice in words: all of it for `hermann hint`, and a few lines of it during a game."""

from collections.abc import Sequence
from fractions import Fraction

from dealkit.cards import card_with_symbol
from dealkit.stats.formatting import format_interval
from dealkit.stats.intervals import Estimate
from hermann_solver.advice.hints import Advice, Option
from hermann_solver.advice.reasons import groups
from hermann_solver.plain.moves import PILE, Move, Shift, format_line
from hermann_solver.plain.words import with_symbols
from hermann_solver.terminal.screen import wrapped

WIDTH = 80
MOVES_IN_WORDS = 6  # a longer plan is given in groups
# In a game, a hint leaves 14 of 24 rows to the board.
MOVES_IN_WORDS_IN_A_GAME = 3
MOST_MOVES_IN_A_GAME = 20
ROWS_IN_A_GAME = 8

NO_WAY_FORWARD = "There is no way forward: no line of play turns a card, deals or wins."
NO_PLAN = "The search found no plan, but could not rule one out."


def format_advice(advice: Advice) -> str:
    if not advice.options:
        return NO_WAY_FORWARD if advice.is_hopeless else NO_PLAN
    paragraphs = []
    for number, option in enumerate(advice.options, 1):
        first, *rest = _plan_in_words(option, MOVES_IN_WORDS, len(option.plan))
        lines = [*rest, option.why, chance_in_words(option.chance)]
        indented = (f"   {row}" for line in lines for row in wrapped(line, WIDTH - 3))
        paragraphs.append(
            "\n".join([*wrapped(f"{number}. {first}  ({option.plan[0]})", WIDTH), *indented])
        )
    return "\n\n".join(paragraphs)


def format_hint(advice: Advice, warning: str = "") -> str:
    if not advice.options:
        return f"{format_advice(advice)}\nu takes a move back, r resigns and q quits."
    option = advice.options[0]
    count = len(advice.options[0].plan)
    if count == 1:
        keys = "p plays it."
    elif count == 2:
        keys = "p plays both moves, and n the next one."
    else:
        keys = f"p plays all {count} moves, and n the next one."
    ending = [warning or option.why, chance_in_words(option.chance), keys]
    for shown in range(min(count, MOST_MOVES_IN_A_GAME), 0, -1):
        plan = _plan_in_words(option, MOVES_IN_WORDS_IN_A_GAME, shown)
        text = "Hint: " + "\n".join(plan + ending)
        if len(wrapped(text, WIDTH)) <= ROWS_IN_A_GAME:
            break
    return text


def _plan_in_words(option: Option, most_in_full: int, shown: int) -> list[str]:
    """The first move, and then each further one or each group of them, as far as they are shown."""
    first, *rest = option.words
    lines = [first]
    made = 0
    if len(option.plan) <= most_in_full:
        lines += [f"then {move}" for move in rest[: shown - 1]]
    else:
        for goal, moves in groups(option.view, option.plan):
            skipped = 1 if made == 0 else 0  # the first move has its own line
            room = max(shown - made, 0)
            told = ", ".join(map(_briefly, moves[skipped:room]))
            if told:
                lines.append(f"then, to {goal}: {told}")
            made += len(moves)
    if more := len(option.plan) - shown:
        lines[-1] += f", and {more} more"
    return lines


def _briefly(move: Move) -> str:
    if not isinstance(move, Shift):
        return "deal from the stock"
    target = "the pile" if move.target == PILE else move.target + 1
    return f"{card_with_symbol(move.card)} from {move.source + 1} to {target}"


def moves_in_short(moves: Sequence[Move]) -> str:
    return with_symbols(format_line(moves))


def chance_in_words(chance: Estimate) -> str:
    if not chance.n or chance.value is None:
        return "This wins."
    if chance.value < 0.001:
        odds = "slim"
    elif chance.value < 0.35:
        odds = f"about 1 in {round(1 / chance.value):,}"
    elif chance.value < 0.95:
        tenths = Fraction(round(10 * chance.value), 10)
        if tenths == 0.5:
            odds = "about even"
        else:
            odds = f"about {tenths.numerator} in {tenths.denominator}"
    else:
        odds = "very good"
    return f"Chance of winning: {odds} ({format_interval(chance, 100, digits=0, unit='%')})."
