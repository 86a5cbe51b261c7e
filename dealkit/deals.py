"""Deal numbers, and the cards that they stand for."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TypeVar

from dealkit.errors import InputError
from dealkit.spelling import spelled

T = TypeVar("T")

LAST_DEAL = 10**15
LARGEST_SEED = 2**63 - 1
FIRST_REPORTED_DEAL = 1_000_001
FIRST_TUNING_DEAL = 10**12 + 1
RANDOM_DEALS = 10**9  # a game picks from these: short enough to pass on to a friend

MOST_LISTED = 10_000_000  # deals that are not consecutive

RANGE_MARK = r"(?<=\d) *(?:[-\u2013]|\.\.+|to) *(?=\d)"
_WHOLE = re.compile(r"[+-]?(\d+|\d{1,3}([,_]\d{3})+|\d+(\.\d+)?e\+?\d{1,3})", re.I | re.ASCII)
_DOTTED = re.compile(r"\d{1,3}(\.\d{3})+")


def looks_like_number(text: str) -> bool:
    return re.fullmatch(r"[+-]?\d[\d.,_]*(e[+-]?\d+)?", text.strip(), re.I) is not None


def parse_count(text: str, lowest: int, highest: int) -> int:
    """A whole number written as 1000000, 1_000_000, 1,000,000 or 1e6."""
    text = text.strip()
    if _DOTTED.fullmatch(text):
        raise InputError(f"{text} is ambiguous: write {text.replace('.', '')}, without a dot")
    number = Decimal(text.replace(",", "")) if _WHOLE.fullmatch(text) else None
    if number is None or number != number.to_integral_value():
        raise InputError(f"{text!r} is not a whole number")
    if not lowest <= number <= highest:
        raise InputError(f"{text} is not between {lowest:,} and {highest:,}")
    return int(number)


def parse_deal_number(text: str) -> int:
    return parse_count(text, 1, LAST_DEAL)


def parse_deal_range(text: str) -> range | None:
    """The deals of `1-20` or `1..20`, or None if the text is no range."""
    ends = re.split(RANGE_MARK, text.strip())
    if len(ends) != 2 or not all(map(looks_like_number, ends)):
        return None
    first, last = map(parse_deal_number, ends)
    if last < first:
        raise InputError(f"the range {text} runs backwards: write {last}-{first}")
    return range(first, last + 1)


def deal_range(first: int, count: int) -> range:
    if first + count - 1 > LAST_DEAL:
        raise InputError(f"{count:,} deals from {first:,} run past the last deal, {LAST_DEAL:,}")
    return range(first, first + count)


def in_deal_order(deals: Iterable[int]) -> Sequence[int]:
    """Each deal once, since a repeat would count as new evidence. Consecutive ones are a range."""
    is_in_order = isinstance(deals, range) and deals.step == 1
    numbers = deals if is_in_order else sorted(set(deals))
    assert isinstance(numbers, Sequence)
    if not numbers:
        raise InputError("there are no deal numbers")
    if numbers[0] < 1 or numbers[-1] > LAST_DEAL:
        raise InputError(f"deal numbers run from 1 to {LAST_DEAL:,}")
    span = range(numbers[0], numbers[-1] + 1)
    return span if len(span) == len(numbers) > 1 else numbers


def check_list_length(count: int) -> None:
    if count > MOST_LISTED:
        instead = f"{spelled('deals')} and {spelled('first')}"
        raise InputError(f"more than {MOST_LISTED:,} deals; use {instead}")


def describe_deals(deals: Sequence[object]) -> str:
    is_range = isinstance(deals, range) or (len(deals) == 1 and isinstance(deals[0], int))
    return f"{deals[0]} to {deals[-1]}" if is_range else f"{len(deals)} listed"


def shuffled(pack: Sequence[T], deal: int) -> list[T]:
    """Fisher-Yates from the top, fed by SplitMix64: a deal keeps its cards in every release."""
    cards = list(pack)
    state = deal
    for i in range(len(cards) - 1, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        j = (((z ^ (z >> 31)) >> 32) * (i + 1)) >> 32
        cards[i], cards[j] = cards[j], cards[i]
    return cards
