"""SplitMix64 in kernels: the numbered shuffle, hashing and players' random choices."""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import inline, kernel

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PLAYERS_SALT = np.uint64(0xD1B54A32D192ED03)


@inline
def mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def two_hashes(word: int, place: int) -> tuple[np.uint64, np.uint64]:
    """Independent ones, of a word at this place of a position. Their sums make its key."""
    salt = np.uint64(place + 1) * GOLDEN
    return mix(np.uint64(word) + salt), mix(np.uint64(word) ^ (salt * GOLDEN))


@inline
def draw_below(state: np.uint64, count: int) -> int:
    """The number from 0 to `count` - 1 that a state of the generator gives."""
    return (int(np.int64(mix(state) >> np.uint64(32))) * count) >> 32


@inline
def draw_bit(state: np.uint64, bits: int) -> int:
    """The place of one of the set bits, each as likely as the others."""
    for _ in range(draw_below(state, bit_count(bits))):
        bits &= bits - 1
    return lowest_bit(bits)


@inline
def players_stream(deal: int, seed: int) -> np.uint64:
    """The first state of the players' generator, which is unrelated to the shuffle's."""
    return mix(mix(np.uint64(deal) ^ _PLAYERS_SALT) + np.uint64(seed))


@kernel
def shuffle(pack: Integers, seed: int) -> None:
    state = np.uint64(seed)
    for i in range(len(pack) - 1, 0, -1):
        state += GOLDEN
        j = draw_below(state, i + 1)
        pack[i], pack[j] = pack[j], pack[i]
