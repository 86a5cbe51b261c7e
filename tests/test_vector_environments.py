"""The vector environments, against the single ones and with Gymnasium's wrappers."""

from functools import reduce

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.errors import InputError
from dealkit.vector_env import VectorEnvironment
from hermann_solver import api as hermann
from hermann_solver.env import HermannEnv

pytestmark = pytest.mark.kernels

HERMANN, SOLO = "hermann_solver.env:Hermann-v0", "solo_sim.env:Solo-v0"
COUNT = 16
both = pytest.mark.parametrize("name", [HERMANN, SOLO])


def at_random(masks, rng, mistakes=0.0):
    return ((masks | (rng.random(masks.shape) < mistakes)) * rng.random(masks.shape)).argmax(axis=1)


@pytest.mark.parametrize(
    ("name", "settings", "mistakes", "endings"),
    [
        (HERMANN, {}, 1e-4, {"repetition", "illegal action"}),
        (
            HERMANN,
            {"ends_on_repeat": False, "max_steps": 9, "rules": "pile=runs"},
            0,
            {"max_steps"},
        ),
        (SOLO, {}, 5e-3, {"settlement", "illegal action"}),
        (SOLO, {"opponents": "random,book,expert@2", "tariff": {"solo": 4}}, 0, {"settlement"}),
    ],
)
def test_each_game_goes_as_in_the_single_environment(name, settings, mistakes, endings):
    ours = gymnasium.make_vec(name, COUNT, **settings)
    singles = gymnasium.make_vec(name, COUNT, "sync", **settings)
    assert isinstance(ours, VectorEnvironment)
    assert (ours.observation_space, ours.action_space) == (
        singles.observation_space,
        singles.action_space,
    )
    (observations, info), (expected, _) = ours.reset(seed=5), singles.reset(seed=5)
    assert (observations == expected).all()
    rng, goes_on, seen = np.random.default_rng(1), np.ones(COUNT, bool), set()
    while goes_on.any():
        actions = at_random(info["action_mask"], rng, mistakes)
        (*arrays, info), (*expected, expected_info) = ours.step(actions), singles.step(actions)
        assert info.keys() == expected_info.keys()
        pairs = [*zip(arrays, expected, strict=True), *((info[k], expected_info[k]) for k in info)]
        for own, theirs in pairs:
            assert (own[goes_on] == theirs[goes_on]).all()
        seen |= set(info["ended_by"][goes_on])
        goes_on &= ~(arrays[2] | arrays[3])
    assert seen == {"", *endings}


def test_hermann_says_why_an_episode_ended():
    def last_info(game, moves):
        environment = HermannEnv()
        environment.reset(options={"game": game})
        for move in moves:
            *_, info = environment.step({m: a for a, m in environment.moves().items()}[move])
        return info

    game = hermann.Game.deal(7)
    assert last_info(game, game.solve().moves)["ended_by"] == "win"
    [line] = hermann.simulate([7], player="random", moves=True).rows["moves"].str.split()
    assert last_info(game, line[:-1])["ended_by"] == ""
    assert last_info(game, line)["ended_by"] == "repetition"
    games = hermann.simulate(range(1, 31), player="greedy", moves=True).rows
    for deal, line in zip(games["deal"], games["moves"].str.split(), strict=True):
        end = reduce(hermann.Game.play, line, hermann.Game.deal(deal))
        if not (end.legal() or end.is_won):
            assert last_info(hermann.Game.deal(deal), line)["ended_by"] == "dead end"
            return
    pytest.fail("no game has come to a dead end")


def test_a_repetition_is_seen_after_any_number_of_moves():
    text = "1: KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H\n" + "".join(f"{n}:\n" for n in range(2, 11))
    game = hermann.Game.parse(text + "pile: AH\naces: AS")
    (environment := HermannEnv()).reset(options={"game": game})
    rng, seen, is_over = np.random.default_rng(1), {environment.game}, False
    while len(seen) < 300:
        moves = {a: m for a, m in environment.moves().items() if "pile" not in m}
        new = [a for a, m in moves.items() if environment.game.play(m) not in seen][:20]
        _, _, is_over, _, _ = environment.step(rng.choice(new))
        assert not is_over
        seen.add(environment.game)
    back = next(a for a, m in environment.moves().items() if environment.game.play(m) in seen)
    assert environment.step(back)[4]["ended_by"] == "repetition"


@both
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_autoreset_modes(name, mode):
    environment = gymnasium.make_vec(name, COUNT, autoreset_mode=mode)
    assert environment.metadata["autoreset_mode"] == mode
    _, info = environment.reset(seed=1)
    actions = info["action_mask"].argmax(axis=1)
    actions[3] = info["action_mask"][3].argmin()
    before = environment.games[3]
    observations, _, is_over, _, info = environment.step(actions)
    assert is_over[3]
    if mode == AutoresetMode.SAME_STEP:
        assert (info["_final_obs"] == is_over).all()
        assert info["final_info"]["is_illegal"][3]
        assert (info["final_obs"][3] == type(environment.games)([before]).observations()).all()
    elif mode == AutoresetMode.NEXT_STEP:
        assert environment.games[3] == before
        actions = np.where(is_over, -7, info["action_mask"].argmax(axis=1))
        observations, rewards, is_over, _, info = environment.step(actions)
        assert (rewards[3], is_over[3]) == (0, False)
    else:
        with pytest.raises(InputError, match=r"games\[\d+\] has ended"):
            environment.step(actions)
        others = environment.games[~is_over]
        observations, info = environment.reset(options={"reset_mask": is_over})
        assert environment.games[~is_over] == others
    assert environment.games[3] != before
    assert not info["is_illegal"][3]
    assert (observations[3] == environment.games.observations()[3]).all()
    assert (info["action_mask"] == environment.action_masks()).all()
    assert environment._episodes.deals[3] >= FIRST_TUNING_DEAL


@both
def test_a_seed_fixes_every_later_game_and_the_wrappers_work(name):
    def played(seed):
        environment = wrappers.RecordEpisodeStatistics(gymnasium.make_vec(name, COUNT))
        environment = wrappers.DictInfoToList(wrappers.NormalizeReward(environment))
        _, infos = environment.reset(seed=seed)
        episodes = []
        for _ in range(60):
            actions = np.array([info["action_mask"].argmax() for info in infos])
            *_, infos = environment.step(actions)
            episodes += [(i["episode"]["r"], i["episode"]["l"]) for i in infos if "episode" in i]
        return episodes, environment.unwrapped.games

    episodes, games = played(1)
    assert len(episodes) > COUNT
    assert len(set(games)) == COUNT
    assert played(1) == (episodes, games) != played(100)


@both
def test_a_mistake_changes_nothing(name):
    environment = gymnasium.make_vec(name, 3, render_mode="ansi")
    with pytest.raises(InputError, match="unknown option"):
        environment.reset(options={"dael": 1})
    with pytest.raises(InputError, match="call reset"):
        environment.step([0, 0, 0])
    environment.reset(seed=[9, None, 7])
    pictures = environment.render()
    for mistake, cause in [
        (lambda: environment.step([0, 0]), "shape"),
        (lambda: environment.step([0, -2, 0]), r"games\[1\]: -2 is no action"),
        (lambda: environment.reset(seed=[1, 2]), "one seed, or 3"),
        (lambda: environment.reset(options={"dael": 1}), "unknown option"),
        (lambda: gymnasium.make_vec(name, 3, autoreset_mode="never"), "NextStep"),
    ]:
        with pytest.raises(InputError, match=cause):
            mistake()
        assert environment.render() == pictures
