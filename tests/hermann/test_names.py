"""Players' names, and the words and defaults that go with them."""

import pytest

from dealkit.bots.sources import with_sources
from dealkit.jit.digests import _files_behind
from hermann_solver import api
from hermann_solver.players.descriptions import PLAYER_DESCRIPTIONS
from hermann_solver.players.names import BUILT_IN, parse_player
from hermann_solver.players.settings import IGNORING_SEED, TAKING_EFFORT, ignored_by
from tests.support import ROOT

NETWORKS = ROOT / "hermann_solver" / "players" / "networks.npz"
BOT = ROOT / "examples" / "hermann_bot.py"


def test_help_lists_the_built_in_players():
    assert list(PLAYER_DESCRIPTIONS) == list(BUILT_IN)
    assert {*TAKING_EFFORT, *IGNORING_SEED} <= BUILT_IN.keys()


def test_a_name_is_parsed_into_its_parts():
    player = parse_player(f" Expert:{NETWORKS}@1e1")
    assert (player.kind, player.files, player.effort) == ("expert", [NETWORKS], 10)
    assert player.name == f"expert:{NETWORKS}@10"


@pytest.mark.parametrize(
    ("name", "ignored"),
    [
        ("random", {"effort"}),
        ("greedy", {"effort", "seed"}),
        ("expert", set()),
        ("expert@8", {"effort"}),
        (f"planner:{NETWORKS}", {"effort", "seed"}),
        (f"{BOT}:Bot", {"effort"}),
    ],
)
def test_a_saved_name_tells_the_same_settings_as_its_player(name, ignored):
    assert parse_player(name).ignored_settings == ignored
    assert ignored_by(name) == ignored


def test_a_built_in_player_as_an_object_still_ignores_the_seed():
    [source] = with_sources([api.player("greedy")], BUILT_IN)
    assert parse_player(source).ignored_settings == {"effort", "seed"}


def test_a_saved_name_needs_none_of_its_files():
    assert ignored_by("expert:gone.npz@8") == {"effort"}


@pytest.mark.parametrize("module", ["players.referee", "players.luck", "solving.solve"])
def test_no_game_or_search_depends_on_descriptions_or_players_defaults(module):
    files = {
        f"{file.parent.name}.{file.stem}" for file in _files_behind(f"hermann_solver.{module}")
    }
    assert module in files
    assert not files & {"players.descriptions", "players.defaults"}


@pytest.mark.parametrize("module", ["players.choosers", "solving.solve"])
def test_no_kernel_depends_on_the_solvers_defaults(module):
    files = {
        f"{file.parent.name}.{file.stem}" for file in _files_behind(f"hermann_solver.{module}")
    }
    assert module in files
    assert "solving.defaults" not in files
