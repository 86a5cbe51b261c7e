import random

import pytest

from dealkit.cards import parse_card
from dealkit.errors import InputError
from hermann_solver.compiled.lines import RefereeError
from hermann_solver.game import Game
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import EVERY_RULES, Column, Position, Rules
from hermann_solver.players import built_in, referee
from hermann_solver.players.limits import LONGEST_GAME
from hermann_solver.players.names import BUILT_IN, Player, parse_player
from hermann_solver.players.referee import play_bot, play_built_in, play_game
from tests.hermann.positions import ending, rules_id, wander
from tests.support import ROOT, read_rows, refusal, run, run_json

pytestmark = pytest.mark.kernels

EXAMPLE = f"{ROOT / 'examples' / 'hermann_bot.py'}:Bot"


def line_of(name, start):
    if name in BUILT_IN:
        return play_built_in(Player(name), start, effort=1, random_state=5)[0]
    return play_bot(parse_player(name).script, start, 5).line


def with_hidden_cards_permuted(start, later, rng):
    """`start`, with another order of the cards that are still hidden in `later`."""
    other, shuffled = start.copy(), Game.sample(later.as_seen(), rng).position()
    other.stock[len(start.stock) - len(later.stock) :] = shuffled.stock
    for column, remaining in zip(other.columns, shuffled.columns, strict=True):
        column.down[: len(remaining.down)] = remaining.down
    return other


@pytest.mark.parametrize("name", [*BUILT_IN, EXAMPLE])
@pytest.mark.parametrize("rules", [Rules(), Rules("any-time", "runs", "any")], ids=rules_id)
def test_the_moves_are_the_same_until_a_different_card_is_turned(name, rules):
    rng, partings = random.Random(0), 0
    for deal in range(1, 21):
        start = engine.lay_out(deal, rules)
        line = line_of(name, start)
        later = engine.replay(start, line[: rng.randrange(len(line))])
        other = with_hidden_cards_permuted(start, later, rng)
        for move, other_move in zip([*line, None], [*line_of(name, other), None], strict=False):
            if start.as_seen() != other.as_seen():
                partings += 1
                break
            assert move == other_move
            if move:
                engine.play(start, move)
                engine.play(other, move)
    assert partings > 5


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_every_game_ends_and_only_random_repeats_itself(name, rules):
    for start in engine.lay_out(7, rules), wander(8, rules, 30), ending(9, rules, 30, stock=9):
        line, positions = line_of(name, start), [repr(start)]
        for move in line:
            engine.play(start, move)
            positions.append(repr(start))
        assert len(line) < LONGEST_GAME
        assert len(set(positions)) >= len(positions) - (name == "random")


def test_a_position_is_repeated_whatever_the_suits():
    cards = [["8S", "7H"], ["8C", "7D"], *[[]] * 8]
    start = Position(Rules(), [Column([], list(map(parse_card, up))) for up in cards], [])
    exchange = parse_line("7H:1-3 7D:2-1 7H:3-2")
    line, end = play_game(lambda _: iter([*exchange, *parse_line("7D:1-3")]), start)
    assert line == exchange
    assert end != start


@pytest.mark.parametrize("name", ["greedy", EXAMPLE])
def test_every_player_may_make_the_most_moves_and_no_more(name, monkeypatch):
    start = engine.lay_out(1, Rules())
    line = line_of(name, start)
    judge = built_in if name == "greedy" else referee
    monkeypatch.setattr(judge, "LONGEST_GAME", len(line))
    assert line_of(name, start) == line
    monkeypatch.setattr(judge, "LONGEST_GAME", len(line) - 1)
    with pytest.raises(InputError, match=f"move {len(line)}: the game does not end"):
        line_of(name, start)


def test_an_illegal_move_that_gets_past_a_seat_is_the_programs_fault():
    with pytest.raises(RefereeError, match="only when stuck"):
        play_game(lambda _: iter(parse_line("deal")), engine.lay_out(1, Rules()))


def test_the_planner_beats_greedy_which_beats_random():
    result = run_json("hermann", "compare", "planner", "greedy", "random", "--deals", 80)
    planner, greedy, at_random = result["entries"]
    assert (
        planner["piled"]["low"]
        > greedy["piled"]["high"]
        > greedy["piled"]["low"]
        > at_random["piled"]["high"]
    )
    assert result["pairs"][0]["p"] < 0.001


def test_rows_summary_and_threads(tmp_path):
    def simulate(jobs):
        batch = ["--deals", 30, "--moves", "--jobs", jobs, "--summary", tmp_path / "summary.csv"]
        result = run_json("hermann", "simulate", *batch, "--out", tmp_path / "rows.csv")
        return result, [row | {"seconds": None} for row in read_rows(tmp_path / "rows.csv")]

    result, rows = simulate(1)
    assert (result, rows) == simulate(2)
    assert list(rows[0])[:5] == ["deal", "won", "piled", "length", "seconds"]
    for row in rows:
        end = engine.replay(engine.lay_out(int(row["deal"]), Rules()), parse_line(row["moves"]))
        assert (int(row["won"]), int(row["piled"])) == (end.is_won, len(end.pile))
    won = sum(row["won"] == "1" for row in rows)
    assert result["won"] == result["piled"][104] == won > 0
    assert result["win_rate"]["low"] < result["win_rate"]["value"] == won / 30
    assert float(read_rows(tmp_path / "summary.csv")[-1]["value"]) == won / 30


def test_the_example_player():
    assert "Cards piled" in run("hermann", "simulate", "--player", EXAMPLE, "--deals", 5).stdout
    result = run_json("hermann", "compare", EXAMPLE, "random", "--deals", 20)
    assert result["entries"][0]["piled"]["value"] > result["entries"][1]["piled"]["value"]
    assert "contents_1" in result["settings"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 'deal'", "deal 3: move 1, 'deal', is illegal: you may deal only when stuck"),
        ("return 7", "deal 3: move 1, 7, is illegal"),
        ("return 1 / 0", "deal 3: move 1: ZeroDivisionError in line 3"),
        ("raise SystemExit", "deal 3: move 1: SystemExit"),
        ("return legal[0]", "deal 3: move 3: the game does not end"),
        ("return (", "cannot be loaded: SyntaxError"),
    ],
)
def test_a_faulty_player_is_named(tmp_path, monkeypatch, body, cause):
    monkeypatch.setattr(referee, "LONGEST_GAME", 2)
    (tmp_path / "bot.py").write_text(f"class Bot:\n  def choose(self, view, legal):\n    {body}")
    message = refusal("hermann", "simulate", 3, "--player", f"{tmp_path / 'bot.py'}:Bot")
    assert "bot.py:Bot" in message
    assert cause in message


def test_a_player_cannot_change_the_game_or_print_into_the_results(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n  def choose(self, view, legal):\n"
        "    print('thinking')\n    view.pile *= 104\n    assert view.has_unseen_cards"
    )
    result = run_json("hermann", "simulate", 1, "--player", f"{tmp_path / 'bot.py'}:Bot")
    assert result["results"][0]["piled"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --player clever", "unknown player"),
        ("simulate --player missing.py:Bot", "No such file"),
        (f"simulate --player {EXAMPLE}x", "no class Botx"),
        ("compare planner dfs", "one kind at a time"),
    ],
)
def test_bad_usage(arguments, cause):
    assert cause in refusal("hermann", *arguments.split())


def test_a_player_has_a_seeded_generator_unless_it_brings_its_own(tmp_path):
    def moves(name, seed):
        player = ["--player", f"{tmp_path / 'bots.py'}:{name}", "--seed", seed, "--moves"]
        return run_json("hermann", "simulate", 1, *player)["results"][0]["moves"]

    (tmp_path / "bots.py").write_text(
        "class Lucky:\n  def choose(self, view, legal): return self.rng.choice(legal)\n"
        "class Own:\n  rng = 0\n  def choose(self, view, legal): return legal[self.rng]"
    )
    assert moves("Lucky", 1) == moves("Lucky", 1) != moves("Lucky", 2)
    assert moves("Own", 1).startswith("8S:1-2")
