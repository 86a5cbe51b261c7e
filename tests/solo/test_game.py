"""`Game`, advice and players, as Python users meet them."""

import pickle
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chisquare

from solo_sim.api import Game, InputError, advise, player, simulate
from solo_sim.plain.cards import format_hands
from solo_sim.players.built_in import BUILT_IN
from tests.solo.games import lines_of, seated
from tests.support import cases, refusal, run_json


def every_game(deal, moves, **conditions):
    games = [Game.deal(deal, **conditions)]
    for move in moves:
        games.append(games[-1].play(move))
    return games


def test_the_reference_games():
    for case in cases("solo_games"):
        rules = case["rules"]
        games = every_game(int(case["deal"]), case["moves"].split(), rules=rules)
        assert games[-1].pay == [int(case[f"pay_{seat}"]) for seat in range(1, 5)]
        assert [game.is_over for game in games[-2:]] == [False, True]
        assert games[0] == Game.deal(int(case["deal"]), rules)
        assert games[0].view() == Game.deal(int(case["deal"]), rules).view()


def test_a_game_survives_its_text_and_a_pickle():
    game = Game.deal(1, "bidding=overcall", {"solo": 9}).play("weg").play("Herz-Solo")
    assert str(game).endswith("rules: bidding=overcall\ntariff: solo=9\nmoves: pass solo:H")
    assert Game.parse(str(game)) == eval(repr(game)) == pickle.loads(pickle.dumps(game)) == game
    assert len({game, game.play("pass"), Game.parse(str(game))}) == 2
    assert "Seat 3 is to bid" in game._repr_html_()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda game: game.play("knock"), "knock is illegal: seat 2 is to bid"),
        (lambda game: game.play(None), "not a move"),
        (lambda game: game.solve(), "once its trumps are known"),
        (lambda game: game.view(5), "not between 1 and 4"),
        (lambda game: advise(game), "a view is needed"),
        (lambda game: advise(game.view(3)), "seat 2 is to move"),
        (lambda game: Game.sample(game.view(), 7), "no generator"),
        (lambda game: Game.deal(0), "not between"),
        (lambda game: Game.deal(1, tariff={"sole": 3}), "unknown key"),
        (lambda game: Game.parse("QC / QS"), "four hands"),
        (lambda game: player("clever"), "unknown player"),
    ],
)
def test_a_mistake_is_an_input_error(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake(Game.deal(1).play("pass"))


@pytest.mark.kernels
def test_a_sample_gives_every_seat_its_view_again():
    rng = np.random.default_rng(1)
    for deal, moves in lines_of(range(1, 13), seated("book")):
        for game in every_game(deal, moves):
            view = game.view(1 + len(game.moves) % 4)
            assert Game.sample(view, rng).view(view.seat) == view


def test_samples_are_spread_evenly_over_all_the_deals_that_fit():
    """With two tricks to go in a Question, the 90 ways to deal the rest can be listed."""
    [(deal, moves)] = lines_of([3], seated("bold"))
    game = next(g for g in every_game(deal, moves) if len(g.view().trick_winners) == 4)
    view, state = game.view(), game.state
    others = [seat for seat in state.hands if seat != view.seat]
    unseen, fitting = {card for seat in others for card in state.hands[seat]}, set()
    for first in combinations(unseen, 2):
        for second in combinations(unseen - {*first}, 2):
            dealt = dict(state.dealt)
            for seat, rest in zip(others, (first, second, unseen - {*first, *second}), strict=True):
                dealt[seat] = [*(set(dealt[seat]) - unseen), *rest]
            try:
                other = Game.parse(f"{format_hands(dealt)}\nmoves: {' '.join(game.moves)}")
            except InputError:
                continue
            if other.view(view.seat) == view:
                fitting.add(_hands(other))
    rng = random.Random(1)
    drawn = Counter(_hands(Game.sample(view, rng)) for _ in range(25 * len(fitting)))
    assert 1 < len(fitting) < 90
    assert set(drawn) == fitting
    assert chisquare(list(drawn.values())).pvalue > 0.001


def _hands(game):
    return tuple(map(frozenset, game.hands.values()))


@pytest.mark.parametrize("name", ["steady", "book"])
def test_a_called_player_moves_as_it_does_in_a_batch(name):
    for deal, moves in lines_of(range(1, 9), seated(name)):
        games = every_game(deal, moves[:-1])
        assert [player(name).choose(game.view(), game.legal()) for game in games] == moves


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_player_can_be_called(name):
    game, called = Game.deal(2), player(name, effort=4)
    while not game.is_over:
        game = game.play(called.choose(game.view(), game.legal()))
    assert sum(game.pay) == 0


def test_advice_is_that_of_the_command():
    game = Game.deal(1).play("pass")
    table = advise(game.view(), effort=300)
    printed = run_json(
        "solo", "advise", *game.hands[2], "--seat", 2, "--history", "pass", "--effort", 300
    )
    assert table["move"].tolist() == [option["move"] for option in printed["moves"]]
    assert table["pay"].tolist() == [option["pay"]["value"] for option in printed["moves"]]


def best_by_trying_all(game, side):
    if game.phase == "choice":
        return best_by_trying_all(game.play("tou"), side)
    if game.is_over:
        return sum(winner in side for winner in game.view().trick_winners)
    results = [best_by_trying_all(game.play(card), side) for card in game.legal()]
    return (max if game.seat in side else min)(results)


@pytest.mark.kernels
def test_solving_from_the_middle_of_a_game():
    for deal, moves in lines_of(range(1, 13), seated("steady")):
        game = every_game(deal, moves[: len(moves) - 9 - deal % 4])[-1]
        if game.phase != "card" or len(game.hands[game.seat]) > 4:
            game = every_game(deal, moves[:-2])[-1]
        solution, side = game.solve(), game.declarers
        assert solution.tricks == best_by_trying_all(game, side)
        assert solution.leads == {c: best_by_trying_all(game.play(c), side) for c in game.legal()}
        assert sorted(solution.line) == sorted(c for hand in game.hands.values() for c in hand)
        printed = run_json("solo", "solve", deal, "--history", " ".join(game.moves))
        assert (printed["tricks"], printed["leads"], printed["line"]) == solution


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "give --trumps and --side"),
        (["--history", "pass"], "before trumps are known: seat 2 is to bid"),
        (["--history", "solo:H", "--trumps", "C"], "contradicts"),
        (["--history", "solo:H AS"], "move 2, AS, is illegal"),
    ],
)
def test_solve_refuses_a_history_that_will_not_do(options, cause):
    assert cause in refusal("solo", "solve", 1, *options)


def test_nothing_that_is_handed_out_changes_a_default():
    before, game = simulate(200), Game.deal(1)
    before.settings["tariff"]["solo"] = game.tariff["solo"] = game.view().tariff["solo"] = 50
    game.state.hands[1].clear()
    assert simulate(200).rows.equals(before.rows)
    assert game.tariff["solo"] == Game.deal(2).tariff["solo"] == 2
    assert len(game.hands[1]) == 6
