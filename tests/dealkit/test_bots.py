"""Bots that are classes or instances, as a notebook has them."""

import copy
import pickle
import runpy
from functools import cached_property
from pathlib import Path
from random import Random
from threading import Lock

import numpy as np
import pytest

from dealkit.bots.sources import with_sources
from dealkit.errors import InputError
from solo_sim.api import Game, compare, player, simulate
from solo_sim.env import as_bot

CELL = """
import functools, random
from dataclasses import dataclass
import numpy as np
from solo_sim.api import player

PLACE, WEIGHTS = 0, np.zeros(3)

@functools.cache
def shift(by=0):
    return by

def closed(n):
    return lambda: n

class Base:
    offset = staticmethod(closed(0))

@dataclass
class Bot(Base):
    step: int = 0
    phases = {"bid", "call", "trumps"}
    def choose(self, view, legal):
        return legal[(PLACE + shift() + self.offset() + self.step + int(WEIGHTS[1])) % len(legal)]
"""


def defined(cell=CELL, name="<cell 1>"):
    notebook = {"__name__": "__main__"}
    exec(compile(cell, name, "exec"), notebook)
    return notebook["Bot"]


def test_a_store_tells_bots_of_one_name_apart(tmp_path):
    def pays(bot, **options):
        return simulate(40, players=bot, rows=False, jobs=1, **options).summary["value"].dropna()

    bots = [defined(), defined()(1), defined()(2), defined(CELL.replace("by=0", "by=3"))]
    stored = [pays(bot, store=tmp_path / "s.db").tolist() for bot in bots]
    assert len(set(map(tuple, stored))) == len(bots)
    assert stored[-1] == pays(bots[-1]).tolist()


def test_namesakes_are_numbered():
    class Book:
        def choose(self, view, legal): ...

    bot = defined()
    named = with_sources([bot, bot(1), "steady", bot, Book], ["book"])
    assert [getattr(n, "name", n) for n in named] == ["Bot", "Bot#2", "steady", "Bot", "Book#2"]


def test_each_game_gets_a_copy_of_an_instance():
    class Counting:
        def __init__(self):
            self.views = []

        def choose(self, view, legal):
            self.views.append(view)
            assert len(self.views) == 1 + sum(seat == view.seat for seat, _ in view.moves)
            return legal[0]

    bot = Counting()
    assert len(simulate(5, players=[bot, "book", bot, "book"]).rows) == 5
    assert not bot.views


@pytest.mark.parametrize(
    "use", [lambda r: r, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
@pytest.mark.parametrize(
    "draw", [lambda r: r.random(), lambda r: r.choice(range(99)), lambda r: r.gauss(0, 1)]
)
def test_a_bots_generator_is_an_ordinary_one(use, draw):
    [source] = with_sources([defined()], [])
    rng, expected = use(source.new_bot(5).rng), Random(5)
    kept = rng.getrandbits
    assert [draw(rng) for _ in range(3)] == [draw(expected) for _ in range(3)]
    assert kept(30) == expected.getrandbits(30)


@pytest.mark.kernels
@pytest.mark.parametrize("bidding", ["first", "overcall"])
@pytest.mark.parametrize("taken", [{"bid"}, {"call", "trumps", "choice"}, {"bid", "card"}])
def test_a_bot_that_asks_the_book_in_some_phases_is_the_book(bidding, taken):
    class Parrot:
        phases, otherwise = taken, "book"

        def choose(self, view, legal):
            assert view.phase in taken
            guess = Game.sample(view, self.rng)
            assert (view, legal) == (guess.view(), guess.legal())
            return player("book").choose(view, legal)

    options = {"rules": f"bidding={bidding}", "moves": True, "jobs": 1}
    own, book = (simulate(16, players=p, **options) for p in (Parrot, "book"))
    assert own.rows.equals(book.rows)
    assert own.summary.equals(book.summary)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"call"', '"calls"', "player Bot: unknown phase 'calls'"),
        ("phases =", "otherwise = 'nobody'; phases =", "player Bot: unknown player"),
        ("return by", "return 1 / by", "deal 1: player Bot: move 1: ZeroDivisionError"),
        (
            "return legal[",
            "return 'tou' or legal[",
            "deal 1: player Bot: move 1, 'tou', is illegal",
        ),
    ],
)
def test_a_faulty_bot_is_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        compare([defined(CELL.replace(old, new))], 3, jobs=1)


@pytest.mark.parametrize(
    ("versions", "plays_again"), [("11", False), ("12", True), ([None] * 2, True)]
)
def test_a_store_reuses_games_only_under_the_same_version(tmp_path, capsys, versions, plays_again):
    asked = []

    class Bot:
        def choose(self, view, legal):
            asked.append(view)
            return legal[0]

    for Bot.version in versions:
        asked.clear()
        simulate(5, players=Bot, rows=False, jobs=1, store=tmp_path / "s.db")
    assert bool(asked) == plays_again
    assert ('version = "1"' in capsys.readouterr().err) == (Bot.version is None)


def test_a_fingerprint_follows_attributes_and_code():
    def mark(bot):
        return with_sources([bot], [])[0].fingerprint

    def instance(cell=CELL, **attributes):
        bot = defined(cell)()
        vars(bot).update(attributes, version="1")
        return bot

    def others():
        yield from (instance(good=good) for good in (True, False))
        yield from (instance(weights=np.full(3, weight)) for weight in (1, 2))
        yield from (instance(policy=lambda n=n: n) for n in (1, 2))
        yield instance(CELL.replace('"bid", ', ""))
        yield instance(CELL.replace("PLACE + ", "PLACE - "))
        yield instance()

    marks = list(map(mark, others()))
    assert marks == list(map(mark, others()))
    assert len(set(marks)) == len(marks)
    assert not any("unversioned" in each for each in marks)

    unpicklable = instance()
    type(unpicklable).lock = Lock()
    assert "unversioned" in mark(unpicklable)


@pytest.mark.parametrize(
    "member",
    [
        lambda code: staticmethod(eval(f"lambda: {code}")),
        lambda code: classmethod(eval(f"lambda cls: {code}")),
        lambda code: property(eval(f"lambda self: {code}")),
        lambda code: cached_property(eval(f"lambda self: {code}")),
        lambda code: eval(f"lambda self, *, limit={code}: limit"),
    ],
    ids=["static method", "class method", "property", "cached property", "keyword"],
)
def test_a_fingerprint_follows_every_kind_of_method(member):
    def mark(code):
        members = {"version": "1", "choose": lambda *_: None, "limit": member(code)}
        return with_sources([type("Bot", (), members)], [])[0].fingerprint

    assert mark(1) == mark(1) != mark(2)


def test_a_policys_fingerprint_follows_its_file():
    def mark(place):
        Path("mine.py").write_text(f"PLACE = {place}\ndef policy(seen, mask): return PLACE")
        bot = as_bot(runpy.run_path("mine.py")["policy"], version="1")
        return with_sources([bot], [])[0].fingerprint

    assert mark(1) == mark(1) != mark(2)
