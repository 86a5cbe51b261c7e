"""Opening a table of deals. Its first bytes tell its format, whatever its name."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from dealkit.errors import InputError, located
from dealkit.files.spreadsheets import column_name, find_header
from dealkit.files.text import read_text

if TYPE_CHECKING:
    from dealkit.files.cells import Cells

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_ROWS_AT_ONCE = 30_000


class CsvTable:
    """Without a line that has a cell `deal`, it has no `names`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._header = find_header(text)
        self.names = self._header.names if self._header else []

    def batches(self) -> Iterator["Cells"]:
        from dealkit.files.csv_cells import cells_below  # late, to keep help quick

        if self._header:
            yield from cells_below(self._header, self.text)


class ParquetTable:
    """Without a column `deal`, it has no `names`."""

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

    def batches(self) -> Iterator["Cells"]:
        import numpy as np
        import pyarrow as pa

        from dealkit.files.cells import Cells, readable

        start = 0
        with _explained("Parquet"):
            for batch in self._file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                batch.validate(full=True)  # a text may be no UTF-8
                end = start + len(batch)
                columns = list(map(readable, batch.columns))
                for index in self._ranges.values():
                    if len(index) < end:
                        raise ValueError("its index is too short")
                    columns.append(pa.array(index[start:end]))
                named = dict(zip(self.names, columns, strict=True))
                yield Cells(named, "row", np.arange(start + 1, end + 1))
                start = end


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
