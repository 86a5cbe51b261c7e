"""Counts and lists within an English sentence."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """As in "1 deal" and "2,000 deals"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
