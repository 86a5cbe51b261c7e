"""The Mersenne Twister MT19937 in kernels. It draws the very numbers that `random.Random` does.

The expert's samples are seeded from it. The constants are those of Matsumoto and Nishimura's
generator, with their seeding of 2002.
"""

import numpy as np

from dealkit.jit.kernel import Record, inline, kernel

WORDS = 624
_FAR = 397  # from a word to the one that is mixed into it
_WORD = 0xFFFFFFFF
_TOP_BIT = 0x80000000

TWISTER = np.dtype([("words", np.int64, WORDS), ("next", np.int64)])


@kernel
def seed_twister(twister: Record, seed: np.uint64) -> None:
    """As `Random(seed)`."""
    words = twister["words"]
    words[0] = 19650218
    for at in range(1, WORDS):
        words[at] = (_folded(words[at - 1]) * 1812433253 + at) & _WORD

    key = np.int64(seed & np.uint64(_WORD)), np.int64(seed >> np.uint64(32))
    key_length = 2 if key[1] else 1
    for step in range(2 * WORDS - 1):
        at = 1 + step % (WORDS - 1)
        if step < WORDS:
            part = step % key_length
            words[at] = ((words[at] ^ _folded(words[at - 1]) * 1664525) + key[part] + part) & _WORD
        else:
            words[at] = ((words[at] ^ _folded(words[at - 1]) * 1566083941) - at) & _WORD
        if at == WORDS - 1:
            words[0] = words[at]
    words[0] = _TOP_BIT
    twister["next"] = 0


@kernel
def draw_63_bits(twister: Record) -> np.uint64:
    """As `getrandbits(63)`."""
    low = _draw_word(twister)
    high = _draw_word(twister) >> 1
    return np.uint64(high << 32 | low)


@inline
def _folded(word: int) -> int:
    return word ^ (word >> 30)


@inline
def _draw_word(twister: Record) -> int:
    words, at = twister["words"], twister["next"]
    twister["next"] = (at + 1) % WORDS
    joined = (words[at] & _TOP_BIT) | (words[twister["next"]] & ~_TOP_BIT)
    word = words[(at + _FAR) % WORDS] ^ (joined >> 1) ^ (0x9908B0DF if joined & 1 else 0)
    words[at] = word
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return int(word ^ (word >> 18))
