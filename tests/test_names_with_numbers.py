"""A name with a dict goes wherever NAME:FILE.toml does."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from dealkit.errors import InputError
from hermann_solver import api as hermann
from solo_sim import api as solo
from tests.support import report

POINTS = "points", {"turn": 1, "space": 20}
EAGER = "bold", {"solo_1": 10, "solo_2": 10}


def as_file(named):
    name, numbers = named
    Path("mine.toml").write_text("".join(f"{key} = {value}\n" for key, value in numbers.items()))
    return f"{name}:mine.toml"


def test_points():
    names = ["points", POINTS, as_file(POINTS), hermann.player(POINTS)]
    lengths = hermann.compare(names[:3], 20).rows.pivot(index="deal", columns="name")["length"]
    assert lengths["points:space=20 turn=1"].equals(lengths["points:mine.toml"])
    assert not lengths["points"].equals(lengths["points:mine.toml"])
    asked = hermann.simulate(2, player=pickle.loads(pickle.dumps(names[3])), jobs=1)
    assert asked.settings["player"] == "points:space=20 turn=1"
    assert asked.rows["piled"].equals(hermann.simulate(2, player=POINTS).rows["piled"])


@pytest.mark.parametrize("kind", ["portfolio", "narrow", "best-first"])
def test_solvers(kind):
    named = kind, {"unpiled": 80}
    game = hermann.Game.deal(3)
    positions = game.solve(solver=as_file(named)).positions
    assert game.solve(solver=named).positions == positions != game.solve(solver=kind).positions
    assert hermann.solve([3], solver=named).rows["positions"].tolist() == [positions]
    [row] = hermann.compare(named, [3]).rows.itertuples()
    assert (row.name, row.positions) == (f"{kind}:unpiled=80", positions)


def test_the_same_numbers_are_one_run_however_they_are_written():
    alike = " Points", {"SPACE": np.float64(20), "turn": np.int32(1)}
    first, again, other = (
        hermann.simulate(9, player=player, store="s.db").rows
        for player in (POINTS, alike, ("points", {"space": 0}))
    )
    assert again.equals(first)  # even the seconds
    assert not other["length"].equals(first["length"])
    page = report("hermann", "s.db")
    assert "points:space=0 against points:space=20 turn=1" in page
    assert "points, with numbers of your own" in page


def test_a_player_object_keeps_its_file_in_a_batch():
    name = as_file(POINTS)
    named, asked = (hermann.simulate(2, player=one, jobs=1) for one in (name, hermann.player(name)))
    assert asked.rows["piled"].equals(named.rows["piled"])


def test_no_numbers_are_the_shipped_ones():
    assert hermann.player(("points", {})).name == "points"


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        (("points", {"spaec": 1}), "points: unknown key 'spaec': the keys are steps"),
        (("points", {"space": 1.5}), "points: space must be a whole number, not 1.5"),
        (("points", {"space": float("nan")}), "whole number, not nan"),
        (("points", {"space": float("inf")}), "whole number, not inf"),
        (("points", {"space": True}), "whole number, not True"),
        (("points", {"space": "9"}), "whole number, not '9'"),
        (("points", {"space": 1001}), "from -1000 to 1000"),
        (("points", {"steps": 7}), "steps must be from 1 to 6"),
        (("points", {"space": 1, "Space": 2}), "given twice"),
        (("points:mine.toml", {"space": 1}), "a file or numbers"),
        (("greedy", {"space": 1}), "greedy takes no numbers: use points"),
        (("expert@8", {"space": 1}), "expert takes no numbers"),
        (("dfs", {"link": 1}), "dfs takes no numbers"),
        (("portfolio", {"patience": 0}), "from 1 to 10000"),
        (("pionts", {"space": 1}), "unknown solver 'pionts'"),
        (("points", 9), "is no name with numbers"),
        ({"space": 9}, "is no name with numbers"),
    ],
)
def test_mistakes(named, cause):
    with pytest.raises(InputError, match=cause):
        hermann.compare([named], 1)


class Passer:
    phases = ("choice",)
    otherwise = EAGER

    def choose(self, view, legal):
        return legal[0]


def test_solos_thresholds():
    def games(players):
        return solo.simulate(30, players=players, jobs=1).rows["game"].tolist()

    by_file = games(as_file(EAGER))
    assert by_file != games("bold")
    for players in EAGER, [EAGER] * 4, solo.player(EAGER), ("bold+timid", EAGER[1]):
        assert games(players) == by_file
    assert games(Passer) != games(type("Plain", (Passer,), {"otherwise": "bold"}))
    compared = solo.compare([EAGER, ("bold", {"tou": 1})], 9, field=EAGER)
    assert list(compared.rows["name"][:2]) == ["bold:solo_1=10 solo_2=10", "bold:tou=1"]
    assert solo.player(("bold+expert@4", {"solo_1": 1})).name == "bold:solo_1=1+expert@4"


def test_solos_games_played_out():
    games = solo.Games.deal(range(1, 31))
    by_numbers, by_file = (games.play_out(players).pay for players in (EAGER, as_file(EAGER)))
    assert by_numbers.tolist() == by_file.tolist() != games.play_out("bold").pay.tolist()


def test_solos_advice():
    view = solo.Game.deal(1).view(1)
    by_numbers, by_file = (
        solo.advise(view, players=players, effort=20) for players in (EAGER, as_file(EAGER))
    )
    assert by_numbers.equals(by_file)


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        (("master", {"tou": 1}), "master takes no numbers: use timid, steady or bold"),
        (("steady", {"tou": 201}), "steady: tou must be a whole number from -200 to 200"),
        (("stedy", {"tou": 1}), "unknown player 'stedy'"),
    ],
)
def test_mistakes_in_solo(named, cause):
    with pytest.raises(InputError, match=cause):
        solo.player(named)
