"""Writing a file so that it takes the place of an old one only once it is whole."""

import errno
import os
import shutil
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from dealkit.errors import InputError
from dealkit.system.signals import handling, stop_signals
from dealkit.system.streams import OUTPUT

SQLITE = b"SQLite format 3\0"
STANDARD_OUTPUT = Path("-")


def is_special(path: Path) -> bool:
    """A pipe, a device or an open descriptor, which is written to and never replaced."""
    if path == STANDARD_OUTPUT:
        return True
    return path.exists() and (not path.is_file() or _descriptor(path) is not None)


def _descriptor(path: Path) -> int | None:
    """The number behind a name such as /dev/stdout or /dev/fd/3."""
    if path == STANDARD_OUTPUT:
        return OUTPUT
    if path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    return _descriptor(path.parent / path.readlink()) if path.is_symlink() else None


def folders_for_rescue() -> list[Path]:
    """Where to try to keep work that has no file, and would otherwise be lost."""
    return [Path(), Path(os.path.expanduser("~"))]  # noqa: PTH111, which raises without a home


def is_sqlite(path: Path) -> bool:
    if not path.is_file():  # a look at a pipe would use up its first bytes
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE)) == SQLITE


def refuse_to_overwrite(outputs: dict[str, Path | None], *inputs: Path | None) -> None:
    """`outputs` are by their options."""
    taken = {_identity(path): "an input of this run" for path in inputs if path}
    for option, path in outputs.items():
        if not path:
            continue
        identity = _identity(path)
        if identity in taken:
            raise InputError(f"{option} {path} is {taken[identity]}, and would be overwritten")
        taken[identity] = f"the same file as {option}"


def _identity(path: Path) -> object:
    """The same for all names of a file, also on a disk that ignores letter case."""
    with suppress(OSError):
        status = path.stat()
        if status.st_ino and not is_special(path):
            return status.st_dev, status.st_ino
    return os.path.realpath(path)


class Draft:
    """Entering it shows that the path can be written. Unless it is finished, it leaves nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __enter__(self) -> Self:
        with self._explained(), ExitStack() as stack:
            self._target = self.path if is_special(self.path) else self.path.resolve()
            if self._target.exists() and not os.access(self._target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            if not is_special(self.path) and is_sqlite(self._target):
                raise InputError(f"{self.path} is a database, and is not overwritten")
            self._draft = None
            if not is_special(self.path):
                # These would end the process on the spot, and leave the draft behind.
                kills = [number for number in stop_signals() if number != signal.SIGINT]
                stack.enter_context(handling(kills, signal.default_int_handler))
                self._draft = self._target.with_name(f"{self._target.name}.{os.getpid()}.part")
                stack.callback(self._discard)
                self._file = self._draft.open("wb")
            elif (descriptor := _descriptor(self.path)) is not None:
                # Opened anew, a file would lose its contents, and the place that the shell gave.
                self._file = os.fdopen(os.dup(descriptor), "wb")
            else:
                self._file = self._target.open("wb")
            self._clean_up = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._clean_up, suppress(OSError):  # it has been reported, or the file is not wanted
            self._file.close()

    def _discard(self) -> None:
        if self._draft:
            self._draft.unlink(missing_ok=True)

    def write(self, contents: str | bytes) -> None:
        with self._explained():
            self._file.write(
                contents.encode(errors="replace") if isinstance(contents, str) else contents
            )
            self._file.flush()

    def finish(self, is_whole: bool = True) -> Path:
        """What is not whole becomes NAME.partial.csv, and an old NAME.csv stays."""
        with self._explained():
            if not self._draft:
                return self.path
            os.fsync(self._file.fileno())
            self._file.close()
        finished = self._draft
        self._draft = None  # the file stays, whatever happens now
        with self._explained(f". The finished file is kept as {finished}"):
            if self._target.exists():
                shutil.copymode(self._target, finished)
            return finished.replace(self._target if is_whole else _partial(self.path))

    @contextmanager
    def _explained(self, comfort: str = "") -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:  # the reader has had enough, which is no mistake
            raise
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}{comfort}") from None


def _partial(path: Path) -> Path:
    if path.suffix.lower() == ".gz":
        return Path(f"{_partial(path.with_suffix(''))}{path.suffix}")
    return path.with_stem(f"{path.stem}.partial")


def finish_all(drafts: Sequence[Draft], is_whole: bool) -> list[Path]:
    """Each draft's final path. One that fails does not cost the others."""
    paths = []
    failures = []
    for draft in drafts:
        try:
            paths.append(draft.finish(is_whole))
        except InputError as error:
            failures.append(str(error))
    if failures:
        raise InputError("; ".join(failures))
    return paths


def write_whole(path: Path, contents: str | bytes) -> None:
    with Draft(path) as draft:
        draft.write(contents)
        draft.finish()
