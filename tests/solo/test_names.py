"""Players' names."""

import re

import pytest

from solo_sim import api
from solo_sim.book.file import shipped_file
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players import loading
from solo_sim.players.built_in import BUILT_IN
from solo_sim.players.descriptions import PLAYER_DESCRIPTIONS
from solo_sim.players.names import parse_name, parse_player
from solo_sim.players.stand_ins import as_assumed
from tests.support import refusal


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
