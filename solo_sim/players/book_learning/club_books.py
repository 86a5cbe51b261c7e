"""Books for a club's tariff, adapted from the shipped ones on first use and then kept."""

from contextlib import suppress
from itertools import permutations
from pathlib import Path

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.errors import InputError
from dealkit.files.drafts import write_whole
from dealkit.files.text import fingerprint
from dealkit.jit.digests import digest_of_results
from dealkit.system.cache_folder import cache_folders, note_not_kept, note_slow_work
from dealkit.system.notes import progress_bar
from dealkit.system.threads import usable_cores
from solo_sim.book.file import Book, encode_book, read_book
from solo_sim.plain.settlement import Tariff
from solo_sim.players.styles import Player

# Each takes under a minute on one core, with compiling.
DEALS_BY_HEURISTICS = 3_000_000
DEALS_BY_NETWORK = 500_000
_FIRST_DEAL = 5 * FIRST_TUNING_DEAL  # beyond those of the shipped books


def adapted_book(player: Player, tariff: Tariff, jobs: int | None = None) -> Book:
    """The player's book, adapted to this tariff. It is the same on every machine."""
    assert player.book
    if _is_within_one_percent(tariff, player.book.tariff):
        # Like hands switch together, so even this could move a game by a tenth of a point.
        return player.book._replace(tariff=tariff)
    rules = player.book.rules
    deals = DEALS_BY_NETWORK if player.network else DEALS_BY_HEURISTICS
    if rules.may_overcall:  # every seat bids in every deal
        deals //= 2
    recipe = (
        digest_of_results(__name__),
        fingerprint(player.network + player.book.slots),
        deals,
        rules,
        dict(tariff),
    )
    folder = books_folder()
    name = f"{fingerprint(repr(recipe).encode())}.book"
    if folder:
        with suppress(InputError):  # one that is missing or damaged is made again
            return read_book(folder / name)

    from solo_sim.players.book_learning.learning import (
        Adapter,
        check_memory,
    )  # late, to keep help quick

    check_memory(to_adapt=True)
    note_slow_work("Adapting the bidding to this tariff", "for each tariff")
    with progress_bar(deals) as progress:
        adapter = Adapter(rules, tariff, player)
        studied = range(_FIRST_DEAL, _FIRST_DEAL + deals)
        adapter.study(studied, jobs or usable_cores(), progress.update)
    book = adapter.book()
    if folder:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            write_whole(folder / name, encode_book(book))
        except (OSError, InputError):  # a cache that cannot be written costs only time
            note_not_kept()
    return book


def _is_within_one_percent(tariff: Tariff, usual: Tariff) -> bool:
    """Whether every price is that close to one and the same multiple of the usual prices."""
    pairs = permutations(usual.keys() - {"tou_hearts_factor"}, 2)
    return tariff["tou_hearts_factor"] == usual["tou_hearts_factor"] and all(
        99 * tariff[one] * usual[other] <= 101 * tariff[other] * usual[one] for one, other in pairs
    )


def books_folder() -> Path | None:
    cache = cache_folders().writable
    return cache / "books" if cache else None
