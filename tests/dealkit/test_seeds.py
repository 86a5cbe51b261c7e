"""What a seed changes, and what it does not."""

import pytest

from hermann_solver import api as hermann
from tests.support import run


@pytest.mark.parametrize("name", ["greedy:2", "Planner@2"])
def test_a_bot_that_is_named_after_a_player_plays_again_under_another_seed(tmp_path, name):
    class Bot:
        version = "1"

        def choose(self, view, legal):
            return self.rng.choice(legal)

    Bot.name, store = name, tmp_path / "s.db"
    first, second = (hermann.simulate(9, player=Bot, seed=n, store=store).rows for n in (0, 1))
    assert not first["length"].equals(second["length"])


@pytest.mark.parametrize(
    ("command", "is_told"),
    [
        ("solo simulate", True),
        ("solo compare random", False),
        ("hermann simulate --player greedy", True),
        ("hermann simulate --player random", False),
    ],
)
def test_a_seed_that_changes_nothing_is_pointed_out(command, is_told):
    assert ("--first" in run(*command.split(), "--deals", 3, "--seed", 2).stderr) == is_told
