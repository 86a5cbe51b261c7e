"""What the trials say of each slot, and which slot that makes the best."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.kernel import Integers, Records, inline, kernel
from solo_sim.book.entries import ENTRIES, SLOTS
from solo_sim.training.contents import Contents

Sums = NDArray[np.float32]
PAY, TRIALS = range(2)

# A slot is tried no more while it trails by this many standard errors.
_HOPELESS = 2.0
_FEWEST_TRIALS = 6


class Caution(NamedTuple):
    kinship: float  # the most trials that an entry's family counts for
    loyalty: float  # the head start of the old habit, in typical payments over all its trials


class Evidence:
    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.sums: Sums = np.zeros((ENTRIES, SLOTS, 2), np.float32)
        self._squares, self._trials = 0.0, 0
        entries = np.flatnonzero(contents.legal_slots)
        self._by_family = entries[np.argsort(contents.family[entries], kind="stable")]
        families = contents.family[self._by_family]
        self._family_ends = np.flatnonzero(np.diff(families, append=-1)) + 1

    def add(self, trials: Records) -> None:
        self._squares = _add(self.sums, trials, self._squares)
        self._trials += len(trials)

    def fade(self, share_kept: float) -> None:
        _scale(self.sums, self._by_family, share_kept)

    def decide(self, caution: Caution, book: Integers, open_slots: Integers) -> None:
        """Write the best slot of each entry, and the slots that may yet prove better."""
        verdicts = _Verdicts(book, open_slots, np.zeros((SLOTS, 2)), np.zeros((SLOTS, 2)))
        typical_pay = sqrt(self._squares / self._trials)
        families = self._by_family, self._family_ends
        _decide(self.sums, self.contents, *families, caution, typical_pay, verdicts)


class _Verdicts(NamedTuple):
    book: Integers
    open_slots: Integers
    family: NDArray[np.float64]  # the sums of one family
    blended: NDArray[np.float64]  # those of one entry, with its share of the family's


@kernel
def _add(sums: Sums, trials: Records, squares: float) -> float:
    for trial in trials:
        sums[trial["entry"], trial["slot"], PAY] += trial["pay"]
        sums[trial["entry"], trial["slot"], TRIALS] += 1
        squares += float(trial["pay"]) ** 2
    return squares


@kernel
def _scale(sums: Sums, entries: Integers, factor: float) -> None:
    for entry in entries:
        for slot in range(SLOTS):
            sums[entry, slot, PAY] *= factor
            sums[entry, slot, TRIALS] *= factor


@kernel
def _decide(
    sums: Sums,
    contents: Contents,
    by_family: Integers,
    family_ends: Integers,
    caution: Caution,
    typical_pay: float,
    verdicts: _Verdicts,
) -> None:
    family, blended, begin = verdicts.family, verdicts.blended, 0
    for end in family_ends:
        family[:] = 0
        for entry in by_family[begin:end]:
            for slot in range(SLOTS):
                family[slot, PAY] += sums[entry, slot, PAY]
                family[slot, TRIALS] += sums[entry, slot, TRIALS]
        for entry in by_family[begin:end]:
            for slot in range(SLOTS):
                others = family[slot, TRIALS] - sums[entry, slot, TRIALS]
                share = caution.kinship / (caution.kinship + others) if others > 0 else 0.0
                for part in (PAY, TRIALS):
                    own = sums[entry, slot, part]
                    blended[slot, part] = own + share * (family[slot, part] - own)
            legal, habit = contents.legal_slots[entry], contents.habit[entry]
            best = _best_slot(blended, legal, habit, caution.loyalty * typical_pay)
            verdicts.book[entry] = best
            verdicts.open_slots[entry] = legal & _contenders(blended, best, typical_pay)
        begin = end


@inline
def _best_slot(sums: NDArray[np.float64], legal: int, habit: int, head_start: float) -> int:
    if not sums[habit, TRIALS]:
        return habit
    best, most = habit, -inf
    for slot in range(SLOTS):
        if (legal >> slot) & 1 and sums[slot, TRIALS]:
            trials = min(sums[slot, TRIALS], sums[habit, TRIALS])
            handicap = head_start / trials if slot != habit else 0.0
            worth = sums[slot, PAY] / sums[slot, TRIALS] - handicap
            if worth > most:
                best, most = slot, worth
    return best


@inline
def _contenders(sums: NDArray[np.float64], best: int, typical_pay: float) -> int:
    slots = 0
    for slot in range(SLOTS):
        if min(sums[slot, TRIALS], sums[best, TRIALS]) >= _FEWEST_TRIALS:
            lead = sums[best, PAY] / sums[best, TRIALS] - sums[slot, PAY] / sums[slot, TRIALS]
            error = typical_pay * sqrt(1 / sums[slot, TRIALS] + 1 / sums[best, TRIALS])
            if lead > _HOPELESS * error:
                continue
        slots |= 1 << slot
    return slots
