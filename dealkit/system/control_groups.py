"""Linux's control groups, by which a container limits memory and processor time."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

_ROOT = Path("/")


def group_folders(controller: str) -> Iterator[Path]:
    """Of each group that holds this process, in either version of the interface."""
    groups = _ROOT / "proc/self/cgroup"
    if not groups.exists():
        return
    for line in groups.read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        top = _ROOT / "sys/fs/cgroup"
        if controllers:  # version 1
            top /= controller
        group = Path(name.lstrip("/"))
        yield from (top / part for part in (group, *group.parents))


def cores_by_quota() -> Iterator[int]:
    for folder in group_folders("cpu"):
        for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
            if (folder / names[0]).exists():
                quota, period = " ".join((folder / name).read_text() for name in names).split()
                if quota.isdecimal():  # else it is max or -1
                    yield ceil(int(quota) / int(period))
