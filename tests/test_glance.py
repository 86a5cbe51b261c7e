"""What a batch prints by default: its answer first, on one screen."""

import os
import pty
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealkit.stats.brief import as_column, in_words
from dealkit.stats.intervals import Estimate, rate
from hermann_solver import api as hermann
from tests.processes import PATIENCE, started
from tests.support import run, run_json

LONG = "points:a_folder_with_a_long_name/and_a_file_with_an_even_longer_name.toml"
ANSWERS = {
    "hermann solve --deals 100": r"With every card known, 97% of deals can be won \(91 to 99\)",
    "hermann solve 1-30 --budget 5000": r"With every card known, 78% to 100% of deals can be won\.",
    "hermann solve 7": r"Deal 7 can be won",
    "hermann solve 21": r"Deal 21 cannot be won",
    "hermann solve 21 --budget 9": r"Deal 21 is still unknown after 9 positions",
    "hermann solve 21 3": r"With every card known, 1 of these 2 deals can be won",
    "hermann simulate 1-12 --player greedy": r"With cards hidden, greedy wins \d+% of deals",
    "hermann simulate --player points --deals 50": r"With cards hidden, points wins \d+% of deals",
    "hermann simulate 5 --player greedy": r"With cards hidden, greedy loses deal 5, with 6 of",
    "hermann compare greedy points random --deals 60": r"points is best: it wins more often",
    f"hermann compare points {LONG} greedy random --deals 60": r"These deals do not tell points",
    # One verdict is on the solvers' times. The store gives both printouts the same ones.
    "hermann compare dfs portfolio --deals 30 --budget 9000 --store runs.db": (
        r"portfolio wins more often than dfs"
    ),
    "solo simulate --deals 1000": r"Among four steady players, 60% of deals are Questions \(57 to",
    "solo simulate --deals 2": r"Among four steady players, ",
    "solo simulate --deals 1": r"Seats 4 and 3 win a Question in hearts",
    "solo simulate --deals 99 --hand 'QC QS ?? ?? ?? ??' --seat 2 --history pass": r"Seat 2 gains",
    "solo compare timid book random bold --deals 9000": r"book is best: it takes 0\.\d+ cents",
    "solo compare random --deals 500": r"steady takes \d\.\d cents a deal more than random",
}


@pytest.mark.parametrize("command", ANSWERS)
def test_a_batch_starts_with_its_answer_and_fits_a_screen(command):
    (file := Path(LONG.partition(":")[2])).parent.mkdir()
    file.write_text("steps = 3")
    text = run(*shlex.split(command)).stdout
    assert re.match(ANSWERS[command], text)
    assert len(text.splitlines()) < 24
    assert max(map(len, text.splitlines())) <= 80
    assert "\x1b" not in text
    details = run(*shlex.split(command), "--details").stdout
    assert details.startswith(text.partition("\n\n")[0])
    assert "picked: " in details
    assert "picked: " not in text


def test_only_unusual_settings_are_named():
    def settings(*command):
        return run(*command, "--deals", 2).stdout.partition("has more.\n")[2].splitlines()

    assert settings("hermann", "solve", "--budget", "1e10", "--rule", "pile=cards") == []
    assert settings(
        "hermann", "solve", "--rule", "pile=runs", "--solver", "dfs", "--budget", 9
    ) == [*("rules: pile=runs", "budget: 9", "solver: dfs")]
    Path("dear.toml").write_text("solo = 4\nknock = 2")
    assert settings("solo", "simulate", "--tariff", "dear.toml") == ["tariff: solo=4"]


def test_a_certainty_has_no_interval():
    assert re.search(
        r"steady +0\.0\n", run("solo", "compare", "steady", "bold", "--deals", 99).stdout
    )
    forced = run("solo", "simulate", "--history", "solo:H", "--deals", 99).stdout
    assert "100% of these deals are Solos.\n" in forced
    Path("deals.txt").write_text("3 9 20")
    for command in "solo simulate", "solo compare bold timid", "hermann simulate --player greedy":
        text = run(*command.split(), "--deals-from", "deals.txt").stdout
        assert "±" not in text
        assert "(" not in text


@given(st.floats(-1e6, 1e6), st.floats(1e-5, 1e5))
def test_a_figure_has_no_more_digits_than_its_interval_supports(value, margin):
    figure = Estimate(value, value - margin, value + margin, 9)
    written, interval = in_words(figure)
    low, high = (float(end.replace(",", "")) for end in interval.strip(" ()").split(" to "))
    assert low - 1e-9 <= figure.low < figure.high <= high + 1e-9
    last_digit = 10 ** -len(written.partition(".")[2])
    assert "." not in written or margin / 100 < last_digit
    assert abs(float(written.replace(",", "")) - value) <= margin


def test_no_margin_reaches_beyond_what_is_possible():
    assert as_column([rate(400, 1000).scaled(100)]) == ["40 ± 4"]
    assert as_column([rate(4, 4).scaled(100)]) == ["100 (51 to 100)"]
    assert in_words(Estimate(1, -2, 4, 9), " cents") == ("1 cent", " (-2 to 4)")


@pytest.mark.parametrize(
    ("variables", "is_styled", "bar"),
    [
        ({}, True, "█"),
        ({"NO_COLOR": "1"}, False, "█"),
        ({"PYTHONIOENCODING": "cp1252"}, False, "#"),
    ],
)
def test_on_a_terminal(tmp_path, variables, is_styled, bar):
    screen, terminal = pty.openpty()
    usual = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"}
    command = "solo", "simulate", "--deals", 1000
    with started(*command, cwd=tmp_path, stdout=terminal, env=usual | variables) as process:
        assert process.wait(PATIENCE) == 0
    text = os.read(screen, 10_000).decode(variables.get("PYTHONIOENCODING", "utf-8"))
    os.close(screen)
    os.close(terminal)
    assert text.startswith("\x1b[1mAmong four" if is_styled else "Among four")
    assert ("\x1b[2m(57 to 64)" in text) == ("\x1b" in text) == is_styled
    assert 9 * bar in text


def test_a_notebook_shows_a_result_as_the_command_does():
    class Bot:
        name = "<script>"

        def choose(self, view, legal): ...

    result = hermann.solve(100)
    printed = run("hermann", "solve", "--deals", 100).stdout
    assert f"{result!r}\n" == printed.replace("--details", "details=True")
    assert "<b>With every card known, 97% of deals can be won </b>" in result._repr_html_()
    page = hermann.simulate(20, player=Bot)._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


@pytest.mark.parametrize("details", [[], ["--details"]], ids=["glance", "details"])
def test_replay_reads_the_whole_printout(details):
    Path("moves.txt").write_text(
        run("hermann", "solve", 1234, "--moves", "--rule", "pile=runs", *details).stdout
    )
    replayed = run_json("hermann", "replay", 1234, "moves.txt")
    assert (replayed["won"], replayed["settings"]["rules"]["pile"]) == (True, "runs")
    assert "moves of deal 1234" in run("hermann", "replay", 5, "moves.txt", status=2).stderr

    Path("dear.toml").write_text("question = 9")
    command = "solo", "simulate", "--deals", 1, "--moves", "--tariff", "dear.toml"
    Path("moves.txt").write_text(run(*command, *details).stdout)
    assert run_json("solo", "replay", "moves.txt")["pay_4"] == 9
