"""A user's own player, or *bot*: naming one, making one for each game, and blaming its errors."""

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, Protocol

from dealkit.bots.fingerprints import code_behind, state_of
from dealkit.bots.scripts import Script, blamed, run_script
from dealkit.errors import InputError, located
from dealkit.files.named_numbers import NameAndNumbers, WithNumbers, with_numbers
from dealkit.files.text import fingerprint
from dealkit.system.streams import output_diverted

UNVERSIONED = "unversioned-"


class Bot(Protocol):
    def choose(self, view: Any, legal: list[str]) -> str | None: ...


Named = str | NameAndNumbers | Bot | type[Bot]  # a player as the Python functions take it


@dataclass(frozen=True, eq=False)
class Source:
    """What the bot of each game is made from: a class, or an instance to copy."""

    name: str
    given: Any
    script: Script | None = None  # if it was named as FILE.py:Class
    fingerprint: str = ""  # of its version, its attributes and its code

    @property
    def files(self) -> list[Path]:
        if not self.script:
            return []
        file = self.script.file
        return [file, *(file.parent / helper for helper in self.script.helpers)]

    @property
    def is_built_in(self) -> bool:
        """Whether it is from `api.player`."""
        return _is_built_in(self.given)

    @property
    def code_file(self) -> str | None:
        """In which the line of an error is looked for."""
        if self.script:
            return str(self.script.file)
        return getattr(getattr(self.given.choose, "__code__", None), "co_filename", None)

    def new_bot(self, random_state: int) -> Any:
        """An instance for one game, with a seeded generator as its `rng`."""
        try:
            bot = self.given() if isinstance(self.given, type) else deepcopy(self.given)
        except (Exception, SystemExit) as error:
            raise blamed(error, self.code_file, "before move 1") from error
        if not hasattr(bot, "rng"):
            try:  # noqa: SIM105 - suppress takes as long as all the rest
                bot.rng = _LazyRandom(random_state)
            except AttributeError:  # a frozen class does without
                pass
        return bot

    def __reduce__(self) -> tuple[Any, ...]:
        """A file travels as its text, since a pickle cannot hold all that a module may have."""
        if self.script:
            return _source_on_worker, (self.name, self.script, self.fingerprint)
        return Source, (self.name, self.given, None, self.fingerprint)


Entrant = str | WithNumbers | Source  # a player or a solver, ready for its game to parse


def source_in_file(text: str) -> Source | None:
    """The bot that is named as `FILE.py:Class`, or None if the text has another form."""
    file, _, class_name = text.rpartition(":")
    if not file.lower().endswith(".py") or not class_name.isidentifier():
        return None
    with located(f"player {text}"):
        module, script = run_script(Path(file))
        given = getattr(module, class_name, None)
        if not hasattr(given, "choose"):
            raise InputError(f"{file} has no class {class_name} with a method choose")
    code = [*code_behind(script.file), *script.helpers.values()]
    return _with_fingerprint(Source(text, given, script), code)


def with_sources(players: Sequence[Named], taken: Iterable[str]) -> list[Entrant]:
    """The players, with each class or instance under a name that no other has.

    A name that is `taken` stays for the built-in player that has it.
    """
    checked: list[object] = list(map(with_numbers, players))
    names = {str(name).lower() for name in checked if isinstance(name, str | WithNumbers)}
    reserved = set(taken)
    found: dict[int, Source] = {}
    for given in checked:
        if isinstance(given, str | WithNumbers) or id(given) in found:
            continue
        name = _name_of(given)
        is_built_in = _is_built_in(given)
        if not is_built_in and re.split("[:@]", name)[0].strip().lower() in reserved:
            name = re.sub("[:@]", " ", name)  # or greedy:2 would pass for greedy, with a file
        plain_name = name
        number = 1
        while name.lower() in names or (name.lower() in reserved and not is_built_in):
            number += 1
            name = f"{plain_name}#{number}"
        names.add(name.lower())
        found[id(given)] = _with_fingerprint(Source(name, given), _own_code(given))
    return [one if isinstance(one, str | WithNumbers) else found[id(one)] for one in checked]


def _is_built_in(given: object) -> bool:
    return bool(getattr(given, "is_built_in", False))


def _name_of(given: object) -> str:
    if not callable(getattr(given, "choose", None)):
        raise InputError(
            f"{given!r} is no player: give a name, or a class or instance with a method choose"
        )
    name = getattr(given, "name", None)
    if not isinstance(name, str) or not name.strip():
        name = given.__name__ if isinstance(given, type) else type(given).__name__
    return " ".join(name.replace(",", " ").split())  # commas part the names of a run's players


def _own_code(given: object) -> list[bytes]:
    """The file that defines its class or its policy, with the helpers. A notebook has none."""
    own: Any = getattr(given, "watched_by_a_store", given)
    definition = own if inspect.isclass(own) or inspect.isroutine(own) else type(own)
    with suppress(OSError, TypeError):
        return code_behind(Path(inspect.getfile(definition)))
    return []


def _with_fingerprint(source: Source, code: Sequence[bytes]) -> Source:
    with located(f"player {source.name}"), output_diverted():
        bot = source.new_bot(0)
        version = getattr(bot, "version", None)
        state = None if version is None else state_of(bot)
    mark = fingerprint(b"".join([ascii(str(version)).encode(), state or b"", *code]))
    return replace(source, fingerprint=mark if state else UNVERSIONED + mark)


def has_unversioned_bot(settings: Mapping[str, object]) -> bool:
    """Whether two runs with these settings may have had different players all the same."""
    return any(UNVERSIONED in str(settings[name]) for name in settings if "contents" in name)


def _source_on_worker(name: str, script: Script, mark: str) -> Source:
    return Source(name, getattr(script.run_on_worker(), name.rpartition(":")[2]), script, mark)


class _LazyRandom(Random):
    """`Random(seed)`, but seeded only when it is first used: that takes longer than most bids."""

    def __init__(self, seed: int | None = None) -> None:
        self._waiting_seed = seed
        self.gauss_next = None

    def random(self) -> float:
        self._seed_once()
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._seed_once()
        return super().getrandbits(k)

    def getstate(self) -> tuple[Any, ...]:
        self._seed_once()
        return super().getstate()

    def seed(self, *arguments: Any, **keywords: Any) -> None:
        self._waiting_seed = None
        super().seed(*arguments, **keywords)

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._waiting_seed = None
        super().setstate(state)

    def _seed_once(self) -> None:
        if self._waiting_seed is not None:
            self.seed(self._waiting_seed)
