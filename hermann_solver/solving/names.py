"""A solver as a user names it: built in, or `best-first:FILE.toml` with weights of their own."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dealkit.arguments import as_text, whole
from dealkit.errors import InputError
from hermann_solver.evaluation.weights import DEFAULT_WEIGHTS, read_weights

SOLVERS = ("portfolio", "narrow", "best-first", "dfs", "unpruned")
LARGEST_BUDGET = 10**12
MOST_KEPT_POSITIONS = 2 * 10**9  # they are numbered in 32 bits


class Solver(NamedTuple):
    kind: str = "portfolio"
    weights_file: Path | None = None
    weights: Mapping[str, int] = DEFAULT_WEIGHTS

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.weights_file}" if self.weights_file else self.kind

    @property
    def keeps_positions(self) -> bool:
        return self.kind in ("best-first", "unpruned")


def checked_budget(budget: float | None) -> int | None:
    return None if budget is None else whole(budget, LARGEST_BUDGET)


def parse_solver(text: str) -> Solver:
    kind, colon, file = as_text(text, SOLVERS[0]).partition(":")
    kind = kind.strip().lower()
    if kind not in SOLVERS:
        raise InputError(f"unknown solver {kind!r}: the solvers are {', '.join(SOLVERS)}")
    if not colon:
        return Solver(kind)
    if kind != "best-first":
        raise InputError(f"{kind} takes no weights file: use best-first:{file}")
    return Solver(kind, Path(file), read_weights(Path(file)))
