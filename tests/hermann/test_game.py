"""`Game`, hints and players, as Python users meet them."""

import pickle
import random
from unittest.mock import patch

import pytest
from scipy.stats import binomtest

from hermann_solver.api import Game, InputError, hint, parse_view, player, simulate
from hermann_solver.plain import engine
from hermann_solver.plain.position import EVERY_RULES
from hermann_solver.players import called
from tests.support import cases, run


@pytest.mark.kernels
def test_the_reference_lines():
    for case in cases("hermann_lines")[::4]:
        game, counts = Game.deal(int(case["deal"]), case["rules"]), []
        for move in case["moves"].split():
            counts.append(str(len(game.legal())))
            game = game.play(move)
        assert counts == case["legal"].split()
        assert game.piled == len(game.view().pile) == int(case["piled"])


@pytest.mark.kernels
@pytest.mark.parametrize("rules", EVERY_RULES)
def test_the_legal_moves_are_the_plain_engines(rules):
    rng, game = random.Random(1), Game(engine.lay_out(5, rules))
    for _ in range(60):
        assert game.legal() == list(map(str, engine.legal_moves(game.position())))
        game = game.play(rng.choice(game.legal())) if game.legal() else game


def test_a_game_is_a_value():
    start = Game.deal(1)
    after = start.play("qh:9-PILE")
    start.view().columns.clear()
    start.legal().clear()
    assert f"{start}\n" == run("hermann", "show", 1).stdout
    assert (start.piled, after.piled) == (1, 2)
    assert after == Game.parse(str(after)) == eval(repr(after)) == pickle.loads(pickle.dumps(after))
    assert len({start, after, Game.deal(1)}) == 2
    assert "2 of 104 cards piled" in after._repr_html_()


def test_a_solution_wins_from_the_middle_of_a_game():
    game = Game.deal(7, rules=["pile=runs"])
    for move in game.solve(budget=1e6).moves[:30]:
        game = game.play(move)
    for move in game.solve().moves:
        assert not game.is_won
        game = game.play(move)
    assert game.is_won
    assert game.solve()[:2] == ("won", [])
    assert hint(game.view()).empty
    assert player("planner").choose(game.view(), []) is None


def test_a_sample_fits_the_view_and_favours_no_card():
    view, rng = Game.deal(1).view(), random.Random(1)
    samples = [Game.sample(view, rng) for _ in range(600)]
    assert all(sample.view() == view and not sample.position().unseen_cards() for sample in samples)
    unseen = view.unseen_cards()
    aces = sum(sample.position().columns[6].down[-1].rank == "A" for sample in samples)
    chance = sum(card.rank == "A" for card in unseen) / len(unseen)
    assert binomtest(aces, len(samples), chance).pvalue > 0.001


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda game: game.play("deal"), "deal is illegal: you may deal only when stuck"),
        (lambda game: game.play(3), "not a move"),
        (lambda game: game.solve(budget=0), "not between"),
        (lambda game: hint(game), "a view is needed"),
        (lambda game: Game(game.view()), "some cards are unseen"),
        (lambda game: Game.deal(1, rules=["pile=heap"]), "the rule pile is"),
        (lambda game: Game.parse(7), "not the text"),
        (lambda game: player(object), "is no player"),
        (lambda game: simulate([1, 5], first=3), "but not both"),
        (lambda game: simulate(1, frist=3), "unknown option"),
    ],
)
def test_a_mistake_is_an_input_error(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake(Game.deal(1))


def test_a_hint_from_the_text_of_a_view():
    table = hint(parse_view(run("hermann", "show", 1, "--hidden").stdout), top=2, effort=2)
    assert 0 < len(table) <= 2
    assert set(table["move"]) <= set(Game.deal(1).legal())
    assert (table["low"] <= table["chance"]).all()


def test_a_bot_that_calls_a_player_plays_that_players_game():
    class Parrot:
        def choose(self, view, legal):
            return player("greedy").choose(view, legal)

    own, copied = (simulate(2, first=3, player=p, moves=True).rows for p in ("greedy", Parrot))
    assert copied["deal"].tolist() == [3, 4]
    assert copied["moves"].tolist() == own["moves"].tolist()


def test_a_called_player_plans_afresh_only_when_a_card_is_turned():
    called.forget_plans()
    game, hidden = Game.deal(3), []
    with patch.object(called, "built_in_moves", wraps=called.built_in_moves) as planning:
        while len(hidden) < 40 and (move := player("planner").choose(game.view(), game.legal())):
            assert player("planner").choose(game.view(), game.legal()) == move
            hidden.append(len(game.view().unseen_cards()))
            game = game.play(move)
    assert planning.call_count == len(set(hidden)) < len(hidden)
