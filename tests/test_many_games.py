"""`Games` against `Game`, and the batched policies."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest

from dealkit.errors import InputError
from examples.solo_monte_carlo import MonteCarlo
from hermann_solver import api as hermann
from hermann_solver import env as hermann_env
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_move
from hermann_solver.plain.position import EVERY_RULES
from solo_sim import api as solo
from solo_sim import env as solo_env

pytestmark = pytest.mark.kernels

both = pytest.mark.parametrize("api", [hermann, solo], ids=["hermann", "solo"])


def at_random(masks, rng):
    return (masks * rng.random(masks.shape)).argmax(axis=1)


def hermann_action(position, written):
    if written == "deal":
        return 1320
    move = parse_move(written)
    cards = position.columns[move.source].up[::-1].index(move.card) + 1
    return (11 * move.source + move.target) * 12 + cards - 1


def test_hermanns_games_go_as_each_game_and_the_plain_engine_do():
    singles = [hermann.Game.deal(7 + at, rules._asdict()) for at, rules in enumerate(EVERY_RULES)]
    lines = [single.solve().moves for single in singles]
    positions = [engine.lay_out(7 + at, rules) for at, rules in enumerate(EVERY_RULES)]
    games = hermann.Games(singles)
    for number in range(max(map(len, lines))):
        actions = np.full(len(games), -5)  # for those that are over
        masks = games.masks()
        for at, (position, line) in enumerate(zip(positions, lines, strict=True)):
            if number < len(line):
                legal = [hermann_action(position, move) for move in singles[at].legal()]
                assert sorted(legal) == np.flatnonzero(masks[at]).tolist()
                actions[at] = hermann_action(position, line[number])
                engine.play(position, parse_move(line[number]))
                singles[at] = singles[at].play(line[number])
        games = games.play(actions)
        assert [game.position() for game in games] == positions
        assert games.piled.tolist() == [single.piled for single in singles]
        assert games.is_over.tolist() == [single.is_won for single in singles]
    assert games.is_won.all()
    assert list(games) == singles


@pytest.mark.parametrize("bidding", ["first", "overcall"])
def test_solos_games_go_as_each_game_does(bidding):
    settings, rng = ([f"bidding={bidding}"], {"solo": 4}), np.random.default_rng(1)
    singles = [solo.Game.deal(deal, *settings) for deal in range(1, 41)]
    games = solo.Games.deal(range(1, 41), *settings)
    while not games.is_over.all():
        masks = games.masks()
        for single, mask in zip(singles, masks, strict=True):
            assert {solo.ACTIONS[at] for at in np.flatnonzero(mask)} == set(single.legal())
        assert games.seat.tolist() == [single.seat for single in singles]
        actions = at_random(masks, rng)
        games = games.play(actions)
        singles = [
            single if single.is_over else single.play(solo.ACTIONS[action])
            for single, action in zip(singles, actions, strict=True)
        ]
        assert games.pay.tolist() == [single.pay or [0] * 4 for single in singles]
        known = [at for at in range(8) if singles[at].state.trumps]
        assert games[known].tricks().tolist() == [singles[at].solve().tricks for at in known]
    assert list(games) == singles
    assert solo.Games(singles) == games


@pytest.mark.parametrize(("api", "env"), [(hermann, hermann_env), (solo, solo_env)])
def test_no_observation_changes_when_hidden_cards_do(api, env):
    games, rng = api.Games.deal(range(1, 4)), np.random.default_rng(2)
    for _ in range(20):
        for game, observation, mask in zip(games, games.observations(), games.masks(), strict=True):
            guesses = api.Games.sample(game.view(), rng, 8)
            assert (guesses.observations() == observation).all()
            assert (guesses.masks() == mask).all()
            assert (env.encode(game.view()) == observation).all()
            assert guesses[7].view() == game.view()
        assert len(set(guesses)) > 1
        games = games.play(at_random(games.masks(), rng))


def test_every_unseen_card_is_as_likely_in_each_hidden_place():
    view = hermann.Game.deal(1).view()
    guesses = hermann.Games.sample(view, random.Random(1), 1000)
    unseen = view.unseen_cards()
    share = sum(card.is_red for card in unseen) / len(unseen)
    for card_of in (lambda whole: whole.stock[0], lambda whole: whole.columns[1].down[0]):
        assert np.mean([card_of(game.position()).is_red for game in guesses]) == pytest.approx(
            share, abs=0.05
        )
    assert guesses[5].position().unseen_cards() == []


@pytest.mark.filterwarnings("ignore:seed does not change")
@pytest.mark.parametrize("players", ["master", ["random", "steady", "book", "master"], "steady"])
def test_deals_are_played_out_as_in_simulate(players):
    rows = solo.simulate(30, players=players, seed=3, moves=True).rows
    finished = solo.Games.deal(range(1, 31)).play_out(players, seed=3)
    assert [" ".join(game.moves) for game in finished] == rows["moves"].tolist()
    assert (finished.pay == rows[["pay_1", "pay_2", "pay_3", "pay_4"]]).all(axis=None)
    assert (finished.observations() == solo.Games(finished).observations()).all()


@both
def test_games_are_a_value(api):
    games = api.Games.deal(np.array([3, 1, 2]))
    before = games.observations()
    games.play(games.masks().argmax(axis=1))
    assert (games.observations() == before).all()
    assert (len(games), games[0], games[-1]) == (3, api.Game.deal(3), api.Game.deal(2))
    assert games[1:] == games[[False, True, True]] == api.Games.deal(range(1, 3))
    assert {games: 1}[pickle.loads(pickle.dumps(games))] == 1
    assert len(games[:0].play([]).observations()) == 0


@both
def test_a_mistake_names_the_game_and_changes_nothing(api):
    games = api.Games.deal(range(1, 4))
    legal = games.masks().argmax(axis=1)
    for actions, cause in [
        ([*legal[:2], games.masks()[2].argmin()], r"games\[2\].* illegal"),
        ([legal[0], 5000, legal[2]], r"games\[1\]: 5000 is no action"),
        ([-1, *legal[1:]], r"games\[0\]: -1 is no action"),
        (legal[:2], r"3 games: the shape must be \(3,\), and not \(2,\)"),
        (legal[:, None], r"not \(3, 1\)"),
        (legal + 0.5, "whole numbers"),
        ([[1], 2, 3], "shape"),
    ]:
        with pytest.raises(InputError, match=cause):
            games.play(actions)
        assert games == api.Games.deal(range(1, 4))
    for make, cause in [
        (lambda: api.Games.deal(7), "range"),
        (lambda: api.Games.deal([1, 0]), r"deals\[1\]"),
        (lambda: api.Games.deal(range(4)), "0"),
        (lambda: api.Games([games[0], 7]), r"games\[1\]"),
        (lambda: api.Games.sample(games[0], random.Random(), 5), "a view is needed"),
        (lambda: api.Games.sample(games[0].view(), random.Random(), 0), "0"),
    ]:
        with pytest.raises(InputError, match=cause):
            make()


def test_what_only_solo_refuses():
    first, overcall = solo.Game.deal(1), solo.Game.deal(1, "bidding=overcall")
    for make, cause in [
        (lambda: solo.Games([first, solo.Game.deal(1, tariff={"solo": 9})]), "another tariff"),
        (lambda: solo.Games([first, overcall]).play_out("steady"), "same rules"),
        (lambda: solo.Games([first]).play_out(["steady"] * 2), "one name or four"),
        (lambda: solo.Games([first]).play_out(MonteCarlo), "not a text"),
        (lambda: solo.Games([first.play("solo:H"), first]).tricks(), r"games\[1\]"),
    ]:
        with pytest.raises(InputError, match=cause):
            make()


def varied(observations, masks):
    """A legal action that depends on all that is seen."""
    seen = observations.astype(int) @ np.arange(observations.shape[-1])
    ranks = (np.arange(1, masks.shape[-1] + 1) * (seen[..., None] + 1)) % 1009 + 1
    return (masks * ranks).argmax(axis=-1)


@pytest.mark.parametrize(("api", "env"), [(hermann, hermann_env), (solo, solo_env)])
def test_a_batched_policy_plays_the_same_games_in_few_calls(api, env):
    sizes = []

    def counting(observations, masks):
        sizes.append(len(masks))
        return varied(observations, masks)

    def rows_of(bot, **options):
        rows = api.compare([bot, "random"], 20, jobs=1, **options).rows
        return rows.drop(columns="seconds", errors="ignore")

    batched = env.as_bot(counting, "mine", batched=True)
    one_by_one = rows_of(env.as_bot(varied, "mine"), moves=True)
    rows = rows_of(batched)
    assert max(sizes) == 20
    pd.testing.assert_frame_equal(rows, one_by_one[list(rows)])
    pd.testing.assert_frame_equal(rows_of(batched, moves=True), one_by_one)


@pytest.mark.parametrize(("api", "env"), [(hermann, hermann_env), (solo, solo_env)])
def test_a_batched_policys_mistakes_are_named(api, env):
    for policy, cause in [
        (lambda _, masks: masks.argmax(), "shape"),
        (lambda _, masks: np.full(len(masks), 5000), "5000 is no action"),
        (lambda _, masks: 1 / 0, "ZeroDivisionError in line"),
    ]:
        with pytest.raises(InputError, match=f"player mine.*{cause}"):
            api.compare([env.as_bot(policy, "mine", batched=True)], 3, jobs=1)


def test_an_illegal_action_resigns_hermann_and_ends_a_run_of_solo():
    def illegal(_, masks):
        return masks.argmin(axis=1)

    rows = hermann.simulate(3, player=hermann_env.as_bot(illegal, batched=True), jobs=1).rows
    assert rows["length"].tolist() == [0, 0, 0]
    with pytest.raises(InputError, match="deal 1: move 1, '7C', is illegal: choose from pass"):
        solo.simulate(3, players=solo_env.as_bot(illegal, batched=True), jobs=1)


def test_the_monte_carlo_example_takes_a_certain_tou():
    game = solo.Game.parse(
        "QC 7H QS AH KH QH / 7C TC JC KC AC 7D / TD JD QD KD AD TH / JH 7S TS JS KS AS"
    ).play("solo:H")
    player, master = solo.player(MonteCarlo), solo.player("master")
    while not game.is_over:
        game = game.play((player if game.seat == 1 else master).choose(game.view(), game.legal()))
    assert "tou" in game.moves
