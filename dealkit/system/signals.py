"""The signals that end a run."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any


def stop_signals() -> list[signal.Signals]:
    """Ctrl-C, `kill`, and a closed terminal unless `nohup` has us ignore that."""
    hang_up = getattr(signal, "SIGHUP", None)
    if hang_up is None or signal.getsignal(hang_up) == signal.SIG_IGN:
        return [signal.SIGINT, signal.SIGTERM]
    return [signal.SIGINT, signal.SIGTERM, hang_up]


@contextmanager
def handling(signals: Sequence[signal.Signals], handler: Any) -> Iterator[None]:
    before = {}
    if threading.current_thread() is threading.main_thread():  # no other may handle signals
        before = {number: signal.signal(number, handler) for number in signals}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
