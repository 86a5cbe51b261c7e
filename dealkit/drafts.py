"""Writing a file so that it takes the place of an old one only once it is whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from dealkit.errors import InputError

SQLITE = b"SQLite format 3\0"


def is_special(path: Path) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    return path.exists() and not path.is_file()


def is_sqlite(path: Path) -> bool:
    if not path.is_file():  # a look at a pipe would use up its first bytes
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE)) == SQLITE


def refuse_to_overwrite(outputs: dict[str, Path | None], *inputs: Path | None) -> None:
    """`outputs` are by their options."""
    taken = {os.path.realpath(path): "an input of this run" for path in inputs if path}
    for option, path in outputs.items():
        if path and (other := taken.get(os.path.realpath(path))):
            raise InputError(f"{option} {path} is {other}, and would be overwritten")
        if path:
            taken[os.path.realpath(path)] = f"the same file as {option}"


class Draft:
    """Entering it shows that the path can be written. Unless it is finished, it leaves nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> Self:
        with self._explained():
            self._target = self._path if is_special(self._path) else self._path.resolve()
            if self._target.exists() and not os.access(self._target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            if is_sqlite(self._target):
                raise InputError(f"{self._path} is a database, and is not overwritten")
            self._draft = None
            if not is_special(self._path):
                self._draft = self._target.with_name(f"{self._target.name}.{os.getpid()}.part")
            self._file = (self._draft or self._target).open("wb")
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # it has been reported, or the file is not wanted
            self._file.close()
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
                return self._path
            os.fsync(self._file.fileno())
            self._file.close()
            if self._target.exists():
                shutil.copymode(self._target, self._draft)
            partial = self._path.with_stem(f"{self._path.stem}.partial")
            return self._draft.replace(self._target if is_whole else partial)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}") from None


def write_whole(path: Path, contents: str | bytes) -> None:
    with Draft(path) as draft:
        draft.write(contents)
        draft.finish()
