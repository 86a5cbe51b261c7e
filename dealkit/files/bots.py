"""A user's own player, or *bot*: naming one, making one for each game, and blaming its errors."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple, Protocol

from dealkit.errors import InputError
from dealkit.files.scripts import Script, blamed


class Bot(Protocol):
    def choose(self, view: Any, legal: list[str]) -> str | None: ...


Named = str | Bot | type[Bot]  # a player as the Python functions take it


class LiveBot(NamedTuple):
    """A class or an instance that was handed to a function, as from a notebook."""

    name: str
    given: Any
    fingerprint: str

    @property
    def file(self) -> None:
        return None

    @property
    def code_file(self) -> str | None:
        return getattr(getattr(self.given.choose, "__code__", None), "co_filename", None)

    def load(self) -> Any:
        return self.given


Source = Script | LiveBot


def live_bots(players: Sequence[Named], taken: Iterable[str]) -> list[str | LiveBot]:
    """The players, with each class or instance under a name that no other has or is `taken`."""
    names = {name.lower() for name in (*taken, *players) if isinstance(name, str)}
    found: dict[int, LiveBot] = {}
    for given in players:
        if isinstance(given, str) or id(given) in found:
            continue
        from dealkit.files.object_needs import fingerprint_of_object  # late, to keep help quick

        name = plain_name = _name_of(given)
        number = 1
        while name.lower() in names:
            number += 1
            name = f"{plain_name}#{number}"
        names.add(name.lower())
        found[id(given)] = LiveBot(name, given, fingerprint_of_object(given))
    return [given if isinstance(given, str) else found[id(given)] for given in players]


def _name_of(given: object) -> str:
    if not callable(getattr(given, "choose", None)):
        raise InputError(
            f"{given!r} is no player: give a name, or a class or instance with a method choose"
        )
    name = getattr(given, "name", None)
    if not isinstance(name, str) or not name.strip():
        name = given.__name__ if isinstance(given, type) else type(given).__name__
    return " ".join(name.replace(",", " ").split())  # commas part the names of a run's players


def new_bot(source: Source, random_state: int) -> Any:
    """An instance for one game, with a seeded generator as its `rng`."""
    return bot_maker(source)(random_state)


def bot_maker(source: Source) -> Callable[[int], Any]:
    """`new_bot` for many games. An instance is copied, so that no game affects another."""
    given: Any = source.load()
    is_class = isinstance(given, type)

    def make(random_state: int) -> Any:
        try:
            bot = given() if is_class else deepcopy(given)
        except (Exception, SystemExit) as error:
            raise blamed(error, source.code_file, "before move 1") from error
        if not hasattr(bot, "rng"):
            try:  # noqa: SIM105 - suppress takes as long as all the rest
                bot.rng = _UnseededRandom(random_state)
            except AttributeError:  # a frozen class does without
                pass
        return bot

    return make


class _UnseededRandom(Random):
    """Becomes `Random(seed)` when it is first used: seeding takes longer than most bids do."""

    def __init__(self, seed: int | None = None) -> None:
        self.first_seed = seed

    def random(self) -> float:
        return _seeded(self).random()

    def getrandbits(self, k: int, /) -> int:
        return _seeded(self).getrandbits(k)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return _seeded(self).gauss(mu, sigma)

    def seed(self, *arguments: Any, **keywords: Any) -> None:
        _seeded(self).seed(*arguments, **keywords)

    def getstate(self) -> tuple[Any, ...]:
        return _seeded(self).getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        _seeded(self).setstate(state)


def _seeded(rng: Random) -> Random:
    """No method, since a caller may keep one of `_UnseededRandom`'s beyond the change of class."""
    if type(rng) is _UnseededRandom:
        seed, rng.__class__ = rng.first_seed, Random  # type: ignore[assignment]
        rng.seed(seed)
    return rng
