"""Work that Ctrl-C need not wait for."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from dealkit.system.threads import SECONDS_BETWEEN_POLLS

Result = TypeVar("Result")


def interruptibly(work: Callable[[], Result]) -> Result:
    """Do it on another thread, since a kernel or the compiler would hold up a signal on this one.

    The work goes on after an interrupt, so this is for a command that then ends.
    """
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not future.done():
        wait([future], SECONDS_BETWEEN_POLLS)  # on Windows, Ctrl-C does not end a wait
    return future.result()
