"""The jobs of Solo, which store a tally for each chunk of deals and no rows."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from dealkit.batch.job import Chunk, Job, Settings
from dealkit.batch.store import Store, StoredTally
from dealkit.files.text import fingerprint
from dealkit.jit.kernel import Integers
from dealkit.system.threads import Stop, StoppedError
from solo_sim.compiled.dealing import deal_packs
from solo_sim.compiled.game import new_game
from solo_sim.plain.cards import HAND_SIZE, PACK, SEATS
from solo_sim.plain.settlement import format_tariff
from solo_sim.players.names import default_deals
from solo_sim.players.seating import House
from solo_sim.players.simulation import deal_array
from solo_sim.players.styles import Player

LARGEST_CHUNK = 50_000
LARGEST_CHUNK_OF_TEXT = 2_000  # moves and hands are bulky, and wait in memory for their turn
SAMPLES_IN_A_CHUNK = 10_000
DEALS_IN_A_CHUNK_OF_BOTS, DEALS_IN_A_CHUNK_OF_BIDDERS = 100, 2_000
SHUFFLES_IN_A_CHUNK = 1_000_000
MEMORY = 50_000_000

_CONSECUTIVE = ""


class TallyTask(NamedTuple):
    deals: Sequence[int]
    run: int | None = None  # in the store; None if the tally is not to be stored
    stored: StoredTally | None = None

    @property
    def needs_work(self) -> bool:
        return self.stored is None


class TallyJob(Job[int, TallyTask]):
    measures_a_rate = False
    chunks_ahead = 3  # they take about equally long
    house: House
    with_rows: bool
    with_moves: bool
    with_hands: bool

    @property
    @abstractmethod
    def everyone(self) -> Sequence[Player]: ...

    @abstractmethod
    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, pd.DataFrame | None]:
        """The tally, and the rows if they are wanted."""

    @property
    def written_settings(self) -> Settings:
        return {**self.settings, "tariff": format_tariff(self.house.tariff)}

    @property
    def engine(self) -> str:
        return type(self).__module__

    @property
    def files(self) -> list[Path]:
        return [file for player in self.everyone for file in player.files]

    @property
    def uses_seed(self) -> bool:
        return any(player.plays_by_chance for player in self.everyone)

    @property
    def largest_chunk(self) -> int:
        sizes = [LARGEST_CHUNK, SHUFFLES_IN_A_CHUNK // self.house.shuffles]
        sizes += [LARGEST_CHUNK_OF_TEXT] * (self.with_moves or self.with_hands)
        for player in self.everyone:
            if player.script:
                plays_cards = "card" in player.phases
                sizes.append(
                    DEALS_IN_A_CHUNK_OF_BOTS if plays_cards else DEALS_IN_A_CHUNK_OF_BIDDERS
                )
            if player.is_expert:
                sizes.append(max(SAMPLES_IN_A_CHUNK // (player.effort or self.house.effort), 1))
        return min(sizes)

    @property
    def largest_pilot(self) -> int:
        return min(default_deals(self.everyone), 100_000)

    @property
    def memory(self) -> int:
        return MEMORY

    def tasks(self, deals: Sequence[int], size: int, store: Store) -> Iterator[TallyTask]:
        run = store.run_id(self.command, self.settings)
        if isinstance(deals, range):
            parts = _parts_of_range(deals, size, store, run)
        else:
            parts = _parts_of_list(deals, self.largest_chunk, store, run)
        for part, stored in parts:
            if stored and self.with_rows:  # the store has no rows, so they are played again
                yield from (TallyTask(part[at : at + size]) for at in range(0, len(part), size))
            else:
                yield TallyTask(part, run, stored)

    def perform(self, task: TallyTask, stop: Stop) -> Chunk:
        if task.stored:
            return Chunk(np.array(task.stored.tally, object), None, len(task.deals))
        try:
            tally, rows = self.play(deal_array(task.deals), stop)
        except StoppedError:
            return self.cut_short(task)
        to_store = [StoredTally(task.run, *_key(task.deals), tally.tolist())] if task.run else []
        return Chunk(tally, rows, len(task.deals), to_store=to_store)

    def cut_short(self, task: TallyTask) -> Chunk:
        return Chunk(self.empty_tally, unfinished=len(task.deals))


Parts = Iterator[tuple[Sequence[int], StoredTally | None]]


def _parts_of_range(deals: range, size: int, store: Store, run: int) -> Parts:
    """Stored chunks, and new ones between them that end at round numbers.

    No new one crosses the edge of an old one, so the longest of them add up to every deal stored.
    """
    first = deals.start
    while first < deals.stop:
        if stored := store.longest_tally(run, _CONSECUTIVE, first, deals[-1]):
            end = stored.last + 1
        else:
            edge = store.next_edge(run, first, LARGEST_CHUNK) or deals.stop
            end = min(first + size - (first - 1) % size, edge, deals.stop)
        yield range(first, end), stored
        first = end


def _parts_of_list(deals: Sequence[int], size: int, store: Store, run: int) -> Parts:
    for start in range(0, len(deals), size):
        part = deals[start : start + size]
        yield part, store.longest_tally(run, *_key(part))


def _key(deals: Sequence[int]) -> tuple[str, int, int]:
    list_ = _CONSECUTIVE if isinstance(deals, range) else fingerprint(repr(list(deals)).encode())
    return list_, deals[0], deals[-1]


HAND_COLUMNS = [f"hand_{seat}" for seat in SEATS]

_NAMES = np.array([f"{card} " for card in PACK], "U3")


def hand_columns(deals: Integers, house: House) -> dict[str, list[str]]:
    """Each seat's cards as dealt, as `solo show` writes them."""
    packs = np.empty((len(deals), len(PACK)), np.int8)
    deal_packs(new_game(), house.terms, deals, packs)
    hands = _NAMES[packs].view(f"U{3 * HAND_SIZE}").astype(f"U{3 * HAND_SIZE - 1}")
    return dict(zip(HAND_COLUMNS, hands.T.tolist(), strict=True))
