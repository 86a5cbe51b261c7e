"""Where compiled kernels and adapted books are kept from one run to the next.

A kernel's file is code that gets run, so no folder is used that another user could write to.
"""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from dealkit.system.notes import note

_NAME = "hermann-solo"
_REMEDY = "Set NUMBA_CACHE_DIR to a folder with free space that only you can write to."


class CacheFolders(NamedTuple):
    readable: list[Path]  # a cache that was filled and then made read-only still serves
    writable: Path | None


@cache
def cache_folders() -> CacheFolders:
    readable = []
    for place in _places():
        with suppress(OSError):
            place.mkdir(mode=0o700, parents=True, exist_ok=True)
            if _is_private(place):
                folder = place.resolve()
                readable.append(folder)
                with tempfile.TemporaryFile(dir=folder) as trial:
                    trial.write(bytes(4096))  # a full disk still takes an empty file
                return CacheFolders(readable, folder)
    return CacheFolders(readable, None)


def note_slow_work(work: str, occasions: str) -> None:
    """Announce work whose result belongs in the cache."""
    if cache_folders().writable:
        note(f"{work}. This happens once {occasions}.")
    else:
        note(f"{work}. This happens on every run, as nothing can be kept. {_REMEDY}")


@cache
def note_not_kept() -> None:
    note(f"The cache could not be written, so the next run will do this again. {_REMEDY}")


def _places() -> Iterator[Path]:
    """The best first."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, _NAME)
    # Without a home folder, platformdirs raises or leaves `~` in the path, by its release.
    with suppress(RuntimeError, KeyError):
        usual = user_cache_path(_NAME)
        if usual.is_absolute():
            yield usual
    with suppress(FileNotFoundError):
        name = _NAME if sys.platform == "win32" else f"{_NAME}-{os.geteuid()}"
        yield Path(tempfile.gettempdir(), name)


def _is_private(place: Path) -> bool:
    """Whether only this user and root can write to the folder, or put another in its place."""
    if sys.platform == "win32":  # it has no such modes, and its usual places are the user's own
        return True
    folder = place.resolve()
    own = folder.stat()
    above = [parent.stat() for parent in folder.parents]
    if any(status.st_uid not in (0, os.geteuid()) for status in (place.lstat(), own, *above)):
        return False
    # In a sticky folder, such as /tmp, nobody can move what is another's.
    unguarded = [status for status in above if not status.st_mode & stat.S_ISVTX]
    return not any(_others_can_write(status) for status in (own, *unguarded))


def _others_can_write(status: os.stat_result) -> bool:
    if status.st_mode & stat.S_IWOTH:
        return True
    return bool(status.st_mode & stat.S_IWGRP) and not _is_own_group(status.st_gid)


def _is_own_group(number: int) -> bool:
    """Many systems give each user a group of the same name, and let it write to new folders."""
    import grp  # late, since Windows has neither
    import pwd

    try:
        group = grp.getgrgid(number)
        user = pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return False
    return group.gr_name == user and set(group.gr_mem) <= {user}
