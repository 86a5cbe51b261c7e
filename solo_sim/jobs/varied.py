"""The job of `simulate` when a rule or a price varies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dealkit.batch.job import Chunk, Needs
from dealkit.batch.rows import Rows, interleaved_rows
from dealkit.batch.settings import Settings
from dealkit.batch.store import Store, StoredTally
from dealkit.batch.varied import VariedTally, merged_settings
from dealkit.jit.arrays import Integers
from dealkit.system.threads import Stop
from solo_sim.jobs.change_tally import CHANGE_SIZE, VARIED, change_tally, parts_of
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.jobs.tallies import LARGEST_CHUNK, TallyJob, TallyTask


@dataclass(frozen=True, kw_only=True)
class VariedJob(TallyJob):
    """The tally is that of each job, and then each later one's `change_tally`.

    Each job's part is also stored as that job would store it. The other way round there is nothing
    to reuse, since a tally alone does not say which deal had which game.
    """

    command = VARIED

    jobs: Sequence[SimulateJob]

    @classmethod
    def of(cls, jobs: Sequence[SimulateJob]) -> "VariedJob":
        first = jobs[0]
        return cls(
            jobs=jobs,
            conditions=first.conditions,
            is_picked=first.is_picked,
            with_rows=first.with_rows,
        )

    @cached_property
    def needs(self) -> Needs:
        largest_chunk = min(job.needs.largest_chunk for job in self.jobs)
        return self.jobs[0].needs._replace(largest_chunk=largest_chunk, engine=__name__)

    def choices(self) -> Settings:
        return merged_settings([job.choices() for job in self.jobs])

    def empty_tally(self) -> Integers:
        changes = np.zeros(CHANGE_SIZE * (len(self.jobs) - 1), object)
        return np.concatenate([*(job.empty_tally() for job in self.jobs), changes])

    def parts(self, tally: Integers) -> VariedTally:
        return parts_of(tally, len(self.jobs))

    def tasks(self, deals: Sequence[int], size: int, store: Store) -> Iterator[TallyTask]:
        runs = [store.run_id(job.command, job.settings) for job in self.jobs]
        for task in super().tasks(deals, size, store):
            if task.run and task.needs_work:
                for part in _within_edges(task.deals, store, runs):
                    yield task._replace(deals=part, runs_of_parts=runs)
            else:
                yield task

    def perform(self, task: TallyTask, stop: Stop) -> Chunk[Integers]:
        chunk = super().perform(task, stop)
        to_store = list(chunk.to_store)
        for whole in chunk.to_store:
            assert isinstance(whole, StoredTally)
            for run, tally in zip(task.runs_of_parts, self.parts(chunk.tally).runs, strict=True):
                to_store.append(whole._replace(run=run, tally=tally.tolist()))
        return chunk._replace(to_store=to_store)

    def play(self, deals: Integers, stop: Stop) -> tuple[Integers, Rows | None]:
        played = [(job, job.games(deals, stop)) for job in self.jobs]
        tallies, rows = zip(*(job.sum_up(deals, games, stop) for job, games in played), strict=True)
        first, *later = [(games["cell"], job.conditions.tariff) for job, games in played]
        tally = np.concatenate([*tallies, *(change_tally(*each, *first) for each in later)])
        return tally, interleaved_rows(rows) if self.with_rows else None


def _within_edges(
    deals: Sequence[int], store: Store, runs: Sequence[int]
) -> Iterator[Sequence[int]]:
    """No new chunk of a run may cross the edge of an old one."""
    if not isinstance(deals, range):
        yield deals
        return
    first = deals.start
    while first < deals.stop:
        edges = [store.next_edge(run, first, LARGEST_CHUNK) or deals.stop for run in runs]
        end = min(*edges, deals.stop)
        yield range(first, end)
        first = end
