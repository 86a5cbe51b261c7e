"""Opening a table of deals. Its first bytes tell its format, whatever its name."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from dealkit.errors import InputError, located
from dealkit.files.spreadsheets import CsvTable, column_name
from dealkit.files.text import read_text

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_ROWS_AT_ONCE = 10_000


class ParquetTable:
    """Gives its cells as text, as a `CsvTable` does. Without a column `deal`, it has no `names`."""

    unit = "row"

    def __init__(self, path: Path) -> None:
        from pyarrow import parquet  # late, to keep help quick

        with _explained("Parquet"):
            self._file = parquet.ParquetFile(
                path, pre_buffer=False, page_checksum_verification=True
            )
            schema = self._file.schema_arrow
            # pandas keeps an index of consecutive numbers among its notes, and not as a column.
            indexes = (schema.pandas_metadata or {}).get("index_columns", [])
            self._ranges = {
                index["name"]: range(index["start"], index["stop"], index["step"])
                for index in indexes
                if isinstance(index, dict) and index["name"] and index["name"] not in schema.names
            }
        names = list(map(column_name, [*schema.names, *self._ranges]))
        if names.count("deal") > 1:
            raise InputError("two columns are named deal")
        self.names = names if "deal" in names else []

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        with _explained("Parquet"):
            for number, cells in enumerate(self._cells()):
                indexes = [str(index[number]) for index in self._ranges.values()]
                yield number + 1, dict(zip(self.names, [*cells, *indexes], strict=True))

    def _cells(self) -> Iterator[tuple[str, ...]]:
        for batch in self._file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            yield from zip(*map(_as_texts, batch.columns), strict=True)


def _as_texts(column: Any) -> list[str]:
    import pyarrow as pa

    if pa.types.is_float64(column.type):
        with suppress(pa.ArrowInvalid):  # else 10^15 would be written with an exponent
            column = column.cast("int64")
    try:
        texts: list[str] = column.cast("string").fill_null("").to_numpy(False).tolist()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # a list, or bytes that are no text
        return list(map(str, column.to_pylist()))
    return texts


DealTable = CsvTable | ParquetTable


def open_table(path: Path) -> DealTable:
    """A CSV, which may be compressed by gzip, or a Parquet file."""
    with located(path):
        start = _first_bytes(path)
        if start == _PARQUET:
            return ParquetTable(path)
        if start.startswith(_GZIP):
            with _explained("gzip of UTF-8"), gzip.open(path, "rt", encoding="utf-8-sig") as file:
                return CsvTable(file.read())
    text = read_text(path, megabytes=None)
    with located(path):
        return CsvTable(text)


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
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail in any way
        raise InputError(f"it is damaged, or not {format_}: {error}") from None
