"""Keeping the work of a run that ends early and was given no store."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from time import monotonic

from dealkit.batch.store import Store
from dealkit.cli.options import BatchOptions
from dealkit.cli.program import quoted
from dealkit.errors import InputError
from dealkit.files.drafts import is_special
from dealkit.system.notes import note

SECONDS_WORTH_RESCUING = 10


@contextmanager
def rescuing(command: str, store: Store, options: BatchOptions) -> Iterator[None]:
    began = monotonic()
    try:
        yield
    except (InputError, MemoryError):
        if monotonic() - began > SECONDS_WORTH_RESCUING and not options.store:
            note(how_to_go_on(command, store, options))
        raise


def how_to_go_on(command: str, store: Store, options: BatchOptions) -> str:
    if options.store:
        return f"The finished deals are in {options.store}. Run the same command to go on."
    if not store.has_work():
        return "No deal was finished."
    name = f"{command.replace(' ', '-')}-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.db"
    folders = [options.out.parent] if options.out and not is_special(options.out) else []
    for path in (folder / name for folder in [*folders, Path(), Path.home()]):
        try:
            store.copy_to(path)
        except sqlite3.Error:
            if path.exists():
                path.unlink()
        else:
            return (
                f"The finished deals are in {path}."
                f" To go on, add --store {quoted(path)} to the same command."
            )
    return "There is nowhere to keep the finished deals."
