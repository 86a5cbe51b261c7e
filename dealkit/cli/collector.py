"""Python's garbage collector, set for a process that runs one command."""

import atexit
import gc
from functools import cache

from dealkit.bots.scripts import has_run_a_script

OBJECTS_BETWEEN_COLLECTIONS = 100_000


@cache
def collect_seldom() -> None:
    """Importing and compiling make many objects, and little garbage."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    """It takes a fifth of a short command. But a bot may count on it to close a file."""
    if not has_run_a_script():
        gc.freeze()
