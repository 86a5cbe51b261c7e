"""A user's own guide for the narrow search."""

from pathlib import Path
from random import Random

import pytest

from hermann_solver import api
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.solving import solve as solvers
from hermann_solver.solving.guide import DEFAULT_GUIDE, GUIDE_TEXT, RANGES
from hermann_solver.solving.names import parse_solver
from hermann_solver.solving.narrow import search_narrowly
from hermann_solver.solving.portfolio import FIRST_ATTEMPT
from hermann_solver.solving.solve import Method, NumberedDeal, solve
from hermann_solver.solving.workspace import LONGEST_ATTEMPT
from tests.support import refusal, report, run, run_json

pytestmark = pytest.mark.kernels

WON, LOST = 3, 224
CANNOT_END = {"ending_positions": 1}  # so that the first attempt wins nothing
LOWEST = {key: allowed[0] for key, allowed in RANGES.items()}
HIGHEST = {key: allowed[-1] for key, allowed in RANGES.items()}


def searched(solver, deal=WON, rules=Rules(), budget=10**7):  # noqa: B008
    return solve(NumberedDeal(deal, rules), Method(parse_solver(solver), budget))


def at_the_ends(seed):
    rng = Random(seed)
    return {key: rng.choice([LOWEST, HIGHEST])[key] for key in RANGES}


def test_the_printed_guide_is_the_shipped_one_in_any_order():
    text = run("hermann", "weights", "--solver", "portfolio").stdout
    Path("same.toml").write_text("\n".join(reversed(text.splitlines())))
    shipped, own = (
        api.solve(range(220, 225), solver=name).rows["positions"].tolist()
        for name in ("portfolio", "portfolio:same.toml")
    )
    assert own == shipped
    assert max(own) > FIRST_ATTEMPT


def test_every_key_is_explained():
    explained = [line.split()[0] for line in GUIDE_TEXT.splitlines() if "  # " in line]
    assert explained == list(DEFAULT_GUIDE)


@pytest.mark.parametrize("kind", ["portfolio", "narrow"])
def test_each_part_of_a_guide_steers_its_own_attempts(kind):
    shipped = searched(kind).positions
    assert searched((kind, {"unpiled": 10})).positions != shipped
    assert searched((kind, {"hard_noise": 900})).positions == shipped


def test_later_attempts_follow_the_guide():
    guide = CANNOT_END | {"hard_ending_positions": 1}
    assert searched(("narrow", CANNOT_END)).result == "won"
    assert searched(("narrow", guide), budget=3 * FIRST_ATTEMPT).result == "unknown"
    assert searched(("portfolio", guide)).result == "won"


def test_a_guide_compiles_nothing():
    searched("portfolio", LOST)
    kernels = search_narrowly, solvers._win_in_a_row
    before = [len(kernel.signatures) for kernel in kernels]
    searched(("portfolio", {"variety": 3, "hard_noise": 5, "buried": 1}), LOST)
    assert [len(kernel.signatures) for kernel in kernels] == before


@pytest.mark.parametrize("guide", [LOWEST, HIGHEST, *map(at_the_ends, range(4))])
def test_no_guide_costs_a_verdict(guide):
    assert searched(("portfolio", guide), WON).result == "won"
    assert searched(("portfolio", guide), LOST).result == "lost"


@pytest.mark.parametrize(("seed", "rules"), list(enumerate(EVERY_RULES)))
def test_the_longest_attempt_has_room_under_any_guide(monkeypatch, seed, rules):
    monkeypatch.setattr("hermann_solver.solving.portfolio.FIRST_ATTEMPT", LONGEST_ATTEMPT)
    guide = at_the_ends(seed) | CANNOT_END | {"hard_ending_positions": 1}
    budget = FIRST_ATTEMPT + LONGEST_ATTEMPT
    found = searched(("narrow", guide), 1 + seed, rules, budget)
    assert (found.result, found.positions) == ("unknown", budget)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("patience = 0", "line 1: patience must be a whole number from 1 to 10000"),
        ("hard_rounds_to_leftovers = 0", "from 1 to 10000"),
        ("hard_repeats = 21", "from 1 to 20,"),
        ("leftovers = 101", "from 1 to 100,"),
        ("buried = 1001", "from -1000 to 1000"),
        ("second_shortest = 1", "unknown key 'second_shortest'"),
    ],
)
def test_a_bad_guide(text, cause):
    Path("mine.toml").write_text(text)
    assert cause in refusal("hermann", "solve", 1, "--solver", "narrow:mine.toml")


def test_the_prover_takes_no_guide():
    cause = "dfs takes no weights file: use portfolio, narrow or best-first"
    assert cause in refusal("hermann", "solve", 1, "--solver", "dfs:mine.toml")


def test_an_edited_guide_is_another_run():
    command = "hermann", "solve", "--deals", 5, "--solver", "portfolio:mine.toml", "--store", "s.db"
    for unpiled in 10, 200:
        Path("mine.toml").write_text(f"unpiled = {unpiled}")
        assert run_json(*command)["settings"]["weights"] == {**DEFAULT_GUIDE, "unpiled": unpiled}
    page = report("hermann", "s.db")
    assert "portfolio:mine.toml, unpiled=10 against portfolio:mine.toml, unpiled=200" in page
    assert "mine.toml" in refusal(*command, "--summary", "mine.toml")
    assert Path("mine.toml").read_text() == "unpiled = 200"
