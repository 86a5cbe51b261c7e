"""A suit's pattern: which of its cards still out, from the top, are in the hand."""

import numpy as np

from dealkit.jit.kernel import Integers, inline

_LONGEST_SUIT = 8


def _list_patterns() -> Integers:
    """By a number in base 3, whose digits are 0 for a card gone, 1 if held and 2 if unseen."""
    numbers = np.arange(3**_LONGEST_SUIT)
    patterns = np.ones(len(numbers), np.int16)
    for rank in reversed(range(_LONGEST_SUIT)):
        digits = numbers // 3**rank % 3
        patterns[digits > 0] = (2 * patterns + (digits == 1))[digits > 0]
    return patterns


_PATTERNS = _list_patterns()
_IN_BASE_3 = np.array([int(f"{ranks:b}", 3) for ranks in range(1 << _LONGEST_SUIT)], np.uint16)


@inline
def pattern(held: int, unseen: int) -> int:
    """Both have a bit for each rank of one suit."""
    digits = _IN_BASE_3[np.uint8(held)] + 2 * _IN_BASE_3[np.uint8(unseen)]
    return int(_PATTERNS[np.uint16(digits)])
