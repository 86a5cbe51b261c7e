"""Keeping what a user's code prints out of the results."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from threading import Lock

OUTPUT, ERRORS = 1, 2  # file descriptors

_lock = Lock()
_diversion = ExitStack()
_users = 0


@contextmanager
def output_diverted() -> Iterator[None]:
    """Standard output goes to standard error, also that of a C library or a child process."""
    global _users
    with _lock:  # batches on several threads may end in any order
        if not _users:
            _diversion.enter_context(_descriptor_diverted())
            _diversion.enter_context(redirect_stdout(sys.stderr))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _diversion.close()


@contextmanager
def _descriptor_diverted() -> Iterator[None]:
    _flush()
    with ExitStack() as stack:
        with suppress(OSError):  # a program may be started with either one closed
            original = os.dup(OUTPUT)
            stack.callback(os.close, original)
            stack.callback(os.dup2, original, OUTPUT)
            os.dup2(ERRORS, OUTPUT)
        stack.callback(_flush)
        yield


def _flush() -> None:
    if sys.__stdout__:
        sys.__stdout__.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
