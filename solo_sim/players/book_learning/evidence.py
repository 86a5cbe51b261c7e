"""What the playouts say of each slot, and which slot that makes the best."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, inline, kernel
from solo_sim.book.entries import ENTRIES, SLOTS
from solo_sim.players.book_learning.contents import MERITS, OCCASIONS, Contents

Sums = NDArray[np.float32]
Payments = NDArray[np.float64]  # by cell and seat
PAY, PLAYOUTS = range(2)

# A slot is tried no more while it trails by this many standard errors.
_HOPELESS = 2.0
_FEWEST_PLAYOUTS = 6

# A *switch* is from an entry's baseline slot to another. Switches are of one kind if they agree in
# the occasion, the two slots, and the hand's merit for each.
_KINDS_OF_SWITCH = OCCASIONS * (SLOTS * MERITS) ** 2


class Prior(NamedTuple):
    """What is assumed of an entry until it has many playouts of its own."""

    family_playouts: float  # the most playouts that the rest of its family counts for
    baseline_bonus: float  # added to the total pay of its baseline slot, in typical payments
    switch_playouts: float = 0.0  # the most that all the switches of a kind count for


class Evidence:
    """The total pay and the number of playouts of every slot of every entry."""

    def __init__(self, contents: Contents, payments: Integers | Payments) -> None:
        self.contents = contents
        self._payments = payments.astype(np.float64)
        self.sums: Sums = np.zeros((ENTRIES, SLOTS, 2), np.float32)
        self._squares = 0.0
        self._playouts = 0
        entries = np.flatnonzero(contents.legal_slots)
        self._by_family = entries[np.argsort(contents.family[entries], kind="stable")]
        families = contents.family[self._by_family]
        self._family_ends = np.flatnonzero(np.diff(families, append=-1)) + 1

    def add(self, playouts: Records) -> None:
        self._squares = _add(self.sums, self._payments, playouts, self._squares)
        self._playouts += len(playouts)

    def fade(self, share_kept: float) -> None:
        _scale(self.sums, self._by_family, share_kept)

    def decide(self, prior: Prior, book: Integers, open_slots: Integers) -> None:
        """Write the best slot of each entry, and the slots that may yet prove better."""
        switches = np.zeros((_KINDS_OF_SWITCH, 2))
        if prior.switch_playouts:
            _add_up_switches(self.sums, self.contents, self._by_family, switches)
        decisions = _Decisions(
            book=book,
            open_slots=open_slots,
            switches=switches,
            expected=np.zeros((SLOTS, 2)),
            family=np.zeros((SLOTS, 2)),
            blended=np.zeros((SLOTS, 2)),
        )
        typical_pay = sqrt(self._squares / self._playouts)
        families = self._by_family, self._family_ends
        _decide(self.sums, self.contents, *families, prior, typical_pay, decisions)


class _Decisions(NamedTuple):
    book: Integers
    open_slots: Integers
    switches: NDArray[np.float64]  # by kind, the total gain and the playouts
    expected: NDArray[np.float64]  # by slot, the mean gain of such a switch, and what it counts for
    family: NDArray[np.float64]  # the sums of one family
    blended: NDArray[np.float64]  # those of one entry, with its share of the family's


@kernel
def _add(sums: Sums, payments: Payments, playouts: Records, squares: float) -> float:
    for playout in playouts:
        pay = payments[playout["cell"], playout["seat"]]
        sums[playout["entry"], playout["slot"], PAY] += pay
        sums[playout["entry"], playout["slot"], PLAYOUTS] += 1
        squares += pay**2
    return squares


@kernel
def _scale(sums: Sums, entries: Integers, factor: float) -> None:
    for entry in entries:
        for slot in range(SLOTS):
            sums[entry, slot, PAY] *= factor
            sums[entry, slot, PLAYOUTS] *= factor


@kernel
def _add_up_switches(
    sums: Sums, contents: Contents, entries: Integers, switches: NDArray[np.float64]
) -> None:
    for entry in entries:
        stay = sums[entry, contents.baseline[entry]]
        for slot in range(SLOTS):
            switch = sums[entry, slot]
            playouts = min(stay[PLAYOUTS], switch[PLAYOUTS])
            if playouts:
                kind = _kind_of_switch(contents, entry, slot)
                gain = switch[PAY] / switch[PLAYOUTS] - stay[PAY] / stay[PLAYOUTS]
                switches[kind, PAY] += playouts * gain
                switches[kind, PLAYOUTS] += playouts


@inline
def _kind_of_switch(contents: Contents, entry: int, slot: int) -> int:
    kind = np.int64(contents.occasion[entry])
    for end in np.int64(contents.baseline[entry]), np.int64(slot):
        kind = (kind * SLOTS + end) * MERITS + contents.merits[entry, end]
    return int(kind)


@kernel
def _decide(
    sums: Sums,
    contents: Contents,
    by_family: Integers,
    family_ends: Integers,
    prior: Prior,
    typical_pay: float,
    decisions: _Decisions,
) -> None:
    family, blended, begin = decisions.family, decisions.blended, 0
    for end in family_ends:
        family[:] = 0
        for entry in by_family[begin:end]:
            for slot in range(SLOTS):
                family[slot, PAY] += sums[entry, slot, PAY]
                family[slot, PLAYOUTS] += sums[entry, slot, PLAYOUTS]
        for entry in by_family[begin:end]:
            for slot in range(SLOTS):
                others = family[slot, PLAYOUTS] - sums[entry, slot, PLAYOUTS]
                share = (
                    prior.family_playouts / (prior.family_playouts + others) if others > 0 else 0.0
                )
                for part in (PAY, PLAYOUTS):
                    own = sums[entry, slot, part]
                    blended[slot, part] = own + share * (family[slot, part] - own)
            if prior.switch_playouts:
                _blend_in_switches(contents, entry, prior.switch_playouts, decisions)
            legal, baseline = contents.legal_slots[entry], contents.baseline[entry]
            best = _best_slot(blended, legal, baseline, prior.baseline_bonus * typical_pay)
            decisions.book[entry] = best
            decisions.open_slots[entry] = legal & _contenders(blended, best, typical_pay)
        begin = end


@inline
def _blend_in_switches(contents: Contents, entry: int, most: float, decisions: _Decisions) -> None:
    """Add made-up playouts to each slot, which differ from the baseline's as such switches do."""
    blended, expected = decisions.blended, decisions.expected
    pay = playouts = 0.0
    for slot in range(SLOTS):
        kind = decisions.switches[_kind_of_switch(contents, entry, slot)]
        expected[slot, PAY] = kind[PAY] / kind[PLAYOUTS] if kind[PLAYOUTS] else 0.0
        expected[slot, PLAYOUTS] = most * kind[PLAYOUTS] / (most + kind[PLAYOUTS])
        pay += blended[slot, PAY] - blended[slot, PLAYOUTS] * expected[slot, PAY]
        playouts += blended[slot, PLAYOUTS]
    baseline_pay = pay / playouts if playouts else 0.0
    for slot in range(SLOTS):
        blended[slot, PAY] += expected[slot, PLAYOUTS] * (baseline_pay + expected[slot, PAY])
        blended[slot, PLAYOUTS] += expected[slot, PLAYOUTS]


@inline
def _best_slot(sums: NDArray[np.float64], legal: int, baseline: int, bonus: float) -> int:
    """The legal slot with the best mean pay, once the baseline has had its bonus."""
    if not sums[baseline, PLAYOUTS]:
        return baseline
    best, most = baseline, -inf
    for slot in range(SLOTS):
        if (legal >> slot) & 1 and sums[slot, PLAYOUTS]:
            playouts = min(sums[slot, PLAYOUTS], sums[baseline, PLAYOUTS])
            handicap = bonus / playouts if slot != baseline else 0.0
            value = sums[slot, PAY] / sums[slot, PLAYOUTS] - handicap
            if value > most:
                best, most = slot, value
    return best


@inline
def _contenders(sums: NDArray[np.float64], best: int, typical_pay: float) -> int:
    """A bit for each slot that is not yet shown to be worse than the best."""
    slots = 0
    for slot in range(SLOTS):
        if min(sums[slot, PLAYOUTS], sums[best, PLAYOUTS]) >= _FEWEST_PLAYOUTS:
            lead = sums[best, PAY] / sums[best, PLAYOUTS] - sums[slot, PAY] / sums[slot, PLAYOUTS]
            error = typical_pay * sqrt(1 / sums[slot, PLAYOUTS] + 1 / sums[best, PLAYOUTS])
            if lead > _HOPELESS * error:
                continue
        slots |= 1 << slot
    return slots
