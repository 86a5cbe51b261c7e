"""The jobs of Solo, which store a tally for each chunk of deals and no rows."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from dealkit.batch.job import Chunk, Job, Needs
from dealkit.batch.rows import Rows
from dealkit.batch.settings import Settings, full_settings
from dealkit.batch.store import Store, StoredTally
from dealkit.bots.policies import GAMES_FOR_A_POLICY, batched_bot
from dealkit.files.text import fingerprint
from dealkit.jit.arrays import Integers
from dealkit.many import deal_array
from dealkit.system.threads import Stop, StoppedError
from solo_sim.players import built_in  # noqa: F401 - the digest of a job's code must cover them
from solo_sim.players.seating import GameConditions
from solo_sim.players.styles import Player

LARGEST_CHUNK = 50_000
LARGEST_CHUNK_OF_TEXT = 2_000  # moves and hands are bulky, and wait in memory for their turn
SMALLEST_CHUNKS_IN_THE_LARGEST = 200  # a smaller one takes longer to store and write than to play
SAMPLES_IN_A_CHUNK = 10_000
DEALS_IN_A_CHUNK_OF_BOTS = 100
DEALS_IN_A_CHUNK_OF_BIDDERS = 2_000
SHUFFLES_IN_A_CHUNK = 1_000_000
CHUNKS_AHEAD = 3  # they take about equally long
LARGEST_PILOT = 100_000
LARGEST_PILOT_OF_SLOW_PLAYERS = 2_000
MEMORY = 50_000_000

_CONSECUTIVE = ""


class TallyTask(NamedTuple):
    deals: Sequence[int]
    run: int | None = None  # in the store; None if the tally is not to be stored
    stored: StoredTally | None = None
    runs_of_parts: Sequence[int] = ()  # under `vary`, those of the values alone

    @property
    def needs_work(self) -> bool:
        return self.stored is None


@dataclass(frozen=True, kw_only=True)
class TallyJob(Job[TallyTask, Integers]):
    command: ClassVar[str]

    conditions: GameConditions
    is_picked: bool = False
    with_rows: bool = False
    with_moves: bool = False
    with_hands: bool = False

    @abstractmethod
    def choices(self) -> Settings: ...

    @abstractmethod
    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, Rows | None]:
        """The tally, and the rows if they are wanted."""

    @cached_property
    def settings(self) -> Settings:
        return full_settings(self.choices(), self.is_picked, self.needs.engine)

    def tasks(self, deals: Sequence[int], size: int, store: Store) -> Iterator[TallyTask]:
        run = store.run_id(self.command, self.settings)
        if isinstance(deals, range):
            parts = _parts_of_range(deals, size, store, run)
        else:
            parts = _parts_of_list(deals, self.needs.largest_chunk, store, run)
        for part, stored in parts:
            if stored and self.with_rows:  # the store has no rows, so they are played again
                yield from (TallyTask(part[at : at + size]) for at in range(0, len(part), size))
            else:
                yield TallyTask(part, run, stored)

    def perform(self, task: TallyTask, stop: Stop) -> Chunk[Integers]:
        if task.stored:
            return Chunk(np.array(task.stored.tally, object), None, len(task.deals))
        try:
            tally, rows = self.play(deal_array(task.deals), stop)
        except StoppedError:
            return self.cut_short(task)
        to_store = [StoredTally(task.run, *_key(task.deals), tally.tolist())] if task.run else []
        return Chunk(tally, rows, len(task.deals), to_store=to_store)

    def cut_short(self, task: TallyTask) -> Chunk[Integers]:
        return Chunk(self.empty_tally(), unfinished=len(task.deals))

    def _needs_for(self, players: Sequence[Player], games_in_a_deal: int) -> Needs:
        sizes = [LARGEST_CHUNK, SHUFFLES_IN_A_CHUNK // self.conditions.shuffles]
        if self.with_moves or self.with_hands:
            sizes.append(LARGEST_CHUNK_OF_TEXT)
        for player in players:
            if batched_bot(player.script):
                sizes.append(GAMES_FOR_A_POLICY * games_in_a_deal)
            elif player.script and "card" in player.phases:
                sizes.append(DEALS_IN_A_CHUNK_OF_BOTS)
            elif player.script:
                sizes.append(DEALS_IN_A_CHUNK_OF_BIDDERS)
            if player.is_expert:
                sizes.append(SAMPLES_IN_A_CHUNK // (player.effort or self.conditions.effort))
        are_slow = any(player.is_slow for player in players)
        largest_chunk = max(min(sizes) // games_in_a_deal, 1)
        return Needs(
            largest_chunk=largest_chunk,
            smallest_chunk=_smallest_chunk(players, largest_chunk),
            chunks_ahead=CHUNKS_AHEAD,
            largest_pilot=LARGEST_PILOT_OF_SLOW_PLAYERS if are_slow else LARGEST_PILOT,
            memory=MEMORY,
            files=[file for player in players for file in player.files],
            engine=type(self).__module__,
            has_bots=any(player.script for player in players),
        )


def _smallest_chunk(players: Sequence[Player], largest: int) -> int:
    bots = [player.script for player in players if player.script]
    if not bots:
        return largest // SMALLEST_CHUNKS_IN_THE_LARGEST
    return largest if all(map(batched_bot, bots)) else 1  # any other bot may take any time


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
