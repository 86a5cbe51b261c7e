"""How much memory a run may take, in a container too."""

from collections.abc import Iterator
from pathlib import Path

import psutil

from dealkit.errors import InputError
from dealkit.spelling import spelled
from dealkit.system.control_groups import group_folders
from dealkit.system.notes import note

HEADROOM = 200_000_000  # for compiling, and for the rows on their way out
_TOO_LITTLE_TO_CHECK = 20_000_000
# By the file of the limit, in version 2 of control groups and in version 1.
_KINDS_IN_USE = {
    "memory.max": ("anon", "shmem"),
    "memory.limit_in_bytes": ("total_rss", "total_shmem"),
}


def threads_that_fit(wanted: int, bytes_each: int) -> int:
    free = available_memory()
    fitting = (free - HEADROOM) // bytes_each
    if fitting < 1:
        raise InputError(
            f"this run may need {format_bytes(bytes_each + HEADROOM)} of memory even on one thread,"
            f" and {format_bytes(free)} is available"
        )
    if fitting < wanted:
        note(
            f"Running on {fitting} of {wanted} threads: each may need {format_bytes(bytes_each)}"
            f" of memory, and {format_bytes(free)} is available."
        )
    return min(fitting, wanted)


def require_memory(count: int) -> None:
    """Raises InputError unless so many more bytes are free, before the system kills the run."""
    if count <= _TOO_LITTLE_TO_CHECK:
        return
    free = available_memory()
    if count + HEADROOM > free:
        raise InputError(
            f"out of memory: a search needs {format_bytes(count)} more, and {format_bytes(free)}"
            f" is available. Give a smaller {spelled('budget')} or fewer {spelled('jobs')}"
        )


def available_memory() -> int:
    limits = [psutil.virtual_memory().available, *_left_in_groups(), *_left_by_ulimit()]
    return max(min(limits), 0)


def format_bytes(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def _left_in_groups() -> Iterator[int]:
    for folder in group_folders("memory"):
        for limit, used in _KINDS_IN_USE.items():
            if not (folder / limit).exists():
                continue
            most = (folder / limit).read_text()
            if most != "max\n":
                yield int(most) - _in_use(folder / "memory.stat", used)


def _in_use(statistics: Path, kinds: tuple[str, ...]) -> int:
    """Without the cache of files, which the system gives up when it must."""
    lines = statistics.read_text().splitlines() if statistics.exists() else []
    return sum(int(count) for kind, count in map(str.split, lines) if kind in kinds)


def _left_by_ulimit() -> Iterator[int]:
    process = psutil.Process()
    if not hasattr(process, "rlimit"):
        return
    limit, _ = process.rlimit(psutil.RLIMIT_AS)
    if limit > 0:
        # This limit also counts what is reserved and never touched.
        yield (limit - process.memory_info().vms) * 2 // 3
