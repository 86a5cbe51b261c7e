"""Players as users name them: built in, `NAME:FILE`, a file of thresholds, or a bot."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dealkit.arguments import several, split_effort
from dealkit.bots.sources import Source, source_in_file
from dealkit.errors import InputError, located
from dealkit.files.text import fingerprint, read_overrides
from dealkit.system.streams import output_diverted
from solo_sim.book.file import Book, book_beside, read_book, shipped_book
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import DUTIES, Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF, Tariff, are_proportional, lowest_terms
from solo_sim.players.styles import STEADY, Player, Thresholds, more_careful


class Kind(NamedTuple):
    description: str
    thresholds: Thresholds | None = STEADY  # without them it moves at random
    has_book: bool = False
    has_network: bool = False
    is_expert: bool = False


BUILT_IN = {
    "random": Kind("makes any legal move", None),
    "timid": Kind("like steady, but bids only with a better hand", more_careful(6, tou=30)),
    "steady": Kind("bids and plays by rules of thumb"),
    "bold": Kind("like steady, but bids with a worse hand too", more_careful(-6, tou=-30)),
    "book": Kind("bids from a learned table, and plays its cards like steady", STEADY, True),
    "master": Kind("learned in self-play, no search", STEADY, True, True),
    "expert": Kind(
        "like master, but tries each card on guesses at the other hands", STEADY, True, True, True
    ),
}
EVERY_FORM = (
    f"{', '.join(BUILT_IN)}, steady:FILE.toml, book:FILE, master:FILE, expert:FILE,"
    " expert@EFFORT, BIDS+CARDS or FILE.py:Class"
)
RANDOM = Player("random", bids_at_random=True, plays_at_random=True)
DEFAULT_EFFORT, LARGEST_EFFORT = 128, 1_000_000
ADVICE_EFFORT = 20_000
_PLUS = re.compile(rf"\s*\+\s*(?=(?:{'|'.join(BUILT_IN)})\b(?![.-]))", re.IGNORECASE)
_THRESHOLDS = range(-200, 201)

Adapt = Callable[[Player, Tariff], Book]  # fits a shipped book to another tariff


def parse_player(
    text: str | Source, rules: Rules, tariff: Tariff, adapt: Adapt | None = None
) -> Player:
    """The player of this name. Raises InputError if there is none for these rules and tariff."""
    if source := source_of(text):
        return _with_bot(source, rules, tariff, adapt)
    if (parts := halves(str(text).strip()))[1:]:
        bids, cards = (parse_player(part, rules, tariff, adapt) for part in parts)
        return _combined(bids, cards, tariff)
    text, effort = split_effort(parts[0], LARGEST_EFFORT)
    if effort:
        player = parse_player(text, rules, tariff, adapt)
        if not player.is_expert or player.effort:
            raise InputError(f"{player.name} takes no effort: only expert does")
        return player._replace(name=f"{player.name}@{effort}", effort=effort)
    kind, _, file = text.partition(":")
    kind = kind.lower()
    if kind not in BUILT_IN and text.lower().endswith(".toml"):
        return _with_thresholds(text, "steady", Path(text))
    if kind in BUILT_IN and BUILT_IN[kind].has_book:
        return _with_book(kind, Path(file) if file else None, rules, tariff, adapt)
    if kind in BUILT_IN and not file:
        return Player(kind, thresholds) if (thresholds := BUILT_IN[kind].thresholds) else RANDOM
    if kind in BUILT_IN and BUILT_IN[kind].thresholds:
        return _with_thresholds(f"{kind}:{file}", kind, Path(file))
    raise InputError(f"unknown player {text!r}: give {EVERY_FORM}")


def halves(name: str) -> list[str]:
    """The two names in BIDS+CARDS, or else the one."""
    return _PLUS.split(name, maxsplit=1)


def _combined(bids: Player, cards: Player, tariff: Tariff) -> Player:
    if bids.script or cards.script:
        raise InputError("a bot shares its work by its `phases`, and not with a +")
    if bids.effort or halves(cards.name)[1:]:
        raise InputError("write BIDS+CARDS with two names, and an effort only for the second")
    return cards._replace(
        name=f"{bids.name}+{cards.name}",
        thresholds={**bids.thresholds, "tou": cards.thresholds["tou"]},
        bids_at_random=bids.bids_at_random,
        book=bids.book,
        tariff=tariff,
        files=(*bids.files, *cards.files),
        fingerprint="+".join(filter(None, [bids.fingerprint, cards.fingerprint])),
    )


def parse_players(
    given: str | Sequence[str | Source],
    rules: Rules,
    tariff: Tariff,
    adapt: Adapt | None = None,
    seats: int = len(SEATS),
) -> Sequence[Player]:
    """A player for each seat. One name fills them all."""
    names: list[str | Source] = []
    for item in [given] if isinstance(given, str) else given:
        names += _names_in(item) if isinstance(item, str) else [item]
    keys = [name if isinstance(name, str) else name.name for name in names]
    distinct = dict(zip(keys, names, strict=True))
    players = {key: parse_player(name, rules, tariff, adapt) for key, name in distinct.items()}
    if len(names) not in (1, seats):
        many = "four" if seats == len(SEATS) else "three"
        raise InputError(f"--players takes one name or {many}, not {len(names)}")
    return [players[key] for key in keys] * (seats // len(names))


def _names_in(text: str) -> list[str]:
    parts = re.split("[,;]", _PLUS.sub("+", text))  # a path may have spaces
    return [name for p in parts for name in ([p] if re.search("[.:]", p) else p.split())]


def source_of(name: str | Source) -> Source | None:
    """None unless the player is a bot."""
    return source_in_file(name.strip()) if isinstance(name, str) else name


def division_of_labour(source: Source) -> tuple[frozenset[str], str]:
    """The phases in which a bot decides, and the name of the player that does in the others."""
    with output_diverted():
        bot = source.new_bot(0)
    given, otherwise = getattr(bot, "phases", DUTIES), getattr(bot, "otherwise", "steady")
    phases = list(map(str, several(given)))
    if unknown := [phase for phase in phases if phase not in DUTIES]:
        raise InputError(f"unknown phase {unknown[0]!r}: the phases are {', '.join(DUTIES)}")
    if not isinstance(otherwise, str) or ".py:" in otherwise.lower():
        raise InputError("otherwise must be the name of a built-in player, such as book")
    return frozenset(phases), otherwise


def _with_bot(source: Source, rules: Rules, tariff: Tariff, adapt: Adapt | None) -> Player:
    with located(f"player {source.name}"):
        phases, otherwise = division_of_labour(source)
        player = parse_player(otherwise, rules, tariff, adapt)
    mark = "+".join(filter(None, [source.fingerprint, player.fingerprint]))
    return player._replace(
        name=source.name,
        script=source,
        files=(*source.files, *player.files),
        fingerprint=mark,
        phases=phases,
    )


def as_assumed(player: Player) -> Player:
    """The nearest player that is quick enough to sample with."""
    if player.script:
        return Player("steady")
    if player.is_expert:
        name = player.name.removesuffix(f"@{player.effort}").replace("expert", "master", 1)
        return player._replace(name=name, is_expert=False)
    return player


def with_other_cards(player: Player, tariff: Tariff) -> Player:
    """Its bids, with the cards of `book` in place of `master`'s, or else with those of `master`."""
    from solo_sim.players.master.weights import network_in  # late, to keep help quick

    network = b"" if player.network else network_in(None)
    return player._replace(network=network, tariff=tariff, plays_at_random=False)


def other_sound_player(player: Player, rules: Rules, tariff: Tariff) -> Player:
    """`book` in place of one with `master`'s cards, or else `master`. Its book is not adapted."""
    book = shipped_book(rules, of_master=not player.network)._replace(tariff=tariff)
    return player_with("book" if player.network else "master", book)


def assumed_players(players: Sequence[Player]) -> list[Player]:
    """Those with which advice plays its samples out."""
    if any(player.script for player in players):
        raise InputError("advice cannot assume a player in Python: it would take too long")
    return list(map(as_assumed, players))


def caveats(players: Sequence[Player], rules: Rules, tariff: Tariff) -> list[str]:
    """Warnings about the players whose bidding ignores these rules or this tariff."""
    fixed = dict.fromkeys(p.name for p in players if not (p.bids_at_random or p.book or p.script))
    ignored = []
    if not are_proportional(tariff, DEFAULT_TARIFF):
        ignored.append("this tariff")
    if rules.may_overcall:
        ignored.append("overcalling")
    if not (fixed and ignored):
        return []
    return [
        f"The bidding of {', '.join(fixed)} ignores {' and '.join(ignored)}."
        " The players book, master and expert adapt."
    ]


def _with_thresholds(name: str, kind: str, file: Path) -> Player:
    thresholds = read_overrides(file, BUILT_IN[kind].thresholds or {}, _THRESHOLDS)
    return Player(
        name, thresholds, files=(file,), fingerprint=fingerprint(repr(thresholds).encode())
    )


def player_with(kind: str, book: Book, network_file: Path | None = None) -> Player:
    """A kind of player that has a book, bidding from this one."""
    if not BUILT_IN[kind].has_network:
        return Player(kind, book=book)
    from solo_sim.players.master.weights import network_in  # late, to keep help quick

    return Player(
        kind, book=book, network=network_in(network_file), is_expert=BUILT_IN[kind].is_expert
    )


def _with_book(
    kind: str, file: Path | None, rules: Rules, tariff: Tariff, adapt: Adapt | None
) -> Player:
    """`file` is a book, or else a network, which has its own books if they lie beside it."""
    has_network = BUILT_IN[kind].has_network
    network_file = file if file and file.suffix.lower() == ".npz" and has_network else None
    book_file = book_beside(network_file, rules) if network_file else file
    book_file = None if network_file and book_file and not book_file.exists() else book_file
    book = read_book(book_file) if book_file else shipped_book(rules, has_network)
    player = player_with(kind, book, network_file)
    if file:
        player = player._replace(name=f"{kind}:{file}", files=(file, book_file or file))
    if adapt and not are_proportional(book.tariff, tariff) and (network_file or not file):
        book = adapt(player, lowest_terms(tariff))
    if are_proportional(book.tariff, tariff):
        book = book._replace(tariff=tariff)
    if (book.rules, book.tariff) != (rules, tariff):
        raise InputError(
            f"{player.name} bids for {_difference(book, rules, tariff)}."
            f" Give {_options_wanted(book, rules, tariff)}, or build another with solo book."
            f" The player {kind} needs no file."
        )
    contents = book.slots + (player.network if network_file else b"")
    is_shipped = not file and are_proportional(tariff, DEFAULT_TARIFF)
    return player._replace(book=book, fingerprint="" if is_shipped else fingerprint(contents))


def _difference(book: Book, rules: Rules, tariff: Tariff) -> str:
    made_for, in_force = {**book.rules._asdict(), **book.tariff}, {**rules._asdict(), **tariff}
    key = next(key for key in in_force if made_for.get(key) != in_force[key])
    return f"{key}={made_for.get(key)}, not {key}={in_force[key]}"


def _options_wanted(book: Book, rules: Rules, tariff: Tariff) -> str:
    wanted = [f"--rule bidding={book.rules.bidding}"] * (book.rules != rules)
    if book.tariff != tariff:
        is_default = book.tariff == DEFAULT_TARIFF
        wanted.append("no --tariff" if is_default else "the --tariff that it was built with")
    return " and ".join(wanted)
