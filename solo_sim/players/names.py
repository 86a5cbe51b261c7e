"""Parsing players as users name them: built in, `NAME:FILE`, a file of thresholds, or a bot."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dealkit.arguments import as_text, several, split_effort
from dealkit.bots.sources import Entrant, Source, source_in_file
from dealkit.errors import InputError, located
from dealkit.files.named_numbers import NameAndNumbers, WithNumbers, with_numbers
from dealkit.prose import listed
from dealkit.spelling import spelled
from dealkit.system.streams import output_diverted
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import DUTIES, Rules
from solo_sim.plain.settlement import Tariff
from solo_sim.players.built_in import BUILT_IN
from solo_sim.players.defaults import LARGEST_EFFORT
from solo_sim.players.descriptions import EVERY_FORM
from solo_sim.players.loading import load_player
from solo_sim.players.name_parts import Half, NamedBot, PlayerName
from solo_sim.players.styles import Player

Names = str | NameAndNumbers | Sequence[str | NameAndNumbers]  # where no bot will do

# A + joins two names only before a built-in one, since a file's name may have a + too.
_PLUS = re.compile(rf"\s*\+\s*(?=(?:{'|'.join(BUILT_IN)})\b(?![.-]))", re.IGNORECASE)


def parse_player(text: Entrant, rules: Rules, tariff: Tariff, jobs: int | None = None) -> Player:
    """The player of this name, as `load_player` makes it."""
    return load_player(parse_name(text), rules, tariff, jobs)


def parse_players(
    given: str | Sequence[Entrant],
    rules: Rules,
    tariff: Tariff,
    jobs: int | None = None,
    seats: int = len(SEATS),
    option: str = "players",
) -> Sequence[Player]:
    """A player for each seat. One name fills them all."""
    return load_players(parse_names(given, seats, option), rules, tariff, jobs, seats)


def parse_names(
    given: str | Sequence[Entrant], seats: int = len(SEATS), option: str = "players"
) -> list[PlayerName]:
    """One, or one for each seat."""
    items = [given] if isinstance(given, str) else given
    written: list[Entrant] = []
    for item in items:
        written += _names_in(item) if isinstance(item, str) else [item]
    keys = [text.name if isinstance(text, Source) else str(text) for text in written]
    distinct = dict(zip(keys, written, strict=True))
    names = {key: parse_name(text) for key, text in distinct.items()}
    if len(keys) not in (1, seats):
        many = "four" if seats == len(SEATS) else "three"
        raise InputError(f"{spelled(option)} takes one name or {many}, not {len(keys)}")
    return [names[key] for key in keys]


def load_players(
    names: Sequence[PlayerName],
    rules: Rules,
    tariff: Tariff,
    jobs: int | None = None,
    seats: int = len(SEATS),
) -> Sequence[Player]:
    players = {name: load_player(name, rules, tariff, jobs) for name in dict.fromkeys(names)}
    if len(names) == 1:
        return [players[names[0]]] * seats
    return [players[name] for name in names]


def checked_names(players: Names) -> list[str | WithNumbers]:
    given: list[object] = several(players)
    named = map(with_numbers, given)
    return [one if isinstance(one, WithNumbers) else as_text(one, "master") for one in named]


def _names_in(text: str) -> list[str]:
    names = []
    for part in re.split("[,;]", _PLUS.sub("+", text)):
        if re.search("[.:]", part):  # a path may have spaces
            names.append(part)
        else:
            names += part.split()
    return names


def parse_name(given: Entrant) -> PlayerName:
    """It runs a bot's file, and reads no other."""
    if isinstance(given, Source):
        return _with_bot(given)
    if isinstance(given, WithNumbers):
        return _with_numbers(given)
    text = given.strip()
    if source := source_in_file(text):
        return _with_bot(source)
    halves = _PLUS.split(text, maxsplit=1)
    if len(halves) == 2:
        return _joined(bids=parse_name(halves[0]), cards=parse_name(halves[1]))
    without_effort, effort = split_effort(text, LARGEST_EFFORT)
    if effort:
        return _with_effort(parse_name(without_effort), effort)
    return PlayerName(_parse_half(text))


def _parse_half(text: str) -> Half:
    kind, _, file = text.partition(":")
    kind = kind.lower()
    if kind not in BUILT_IN and text.lower().endswith(".toml"):
        return Half("steady", text, is_file_alone=True)
    if kind not in BUILT_IN or (file and BUILT_IN[kind].is_random):
        raise InputError(f"unknown player {text!r}: give {EVERY_FORM}")
    if file and BUILT_IN[kind].has_book:
        return Half(kind, str(Path(file)))
    return Half(kind, file)


def _joined(bids: PlayerName, cards: PlayerName) -> PlayerName:
    if bids.bot or cards.bot:
        raise InputError("a bot shares its work by its `phases`, and not with a +")
    if bids.effort or cards.bids:
        raise InputError("write BIDS+CARDS with two names, and an effort only for the second")
    return cards._replace(bids=bids.cards)


def _with_numbers(given: WithNumbers) -> PlayerName:
    """Of BIDS+CARDS, they are the first one's."""
    name = parse_name(given.name)
    first = name.halves[0]
    takers = [kind for kind, one in BUILT_IN.items() if not (one.has_book or one.is_random)]
    if first.kind not in takers:
        raise InputError(f"{first} takes no numbers: use {listed(takers, 'or')}")
    first = first._replace(numbers=replace(given, name=first.kind))
    return name._replace(bids=first) if name.bids else name._replace(cards=first)


def _with_effort(name: PlayerName, effort: int) -> PlayerName:
    if not name.takes_effort:
        experts = [kind for kind, built_in in BUILT_IN.items() if built_in.is_expert]
        raise InputError(f"{name} takes no effort: only {listed(experts, 'or')} does")
    if name.bot:
        name = name._replace(bot=name.bot._replace(name=f"{name}@{effort}"))
    return name._replace(effort=effort)


def _with_bot(source: Source) -> PlayerName:
    """A bot says in which `phases` it decides, and which player does `otherwise`."""
    with located(f"player {source.name}"):
        with output_diverted():
            bot = source.new_bot(0)
        phases = list(map(str, several(getattr(bot, "phases", DUTIES))))
        for phase in phases:
            if phase not in DUTIES:
                raise InputError(f"unknown phase {phase!r}: the phases are {', '.join(DUTIES)}")
        otherwise = with_numbers(getattr(bot, "otherwise", "steady"))
        if not isinstance(otherwise, str | WithNumbers) or ".py:" in str(otherwise).lower():
            raise InputError("otherwise must be the name of a built-in player, such as book")
        name = parse_name(otherwise)
    return name._replace(bot=NamedBot(source.name, source, frozenset(phases)))
