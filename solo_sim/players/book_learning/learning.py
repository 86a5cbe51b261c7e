"""Learning to bid, in rounds: try the moves on fresh deals, then take the best so far."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from dealkit.system.memory import threads_that_fit
from dealkit.system.threads import map_chunks
from solo_sim.book.file import Book
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import pack_rules
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import Tariff
from solo_sim.players.book_learning.contents import list_contents
from solo_sim.players.book_learning.evidence import Evidence, Payments, Prior
from solo_sim.players.book_learning.playouts import Setup, try_deals
from solo_sim.players.policies import pack_policies
from solo_sim.players.styles import Player


class Method(NamedTuple):
    prior: Prior
    first_round: int


FROM_HEURISTICS = Method(Prior(family_playouts=3000.0, baseline_bonus=1.0), 250_000)
# A book's bids are nearly right, so far fewer playouts show which of them are not.
FROM_A_BOOK = Method(
    Prior(family_playouts=1000.0, baseline_bonus=8.0, switch_playouts=200.0), 20_000
)
GROWTH = 0.3
# Old playouts fade, since they were against older books, and so a hopeless move gets another try.
SHARE_KEPT = 0.875
LARGEST_CHUNK = 5_000
_MEMORY = 400_000_000
_MEMORY_OF_A_CONTROL = 250_000_000


def check_memory(to_adapt: bool = False) -> None:
    """Raises InputError unless there is room for the evidence on every entry of a book."""
    threads_that_fit(1, _MEMORY + _MEMORY_OF_A_CONTROL if to_adapt else _MEMORY)


class Learner:
    """Learns a book that starts from a player's bids, and suits that player's card play.

    It bids against three of itself or, `as_response`, against three of the unchanged player.
    """

    def __init__(
        self, rules: Rules, tariff: Tariff, player: Player, as_response: bool = False
    ) -> None:
        self.rules = rules
        self.tariff = tariff
        self.deals = 0
        self.method = FROM_A_BOOK if player.book else FROM_HEURISTICS
        if player.book:  # a Tou depends on the prices
            player = player._replace(book=player.book._replace(tariff=tariff))
        policies = pack_policies([player] * len(SEATS))
        contents = list_contents(policies, rules)
        book = contents.baseline.copy()
        if not as_response:
            policies.styles["book"] = 0
            policies = policies._replace(books=book.reshape(1, -1))
        open_slots = contents.legal_slots.copy()
        self._setup = Setup(policies, pack_rules(rules), book, open_slots)
        self._evidence = Evidence(contents, payments(tariff))

    def study(
        self, deals: range, jobs: int, report: Callable[[int], object] = lambda _: None
    ) -> None:
        """Learn from these deals. `report` is called with the size of each finished chunk."""
        setup = self._setup
        for part in _rounds(deals, self.method.first_round):
            self._fade()
            chunks = map_chunks(lambda some, _: try_deals(setup, some), part, LARGEST_CHUNK, jobs)
            with closing(chunks):
                for count, playouts in chunks:
                    self._add(playouts)
                    self.deals += count
                    report(count)
            self._decide(setup.book, setup.open_slots)

    def book(self) -> Book:
        """By all the deals so far, even if `study` was interrupted."""
        slots = self._setup.book.copy()
        self._decide(slots, self._setup.open_slots.copy())
        return Book(self.rules, self.tariff, self.deals, slots.tobytes())

    def _fade(self) -> None:
        self._evidence.fade(SHARE_KEPT)

    def _add(self, playouts: Records) -> None:
        self._evidence.add(playouts)

    def _decide(self, slots: Integers, open_slots: Integers) -> None:
        self._evidence.decide(self.method.prior, slots, open_slots)


class Adapter(Learner):
    """Changes a player's book only where a change of tariff is the reason.

    Further learning would change some moves at any prices, by chance or to mend the book. So as a
    control, the same playouts are also priced as if the tariff had changed the opposite way. A
    move that is best both ways owes nothing to the prices, and there the book keeps its own.
    """

    def __init__(self, rules: Rules, tariff: Tariff, player: Player) -> None:
        assert player.book
        super().__init__(rules, tariff, player)
        opposite = _opposite_change(payments(player.book.tariff), payments(tariff))
        self._control = Evidence(self._evidence.contents, opposite)

    def _fade(self) -> None:
        super()._fade()
        self._control.fade(SHARE_KEPT)

    def _add(self, playouts: Records) -> None:
        super()._add(playouts)
        self._control.add(playouts)

    def _decide(self, slots: Integers, open_slots: Integers) -> None:
        super()._decide(slots, open_slots)
        control_slots = slots.copy()
        self._control.decide(self.method.prior, control_slots, open_slots.copy())
        np.copyto(slots, self._control.contents.baseline, where=slots == control_slots)
        # The playouts must include the book's own move, however badly it has done.
        open_slots |= (1 << slots) & self._control.contents.legal_slots


def _opposite_change(old: Integers, new: Integers) -> Payments:
    """The payments that lie as far from the old ones as the new do, but on the other side.

    The old are first brought to the size of the new, since only the proportions matter.
    """
    resized: Payments = old * np.abs(new).sum() / max(np.abs(old).sum(), 1)
    return resized - (new - resized)


def _rounds(deals: range, first_round: int) -> Iterator[range]:
    done = 0
    while done < len(deals):
        size = max(first_round, int(GROWTH * done))
        if done + size * 3 // 2 >= len(deals):  # too few would be left for another round
            size = len(deals) - done
        yield deals[done : done + size]
        done += size
