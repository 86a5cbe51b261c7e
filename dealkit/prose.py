"""Counts and lists within an English sentence, and sentences within a paragraph."""

import textwrap
from collections.abc import Sequence

WIDTH = 80


def wrapped(text: str, width: int = WIDTH) -> str:
    """It breaks no word, move or file name."""
    return textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False)


def counted(count: int, noun: str) -> str:
    """As in "1 deal" and "2,000 deals"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
