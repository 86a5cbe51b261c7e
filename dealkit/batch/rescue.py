"""Keeping the work of a run that ends early."""

import os
import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

from dealkit.batch.batch import AnyBatch
from dealkit.batch.store import Store
from dealkit.bots.sources import has_unversioned_bot
from dealkit.files.drafts import folders_for_rescue, is_special
from dealkit.spelling import spelled

SECONDS_WORTH_RESCUING = 10
HOW_TO_REUSE_A_BOTS_GAMES = (
    "This bot plays every deal again, whatever a store has. To reuse its games, give it an"
    ' attribute such as version = "1", and no attribute that cannot be pickled.'
)


def room_to_spare(out: Path | None) -> int | None:
    """For a temporary store, which may share its disk with the rows."""
    return shutil.disk_usage(out.parent).free // 4 if out and not is_special(out) else None


def keep_the_work(batch: AnyBatch, store: Store) -> str:
    """Copy a temporary store into a file, and say how to go on."""
    path = batch.options.store
    advice = "Run the same command to go on."
    if not path:
        if store.has_overflowed:
            return "There was no room to keep the finished deals."
        if not store.has_work():
            return "No deal was finished."
        path = _copied(store, batch.command, batch.options.out)
        if not path:
            return "There is nowhere to keep the finished deals."
        advice = f"To go on, add {spelled('store', path)} to the same command."
    if has_unversioned_bot(batch.job.settings):
        advice = HOW_TO_REUSE_A_BOTS_GAMES
    return f"The finished deals are in {path}. {advice}"


def _copied(store: Store, command: str, out: Path | None) -> Path | None:
    name = f"{command.replace(' ', '-')}-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.db"
    folders = [out.parent] if out and not is_special(out) else []
    for path in (folder / name for folder in folders + folders_for_rescue()):
        if path.exists():  # of another call in the same second
            continue
        try:
            store.copy_to(path)
        except sqlite3.Error:
            if path.exists():
                path.unlink()
        else:
            return path
    return None
