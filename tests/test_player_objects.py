"""Built-in players as Python users meet them: efforts and values."""

import json
import shutil
from random import Random

import pytest

from dealkit.errors import InputError
from hermann_solver import api as hermann
from hermann_solver.players.networks import SHIPPED, calibrated
from solo_sim import api as solo
from tests.support import refusal


def test_a_name_with_an_effort():
    named = hermann.compare(
        ["expert@2", hermann.player("planner"), hermann.player("expert", effort=1)], [2]
    )
    assert named.rows["name"].tolist() == ["expert@2", "planner", "expert@1"]
    assert (
        named.rows["length"][0]
        == hermann.simulate([2], player="expert", effort=2).rows["length"][0]
    )
    assert hermann.simulate([2], player="expert@2").settings["effort"] == 2
    assert "takes no effort" in refusal("hermann", "simulate", "--player", "planner@8")
    assert "takes no effort" in refusal("solo", "simulate", "--players", "master@8")
    assert "effort" in refusal("solo", "simulate", "--players", "expert@0")

    own, given = (
        solo.simulate(40, players=p, effort=e, moves=True).rows
        for p, e in (("expert@8", None), ("expert", 8))
    )
    assert own.equals(given)
    entries = solo.compare([solo.player("book"), solo.player("expert", effort=2)], 2).summary
    assert {"book", "expert@2"} <= set(entries["name"])


def test_only_the_shipped_networks_values_are_calibrated(tmp_path):
    view, own = hermann.Game.deal(1).view(), shutil.copy(SHIPPED, tmp_path)
    shipped, same = (hermann.player(name).values(view) for name in ("planner", f"planner:{own}"))
    assert shipped == {move: calibrated(chance) for move, chance in same.items()} != same


def test_values():
    game = hermann.Game.deal(1)
    chances = hermann.player("planner").values(game.view())
    assert chances.keys() <= set(game.legal())
    assert 0 < min(chances.values()) < max(chances.values()) < 1
    with pytest.raises(InputError, match="no values"):
        hermann.player("greedy").values(game.view())

    master, rng = solo.player("master"), Random(1)
    for game in map(solo.Game.deal, range(1, 9)):
        while len(game.moves) < 18 and not game.is_over:
            if game.phase == "card":
                scores = master.values(game.view())
                assert scores.keys() == set(game.legal())
                assert scores[master.choose(game.view())] == max(scores.values())
            game = game.play(rng.choice(game.legal()))
    json.dumps([scores, chances])


def test_a_run_cannot_set_what_a_player_has_of_its_own():
    with pytest.raises(InputError, match="effort"):
        hermann.simulate([2], player=hermann.player("expert"), effort=8)
    by_name, by_object = (
        hermann.simulate(2, player=player, seed=1, jobs=1).notes
        for player in ("random", hermann.player("random"))
    )
    assert not any("seed" in note for note in by_name)
    assert any("seed" in note for note in by_object)
