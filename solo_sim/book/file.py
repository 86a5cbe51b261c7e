"""A book as a file: a line of JSON and a byte for each entry, compressed as xz."""

import json
import lzma
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from dealkit.errors import InputError, located
from dealkit.files.text import MEGABYTE
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import Tariff

FORMAT = 1
MASTERS_NETWORK = Path(__file__).parents[1] / "players" / "master" / "master.npz"
_KIND = "hermann-solo book"
_ENTRIES_IN_FORMAT = 4_526_752
_LARGEST = 5 * MEGABYTE


class Book(NamedTuple):
    rules: Rules
    tariff: Tariff
    deals: int  # that it was learned from
    slots: bytes


def shipped_file(rules: Rules, of_master: bool = False) -> Path:
    """The path of a book that comes with the package, for the default tariff."""
    if of_master:
        return book_beside(MASTERS_NETWORK, rules)
    return Path(__file__).with_name(f"{rules.bidding}.book")


def book_beside(network: Path, rules: Rules) -> Path:
    """The book that was learned together with a network."""
    return network.with_name(f"{network.stem}-{rules.bidding}.book")


def shipped_book(rules: Rules, of_master: bool = False) -> Book:
    return _read_once(shipped_file(rules, of_master))


@cache
def _read_once(path: Path) -> Book:
    return read_book(path)


def encode_book(book: Book) -> bytes:
    header = {
        "kind": _KIND,
        "format": FORMAT,
        "rules": book.rules._asdict(),
        "tariff": dict(book.tariff),
        "deals": book.deals,
    }
    return _compressed(json.dumps(header).encode() + b"\n" + book.slots)


_compressed = lru_cache(maxsize=2)(lzma.compress)  # a training saves the same books again and again


def read_book(path: Path) -> Book:
    with located(path):
        try:
            with path.open("rb") as file:
                return decode_book(file.read(_LARGEST))
        except OSError as error:
            raise InputError(error.strerror) from None


def decode_book(contents: bytes) -> Book:
    """Raises InputError if it is damaged or too new."""
    with suppress(lzma.LZMAError, EOFError, ValueError, KeyError, TypeError):
        with lzma.open(BytesIO(contents)) as file:
            line, _, slots = file.read(_LARGEST).partition(b"\n")
        header = json.loads(line)
        if header["kind"] == _KIND and header["format"] > FORMAT:
            raise InputError("this book is from a newer release; upgrade to read it")
        if header["kind"] == _KIND and len(slots) == _ENTRIES_IN_FORMAT:
            return Book(Rules(**header["rules"]), dict(header["tariff"]), header["deals"], slots)
    raise InputError("not a book, or a damaged one; solo book --out FILE makes one")


def is_book(path: Path) -> bool:
    with suppress(OSError, lzma.LZMAError, EOFError), lzma.open(path) as file:
        return _KIND.encode() in file.readline(_LARGEST)
    return False
