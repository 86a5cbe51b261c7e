"""Players' names, and what the words about players may touch."""

import re

import pytest

from dealkit.jit.digests import BESIDE_KERNELS, BESIDE_RESULTS, _files_behind
from solo_sim import api
from solo_sim.book.file import shipped_file
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players import loading
from solo_sim.players.descriptions import PLAYER_DESCRIPTIONS
from solo_sim.players.names import BUILT_IN, parse_name, parse_player
from solo_sim.players.stand_ins import as_assumed
from tests.support import ROOT, refusal

PACKAGE = ROOT / "solo_sim"
WORDS_AND_DEFAULTS = {
    PACKAGE / "players" / "descriptions.py",
    PACKAGE / "players" / "defaults.py",
    PACKAGE / "summaries" / "notes.py",
    PACKAGE / "batches" / "options.py",
}


def test_every_built_in_player_is_described():
    assert PLAYER_DESCRIPTIONS.keys() == BUILT_IN.keys()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Bold + EXPERT:mine.npz@8 ", "bold+expert:mine.npz@8"),
        ("expert:a@b.npz", "expert:a@b.npz"),
        ("a+b.toml", "a+b.toml"),
        ("book:", "book"),
    ],
)
def test_a_name_is_written_in_one_way(typed, name):
    assert str(parse_name(typed)) == name


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("book@4", "book takes no effort: only expert does"),
        ("expert@4@8", "expert@4 takes no effort"),
        ("expert@4+book", "an effort only for the second"),
        ("book+book+book", "with two names"),
        ("random:mine.toml", "unknown player"),
    ],
)
def test_a_name_that_means_nothing_is_refused(typed, message):
    with pytest.raises(api.InputError, match=message):
        parse_name(typed)


@pytest.mark.parametrize(
    ("name", "assumed"),
    [("expert@4", "master"), ("bold+expert", "bold+master"), ("expert+expert", "expert+master")],
)
def test_advice_names_master_for_an_experts_cards(name, assumed):
    assert as_assumed(parse_player(name, Rules(), DEFAULT_TARIFF)).name == assumed


def test_a_message_spells_an_option_as_its_user_does():
    book = f"book:{shipped_file(Rules('overcall'))}"
    assert "Give --rule bidding=overcall," in refusal("solo", "simulate", "--players", book)
    with pytest.raises(api.InputError, match=re.escape("Give rules=['bidding=overcall'],")):
        api.simulate(1, players=book)
    with pytest.raises(api.InputError, match=r"^players takes one name or four"):
        api.simulate(1, players="book,book")


def test_a_book_is_adapted_on_as_many_threads_as_are_given(monkeypatch):
    threads = []

    def adapted_book(player, tariff, jobs):
        threads.append(jobs)
        return player.book._replace(tariff=tariff)

    monkeypatch.setattr(loading, "adapted_book", adapted_book)
    api.simulate(1, players="book", tariff={"solo": 9}, jobs=1)
    assert threads == [1]


def test_no_kernel_depends_on_words_or_defaults():
    with_kernels = [
        file
        for file in PACKAGE.rglob("*.py")
        if re.search(r"(?m)^@(kernel|inline)", file.read_text(encoding="utf-8"))
    ]
    assert len(with_kernels) > 20
    for file in with_kernels:
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts)
        assert not WORDS_AND_DEFAULTS & set(_files_behind(module, BESIDE_KERNELS)), module


@pytest.mark.parametrize("job", ["solo_sim.jobs.simulate", "solo_sim.jobs.compare"])
def test_stored_work_depends_on_the_players_but_not_on_words_or_defaults(job):
    files = set(_files_behind(job, BESIDE_RESULTS))
    assert PACKAGE / "players" / "built_in.py" in files
    assert all(file.exists() for file in WORDS_AND_DEFAULTS)
    assert not WORDS_AND_DEFAULTS & files
