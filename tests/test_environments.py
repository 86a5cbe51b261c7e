"""The environments for reinforcement learning, by their libraries' checks and by ours."""

import random
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.errors import InputError
from hermann_solver import api as hermann
from hermann_solver import env as hermann_env
from solo_sim import api as solo
from solo_sim import env as solo_env

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("rules", [[], ["deal=any-time", "pile=runs", "kings=any"]])
def test_gymnasiums_check(rules):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("Hermann-v0", rules=rules).unwrapped)


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # once a game is over
@pytest.mark.parametrize("rules", [[], ["bidding=overcall"]])
def test_pettingzoos_checks(rules):
    api_test(solo_env.env(rules=rules), num_cycles=40)
    seed_test(lambda: solo_env.env(rules=rules), num_cycles=40)


@pytest.mark.parametrize(("make", "api"), [(hermann_env.HermannEnv, hermann), (solo_env.env, solo)])
def test_a_reset_starts_a_numbered_deal(make, api):
    environment = make()
    environment.reset(seed=7)
    assert environment.game == api.Game.deal(7)
    environment.reset()
    assert environment.deal >= FIRST_TUNING_DEAL
    environment.reset(seed=7, options={"deal": 9})
    assert environment.game == api.Game.deal(9)
    with pytest.raises(InputError, match="is no action"):
        environment.step(-1)


def hermann_observed(game):
    games = hermann.Games([game])
    return [games.observations()[0].tolist(), games.masks()[0].tolist()]


def test_a_hermann_win_through_the_environment_shows_no_hidden_card():
    environment, rng = hermann_env.HermannEnv("pile=runs", ends_on_repeat=False), random.Random(1)
    observation, info = environment.reset(seed=7)
    game, rewards = environment.game, 0
    for move in game.solve().moves:
        actions = {written: action for action, written in environment.moves().items()}
        assert list(actions) == game.legal()
        assert sorted(actions.values()) == np.flatnonzero(info["action_mask"]).tolist()
        assert observation in environment.observation_space
        seen = [observation.tolist(), info["action_mask"].tolist()]
        assert hermann_observed(hermann.Game.sample(game.view(), rng)) == seen
        observation, reward, is_over, _, info = environment.step(actions[move])
        game, rewards = game.play(move), rewards + reward
        assert is_over == game.is_won
    assert environment.game == game
    assert rewards == 104 - hermann.Game.deal(7).piled


def test_hermann_ends_at_a_repeat_or_an_illegal_action():
    environment = hermann_env.HermannEnv()
    environment.reset(seed=1)
    assert environment.step(hermann_env.ACTIONS - 1)[1:3] == (0, True)  # a deal, while not stuck
    environment.reset(seed=1)
    line = hermann.simulate([1], player="random", moves=True).rows["moves"].item().split()
    ends = [environment.step({m: a for a, m in environment.moves().items()}[m])[2] for m in line]
    assert ends == [False] * (len(line) - 1) + [True]


def solo_observed(game, seat):
    (table := solo_env.env(game.state.rules._asdict())).reset(options={"game": game})
    return tuple(map(bytes, table.observe(f"seat_{seat}").values()))


@pytest.mark.parametrize("bidding", ["first", "overcall"])
def test_a_solo_observation_is_the_view_and_nothing_else(bidding):
    environment, rng, views = solo_env.env(f"bidding={bidding}"), random.Random(1), {}
    for deal in range(1, 9):
        environment.reset(seed=deal)
        while not (game := environment.game).is_over:
            assert environment.agent_selection == f"seat_{game.seat}"
            mask = environment.last()[0]["action_mask"]
            assert {solo_env.ACTIONS[at] for at in np.flatnonzero(mask)} == set(game.legal())
            for seat in game.seat, 1 + len(game.moves) % 4:
                view = game.view(seat)
                seen = tuple(map(bytes, environment.observe(f"seat_{seat}").values()))
                assert solo_observed(solo.Game.sample(view, rng), seat) == seen
                assert views.setdefault(seen, view) == view
            chooser = solo.player("random" if deal % 2 else "steady")
            environment.step(solo_env.ACTIONS.index(chooser.choose(game.view(), game.legal())))
        assert list(environment.rewards.values()) == game.pay


def test_an_illegal_solo_action_is_refused_with_the_reason():
    environment = solo_env.env()
    environment.reset(seed=1)
    with pytest.raises(InputError, match="knock is illegal"):
        environment.step(solo_env.ACTIONS.index("knock"))


def first_legal(observation, mask):
    return np.flatnonzero(mask)[int(observation.sum()) % mask.sum()]


def test_a_hermann_policy_plays_as_a_bot_as_it_does_in_the_environment():
    rows = hermann.compare([hermann_env.as_bot(first_legal)], 5).rows
    assert set(rows["name"]) == {"first_legal"}
    environment = hermann_env.HermannEnv()
    for row in rows.itertuples():
        (observation, info), is_over, moves = environment.reset(seed=row.deal), False, 0
        while not is_over:
            assert np.array_equal(hermann_env.encode(environment.game.view()), observation)
            observation, _, is_over, _, info = environment.step(
                first_legal(observation, info["action_mask"])
            )
            moves += 1
        assert (moves, environment.game.piled) == (row.length, row.piled)


def test_a_solo_policy_plays_as_a_bot_as_it_does_in_the_environment():
    environment, bot = solo_env.SoloEnv(opponents="master"), solo_env.as_bot(first_legal)
    seats = set()
    for deal in range(1, 25):
        (observation, info), is_over = environment.reset(seed=deal), False
        while not is_over:
            assert np.array_equal(solo_env.encode(environment.game.view()), observation)
            observation, pay, is_over, _, info = environment.step(
                first_legal(observation, info["action_mask"])
            )
        players = [bot if seat == environment.seat else "master" for seat in (1, 2, 3, 4)]
        assert solo.simulate([deal], players=players).rows[f"pay_{environment.seat}"][0] == pay
        seats.add(environment.seat)
    assert len(seats) == 4


def test_the_single_seat_is_a_gymnasium_environment():
    check_env(
        environment := solo_env.SoloEnv(opponents="book,steady,expert@2"), skip_render_check=True
    )
    _, info = environment.reset(seed=1)
    assert np.array_equal(environment.action_masks(), info["action_mask"])
    _, pay, is_over, _, info = environment.step(np.argmin(info["action_mask"]))
    assert (pay < 0, is_over, info["is_illegal"]) == (True, True, True)


def test_the_environments_start_from_a_game():
    game = hermann.Game.deal(7).play("6D:4-7")
    observation, _ = (environment := hermann_env.HermannEnv()).reset(options={"game": game})
    assert np.array_equal(observation, hermann_env.encode(game.view()))
    action, move = next(iter(environment.moves().items()))
    environment.step(action)
    assert str(environment.game) == str(game.play(move))
    with pytest.raises(InputError, match="rules"):
        hermann_env.HermannEnv("pile=runs").reset(options={"game": game})

    game = solo.Game.deal(3).play("pass").play("pass")
    (table := solo_env.env()).reset(options={"game": game})
    assert table.agent_selection == "seat_3"
    assert np.array_equal(table.last()[0]["observation"], solo_env.encode(game.view()))
    (single := solo_env.SoloEnv()).reset(options={"game": game})
    assert (single.seat, str(single.game), str(table.game)) == (3, str(game), str(game))
    with pytest.raises(InputError, match="takes a Game"):
        environment.reset(options={"game": game})


def test_an_environment_drops_nothing():
    table = hermann_env.HermannEnv(ends_on_repeat=False, max_steps=2)
    for each in table, solo_env.env():
        with pytest.raises(InputError, match="unknown option 'dael'"):
            each.reset(options={"dael": 7})
    _, info = table.reset(seed=1)
    for is_last in False, True:
        *_, is_cut_off, info = table.step(info["action_mask"].argmax())
        assert (is_cut_off, info["is_illegal"]) == (is_last, False)
    with pytest.raises(InputError, match="call reset"):
        table.step(info["action_mask"].argmax())
    with pytest.raises(TypeError):
        hermann_env.HermannEnv(render_mode="rgb_array")
