"""Follows numba's compiler, to show that it is at work and to keep its time out of results."""

from threading import local
from time import thread_time
from typing import TYPE_CHECKING, NoReturn

from numba.core import event

from dealkit.system.cache_folder import note_slow_work
from dealkit.system.notes import progress_count

if TYPE_CHECKING:
    from tqdm import tqdm


class _ThreadInCompiler(local):
    depth = 0  # compiling a kernel compiles those that it calls
    entered = 0.0
    seconds = 0.0
    count: "tqdm[NoReturn] | None" = None


_thread = _ThreadInCompiler()
_compiled = 0
_is_shown = True


def working_seconds() -> float:
    """This thread's CPU time, without what it has spent on compiling and loading kernels."""
    return thread_time() - _thread.seconds


def compile_silently() -> None:
    """For a process whose parent does the talking."""
    global _is_shown
    _is_shown = False


def note_compiling() -> None:
    """Count one more kernel that the cache lacks. The caller holds the compiler's lock."""
    global _compiled
    if not _is_shown:
        return
    if not _compiled:
        note_slow_work("Compiling", "for each kind of work, and after an upgrade")
    if _thread.count is None:
        _thread.count = progress_count("Functions", _compiled)
    _compiled += 1
    _thread.count.update()


class _LockListener(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        if not _thread.depth:
            _thread.entered = thread_time()
        _thread.depth += 1

    def on_end(self, _: object) -> None:
        _thread.depth -= 1
        if _thread.depth:
            return
        if _thread.count is not None:
            _thread.count.close()
            _thread.count = None
        _thread.seconds += thread_time() - _thread.entered


event.register("numba:compiler_lock", _LockListener())
