"""From a parsed name to a player: reading its files, and fitting its book to the tariff."""

from pathlib import Path

from dealkit.errors import InputError, located
from dealkit.files.text import fingerprint, read_overrides
from dealkit.spelling import spelled
from solo_sim.book.file import Book, book_beside, read_book
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF, Tariff, are_proportional, lowest_terms
from solo_sim.players.book_learning.club_books import adapted_book
from solo_sim.players.built_in import built_in_player, combined, joint_fingerprint
from solo_sim.players.name_parts import Half, PlayerName
from solo_sim.players.styles import Player, Thresholds

_THRESHOLDS = range(-200, 201)


def load_player(name: PlayerName, rules: Rules, tariff: Tariff, jobs: int | None = None) -> Player:
    """Raises InputError if it cannot play under these rules and this tariff.

    Where a book must be adapted, that takes `jobs` threads, or by default every core.
    """
    if name.bot:
        with located(f"player {name.bot.source.name}"):
            otherwise = load_player(name.without_bot(), rules, tariff, jobs)
        source = name.bot.source
        return otherwise._replace(
            name=str(name),
            script=source,
            phases=name.bot.phases,
            files=(*source.files, *otherwise.files),
            fingerprint=joint_fingerprint(source.fingerprint, otherwise.fingerprint),
        )
    if name.bids:
        bids = _load_half(name.bids, rules, tariff, jobs)
        player = combined(bids, _load_cards(name.cards, rules), tariff)
    else:
        player = _load_half(name.cards, rules, tariff, jobs)
    if player.is_expert:
        player = player._replace(effort=name.effort, masters_name=str(name.without_search()))
    return player._replace(name=str(name))


def thresholds_of(half: Half) -> Thresholds:
    """The file or the numbers of a player without a book override them."""
    source = half.numbers or half.path
    if source is None or half.built_in.has_book:
        return half.built_in.thresholds
    return read_overrides(source, half.built_in.thresholds, _THRESHOLDS)


def _load_half(half: Half, rules: Rules, tariff: Tariff, jobs: int | None) -> Player:
    if half.built_in.has_book:
        return _with_book(half, rules, tariff, jobs)
    return _with_thresholds(half, rules)


def _load_cards(half: Half, rules: Rules) -> Player:
    """Another player bids, so this one's book is neither checked nor adapted."""
    if not half.built_in.has_book:
        return _with_thresholds(half, rules)
    _, network_file = _book_and_network_files(half, rules)
    player = built_in_player(half.kind, rules, network_file=network_file)
    if network_file is None:
        return player
    return player._replace(files=(network_file,), fingerprint=fingerprint(player.network))


def _with_thresholds(half: Half, rules: Rules) -> Player:
    player = built_in_player(half.kind, rules)
    if half.path is None and half.numbers is None:
        return player
    thresholds = thresholds_of(half)
    return player._replace(
        thresholds=thresholds,
        files=(half.path,) if half.path else (),
        fingerprint=fingerprint(repr(thresholds).encode()),
    )


def _with_book(half: Half, rules: Rules, tariff: Tariff, jobs: int | None) -> Player:
    book_file, network_file = _book_and_network_files(half, rules)
    own_book = read_book(book_file) if book_file else None
    player = built_in_player(half.kind, rules, own_book, network_file)
    book = player.book
    assert book

    # A book that the user has named is never changed.
    may_adapt = half.path is None or network_file is not None
    if may_adapt and not are_proportional(book.tariff, tariff):
        book = adapted_book(player, lowest_terms(tariff), jobs)
    if are_proportional(book.tariff, tariff):
        book = book._replace(tariff=tariff)
    if book.rules != rules or book.tariff != tariff:
        raise InputError(
            f"{half} bids for {_difference(book, rules, tariff)}."
            f" Give {_options_wanted(book, rules, tariff)}, or build another with solo book."
            f" The player {half.kind} needs no file."
        )

    player = player._replace(book=book)
    if half.path is None and are_proportional(tariff, DEFAULT_TARIFF):
        return player  # as it is shipped
    contents = book.slots
    if network_file:
        contents += player.network
    files = tuple(file for file in (network_file, book_file) if file)
    return player._replace(files=files, fingerprint=fingerprint(contents))


def _book_and_network_files(half: Half, rules: Rules) -> tuple[Path | None, Path | None]:
    """A name's file is a book, or else a network, which has its own books if they lie beside it."""
    file = half.path
    if file and half.built_in.has_network and file.suffix.lower() == ".npz":
        beside = book_beside(file, rules)
        return beside if beside.exists() else None, file
    return file, None


def _difference(book: Book, rules: Rules, tariff: Tariff) -> str:
    made_for = {**book.rules._asdict(), **book.tariff}
    in_force = {**rules._asdict(), **tariff}
    key = next(key for key in in_force if made_for.get(key) != in_force[key])
    return f"{key}={made_for.get(key)}, not {key}={in_force[key]}"


def _options_wanted(book: Book, rules: Rules, tariff: Tariff) -> str:
    wanted = []
    if book.rules != rules:
        wanted.append(spelled("rules", [f"bidding={book.rules.bidding}"]))
    if book.tariff != tariff:
        if book.tariff == DEFAULT_TARIFF:
            wanted.append(f"no {spelled('tariff')}")
        else:
            wanted.append(f"the {spelled('tariff')} that it was built with")
    return " and ".join(wanted)
