"""Learning to bid, in rounds: try the moves on fresh deals, then take the best so far."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from dealkit.system.memory import threads_that_fit
from dealkit.system.threads import map_chunks
from solo_sim.book.file import Book
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import pack_rules
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import Tariff
from solo_sim.players.policies import pack_policies
from solo_sim.players.styles import Player
from solo_sim.training.books.contents import list_contents
from solo_sim.training.books.evidence import Evidence, Prior
from solo_sim.training.books.playouts import Setup, try_deals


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


def check_memory() -> None:
    """Raises InputError unless there is room for the evidence on every entry of a book."""
    threads_that_fit(1, _MEMORY)


class Learner:
    """Learns a book that starts from a player's bids, and suits that player's card play.

    It bids against three of itself or, `as_response`, against three of the unchanged player.
    """

    def __init__(
        self, rules: Rules, tariff: Tariff, player: Player, as_response: bool = False
    ) -> None:
        self.rules, self.tariff, self.deals = rules, tariff, 0
        self.method = FROM_A_BOOK if player.book else FROM_HEURISTICS
        priced = player.book and player.book._replace(tariff=tariff)  # a Tou depends on it
        policies = pack_policies([player._replace(book=priced)] * len(SEATS))
        contents = list_contents(policies, rules)
        book = contents.baseline.copy()
        if not as_response:
            policies.styles["book"] = 0
            policies = policies._replace(books=book.reshape(1, -1))
        open_slots = contents.legal_slots.copy()
        self._setup = Setup(policies, pack_rules(rules), payments(tariff), book, open_slots)
        self._evidence = Evidence(contents)

    def study(
        self, deals: range, jobs: int, report: Callable[[int], object] = lambda _: None
    ) -> None:
        """Learn from these deals. `report` is called with the size of each finished chunk."""
        setup = self._setup
        for part in _rounds(deals, self.method.first_round):
            self._evidence.fade(SHARE_KEPT)
            chunks = map_chunks(lambda some, _: try_deals(setup, some), part, LARGEST_CHUNK, jobs)
            with closing(chunks):
                for count, playouts in chunks:
                    self._evidence.add(playouts)
                    self.deals += count
                    report(count)
            self._evidence.decide(self.method.prior, setup.book, setup.open_slots)

    def book(self) -> Book:
        """By all the deals so far, even if `study` was interrupted."""
        slots, open_slots = self._setup.book.copy(), self._setup.open_slots.copy()
        self._evidence.decide(self.method.prior, slots, open_slots)
        return Book(self.rules, self.tariff, self.deals, slots.tobytes())


def _rounds(deals: range, first_round: int) -> Iterator[range]:
    done = 0
    while done < len(deals):
        size = max(first_round, int(GROWTH * done))
        size = size if done + size * 3 // 2 < len(deals) else len(deals) - done
        yield deals[done : done + size]
        done += size
