"""Keeping training examples, and handing them out in batches."""

from typing import Any, NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records


class Examples(NamedTuple):
    """One kind of training example."""

    dtype: np.dtype[np.void]  # of a record, or of a fixed number of records
    in_a_batch: int
    in_memory: int


class ReplayMemory:
    """The latest examples of one kind."""

    def __init__(self, kind: Examples) -> None:
        self._kind = kind
        self.added = 0
        self._used = 0
        self._rows = np.zeros(kind.in_memory, (np.void, kind.dtype.itemsize))  # bytes copy fastest

    def add(self, examples: Records) -> None:
        places = np.arange(self.added, self.added + len(examples)) % len(self._rows)
        self._rows[places] = np.frombuffer(examples.data, self._rows.dtype)
        self.added += len(examples)

    @property
    def unused_batches(self) -> int:
        return (self.added - self._used) // self._kind.in_a_batch

    def next_batch(self) -> dict[str, Any]:
        self._used += self._kind.in_a_batch
        return self._batch(np.arange(self._used - self._kind.in_a_batch, self._used))

    def draw(self, rng: np.random.Generator) -> dict[str, Any]:
        size = self._kind.in_a_batch
        return self._batch(rng.integers(min(self.added, len(self._rows)), size=size))

    def _batch(self, numbers: Integers) -> dict[str, Any]:
        places = numbers % len(self._rows)
        batch = np.frombuffer(self._rows[places].data, self._kind.dtype)
        return {name: np.ascontiguousarray(batch[name]) for name in batch.dtype.names or ()}
