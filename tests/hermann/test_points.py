"""The player `points`, and the page that teaches it."""

import re
from pathlib import Path
from random import Random

import pytest

from hermann_solver import api
from hermann_solver.plain.position import EVERY_RULES
from tests.hermann.positions import rules_id
from tests.support import ROOT, run, run_json

PAGE = (ROOT / "docs/how-to-win.md").read_text(encoding="utf-8")
WORKED = re.findall(r"(?s)```text\n(1:[^`]*?stock:[^`]*)```.*?Play `(.*?)`", PAGE)


@pytest.mark.parametrize(("position", "moves"), WORKED, ids=[moves for _, moves in WORKED])
def test_the_player_makes_the_moves_of_the_page(position, moves):
    game, player = api.Game.sample(api.parse_view(position), Random(1)), api.player("points")
    for move in moves.split():
        assert player.choose(game.view(), game.legal()) == move
        game = game.play(move)


def test_the_points_of_the_docs_are_the_players():
    text = (ROOT / "docs/hermann-players.md").read_text(encoding="utf-8")
    Path("same.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", text)[1])
    ours, same = (api.simulate(30, player=name).rows for name in ("points", "points:same.toml"))
    assert len(WORKED) == 7
    assert ours["length"].equals(same["length"])


def test_it_wins_its_share_and_a_file_changes_that():
    Path("short.toml").write_text("Steps = 1")
    usual, short = run_json("hermann", "compare", "points", "points:short.toml", "--deals", 600)[
        "entries"
    ]
    assert usual["win_rate"]["low"] > 0.14 > short["win_rate"]["high"]


@pytest.mark.kernels
@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_a_game_ends_only_where_the_player_has_no_step(rules):
    """The referee would also end it at a repeated position."""
    variants = [f"{name}={value}" for name, value in rules._asdict().items()]
    for row in api.simulate(25, player="points", rules=variants, moves=True).rows.itertuples():
        game = api.Game.deal(row.deal, rules=variants)
        for move in row.moves.split():
            game = game.play(move)
        assert api.player("points").choose(game.view(), game.legal()) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [("steps = 0", "from 1 to 6"), ("spaces = 3", "unknown key"), ("turn = 1.5", "whole number")],
)
def test_a_bad_file(text, cause):
    Path("mine.toml").write_text(text)
    assert cause in run("hermann", "simulate", "--player", "points:mine.toml", status=2).stderr
