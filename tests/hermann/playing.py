"""Typing at `hermann play`."""

from functools import cache
from unittest.mock import patch

from click.testing import CliRunner

from cli import cli
from dealkit.stats.intervals import rate
from hermann_solver.advice.hints import Advice, Option, advise
from hermann_solver.plain import engine
from hermann_solver.plain.position import Rules
from hermann_solver.plain.position_file import format_position
from hermann_solver.solving.names import Solver
from hermann_solver.solving.solve import Method, solve

START = engine.lay_out(1, Rules())


def play(*arguments, typing, **options):
    command = ["hermann", "play", *map(str, arguments)]
    lines = "\n".join(map(str, typing)) + "\n"
    with patch("hermann_solver.terminal.game.HINT_EFFORT", 2):
        result = CliRunner().invoke(cli, command, lines, catch_exceptions=False, **options)
    assert result.exit_code == 0, result.output
    return result.output


def written(position, folder):
    (folder / "position.txt").write_text(format_position(position))
    return folder / "position.txt"


@cache
def winning_line():
    return solve(START, Method(Solver(), 10**6)).solution


def advice_of(position, plan):
    return Advice([Option(plan, rate(10, 100), position)] if plan else [], False)


def hinting(plan, module="hermann_solver.terminal.game"):
    """Hints give this plan, for tests that must know it or have no time for a search."""
    return patch(f"{module}.advise", side_effect=lambda position, *_: advice_of(position, plan))


def hints_along(deal, rules, samples=1):
    position = engine.lay_out(deal, rules)
    while not position.is_won and (advice := advise(position, 4, samples)).options:
        yield position, advice
        position = engine.replay(position, advice.options[0].plan)
