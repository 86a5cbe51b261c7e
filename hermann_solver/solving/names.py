"""A solver as a user names it: built in, or with weights of their own, as in NAME:FILE.toml."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dealkit.arguments import as_text, whole
from dealkit.errors import InputError
from dealkit.files.named_numbers import WithNumbers, with_numbers
from dealkit.files.text import Overrides
from dealkit.prose import listed
from hermann_solver.evaluation.weights import DEFAULT_WEIGHTS, read_weights
from hermann_solver.solving.guide import DEFAULT_GUIDE, read_guide

SOLVERS = ("portfolio", "narrow", "best-first", "dfs", "unpruned")
LARGEST_BUDGET = 10**12
MOST_KEPT_POSITIONS = 2 * 10**9  # they are numbered in 32 bits

_READERS = {"portfolio": read_guide, "narrow": read_guide, "best-first": read_weights}


class Solver(NamedTuple):
    kind: str = "portfolio"
    source: Overrides | None = None
    own_weights: Mapping[str, int] | None = None  # from that source, with every key

    @property
    def name(self) -> str:
        if isinstance(self.source, WithNumbers):
            return str(self.source)
        return f"{self.kind}:{self.source}" if self.source else self.kind

    @property
    def files(self) -> list[Path]:
        return [self.source] if isinstance(self.source, Path) else []

    @property
    def searches_narrowly(self) -> bool:
        return self.kind in ("portfolio", "narrow")

    @property
    def weights(self) -> Mapping[str, int]:
        """Of a best-first search."""
        return self.own_weights or DEFAULT_WEIGHTS

    @property
    def guide(self) -> Mapping[str, int]:
        """Of its narrow searches."""
        return self.own_weights if self.own_weights and self.searches_narrowly else DEFAULT_GUIDE

    @property
    def keeps_positions(self) -> bool:
        return self.kind in ("best-first", "unpruned")


def checked_budget(budget: float | None) -> int | None:
    return None if budget is None else whole(budget, LARGEST_BUDGET)


def parse_solver(given: object) -> Solver:
    named = with_numbers(given)
    if isinstance(named, WithNumbers):
        return _with_own_weights(_checked_kind(named.name), named)
    kind, colon, file = as_text(named, SOLVERS[0]).partition(":")
    kind = _checked_kind(kind)
    return _with_own_weights(kind, Path(file)) if colon else Solver(kind)


def _checked_kind(text: str) -> str:
    kind = text.strip().lower()
    if kind not in SOLVERS:
        raise InputError(f"unknown solver {kind!r}: the solvers are {', '.join(SOLVERS)}")
    return kind


def _with_own_weights(kind: str, source: Overrides) -> Solver:
    if kind not in _READERS:
        refused = "weights file" if isinstance(source, Path) else "numbers"
        raise InputError(f"{kind} takes no {refused}: use {listed(list(_READERS), 'or')}")
    return Solver(kind, source, _READERS[kind](source))
