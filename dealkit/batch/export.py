"""Files of rows that carry their settings, in the format that their name asks for."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import pandas as pd

from dealkit.batch.csv_file import CsvFile
from dealkit.batch.settings import format_setting
from dealkit.files.drafts import Draft
from dealkit.files.formats import GERMAN, GZIP, PARQUET, PLAIN, format_for

USERS_TEXT = ("deal", "name", "other")  # the columns that may hold the name of a file


class RowsFile(Protocol):
    """Takes rows a chunk at a time, and ends each of them in the run's settings."""

    def append(self, rows: pd.DataFrame) -> None: ...

    def close(self) -> None:
        """Write what is still held back. The draft can then be finished."""


def open_rows_file(
    draft: Draft,
    settings: Mapping[str, object],
    dialect: str = PLAIN,
    users_text: Sequence[str] = USERS_TEXT,
) -> RowsFile:
    """Raises InputError if the draft's name has an ending that we do not write."""
    cells = {
        name: value if isinstance(value, int) else format_setting(value)
        for name, value in settings.items()
    }
    format_ = format_for(draft.path)
    if format_ == PARQUET:
        from dealkit.batch.parquet_file import ParquetFile  # slow to import

        return ParquetFile(draft, cells, users_text)
    return CsvFile(draft, cells, users_text, dialect == GERMAN, format_ == GZIP)
