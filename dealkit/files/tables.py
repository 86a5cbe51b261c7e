"""Opening a table of deals. Its first bytes tell its format, whatever its name."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dealkit.errors import InputError, located
from dealkit.files.spreadsheets import Sheet, column_name
from dealkit.files.text import read_text

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_ROWS_AT_ONCE = 10_000


class ParquetTable:
    """Gives its cells as text, as a `Sheet` does. Without a column `deal`, it has no `names`."""

    unit = "row"

    def __init__(self, path: Path) -> None:
        from pyarrow import parquet, types  # late, to keep help quick

        with _explained("Parquet"):
            self._file = parquet.ParquetFile(path)
            schema = self._file.schema_arrow
        self._columns = [field.name for field in schema if not types.is_nested(field.type)]
        names = list(map(column_name, self._columns))
        if names.count("deal") > 1:
            raise InputError("two columns are named deal")
        self.names = names if "deal" in names else []

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        return enumerate((dict(zip(self.names, row, strict=True)) for row in self._cells()), 1)

    def _cells(self) -> Iterator[tuple[str, ...]]:
        with _explained("Parquet"):
            for batch in self._file.iter_batches(_ROWS_AT_ONCE, columns=self._columns):
                texts = (column.cast("string").fill_null("") for column in batch.columns)
                yield from zip(*(text.to_numpy(False).tolist() for text in texts), strict=True)


Table = Sheet | ParquetTable


def open_table(path: Path) -> Table:
    """A CSV, which may be compressed by gzip, or a Parquet file."""
    with located(path):
        start = _first_bytes(path)
        if start == _PARQUET:
            return ParquetTable(path)
        if start.startswith(_GZIP):
            with _explained("gzip of UTF-8"), gzip.open(path, "rt", encoding="utf-8-sig") as file:
                return Sheet(file.read())
    text = read_text(path, megabytes=None)
    with located(path):
        return Sheet(text)


def _first_bytes(path: Path) -> bytes:
    if not path.is_file():  # a look at a pipe would use them up
        return b""
    try:
        with path.open("rb") as file:
            return file.read(len(_PARQUET))
    except OSError as error:
        raise InputError(error.strerror) from None


@contextmanager
def _explained(format_: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, NotImplementedError, zlib.error) as error:
        raise InputError(f"it is damaged, or not {format_}: {error}") from None
