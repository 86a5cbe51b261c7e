"""The player `points`, and the page that teaches it."""

import re
from pathlib import Path
from random import Random

import pytest

from hermann_solver import api
from hermann_solver.advice.method import best_lines
from hermann_solver.plain import engine
from hermann_solver.plain.moves import format_line
from hermann_solver.plain.position import EVERY_RULES
from hermann_solver.plain.words import with_symbols
from hermann_solver.terminal.method_text import format_method
from tests.hermann.playing import hinting, play
from tests.hermann.positions import rules_id
from tests.support import ROOT, refusal, run, run_json

PAGE = (ROOT / "docs/how-to-win.md").read_text(encoding="utf-8")
WORKED = re.findall(r"(?s)```text\n(1:[^`]*?stock:[^`]*)```.*?Play `(.*?)`", PAGE)


@pytest.mark.parametrize(("position", "moves"), WORKED, ids=[moves for _, moves in WORKED])
def test_the_player_makes_the_moves_of_the_page(position, moves):
    game, player = api.Game.sample(api.parse_view(position), Random(1)), api.player("points")
    for move in moves.split():
        assert player.choose(game.view(), game.legal()) == move
        game = game.play(move)


TABLES = re.findall(r"(?s)```text\n(1:[^`]*)```[^`]*?\n(\| Line .*?)\n\n", PAGE)


@pytest.mark.parametrize("number", range(5))
def test_a_table_of_the_page_is_what_the_hint_prints(number):
    position, table = TABLES[number]
    Path("position.txt").write_text(position)
    plain = table.replace("\N{MINUS SIGN}", "-").replace("\N{MULTIPLICATION SIGN}", "x")
    header, _, *rows = (row.replace("*", "").split("|")[1:-1] for row in plain.splitlines())
    expected = [[cell.partition(",")[0].strip(" `") for cell in cells] for cells in (header, *rows)]
    printed = run("hermann", "hint", "position.txt", "--method", "--top", 100).stdout
    header, rule, *rows = printed.split("\n\n")[1].splitlines()
    columns = [slice(*dashes.span()) for dashes in re.finditer("-+", rule)]
    cells = [[row[column].strip() for column in columns] for row in (header, *rows)]
    assert [[moves.replace(",", ""), *rest] for moves, *rest in cells] == [
        [with_symbols(moves), *rest] for moves, *rest in expected
    ]
    lines = run_json("hermann", "hint", "position.txt", "--method")["lines"]
    assert [(line["moves"], str(line["points"])) for line in lines] == [
        (row[0], row[-1]) for row in expected[1:]
    ]


@pytest.mark.parametrize("rules", [EVERY_RULES[0], EVERY_RULES[-1]], ids=rules_id)
def test_following_the_best_line_is_the_players_game(rules):
    variants = [f"{name}={value}" for name, value in rules._asdict().items()]
    games = api.simulate(12, player="points", rules=variants, moves=True).rows
    game = games.loc[games["piled"].idxmax()]
    position, made = engine.lay_out(int(game["deal"]), rules), []
    while lines := best_lines(position, 2):
        for line in lines:
            assert sum(line.terms.values()) == line.points <= lines[0].points
            assert len(engine.replay(position, line.moves).pile) >= len(position.pile)
        if len(made) % 10 == 0:
            assert max(map(len, format_method(position).splitlines())) <= 80
        made += lines[0].steps[0]
        position = engine.replay(position, lines[0].steps[0])
    assert format_line(made) == game["moves"]


@pytest.mark.parametrize("option", ["--effort", "--seed"])
def test_the_method_refuses_what_it_cannot_use(option):
    assert f"no {option}" in refusal("hermann", "hint", 1, "--method", option, 1)


def test_m_scores_the_table_in_a_game_and_with_real_cards():
    table = run("hermann", "hint", 1, "--method").stdout.split("\n\n")[1]
    assert table in play(1, typing=["m", "q"])
    with hinting([]):
        assert table in play("--table", typing=["8s 9h 9c kc 3d qc 6c 5d 8d qh qc", "M"])


def test_the_points_of_the_docs_are_the_players():
    text = (ROOT / "docs/hermann-players.md").read_text(encoding="utf-8")
    Path("same.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", text)[1])
    ours, same = (api.simulate(30, player=name).rows for name in ("points", "points:same.toml"))
    assert (len(WORKED), len(TABLES)) == (7, 5)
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
