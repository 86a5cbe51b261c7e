"""Files of rows that carry their settings, in the format that their name asks for."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

import pandas as pd

from dealkit.batch.csv_file import CsvFile
from dealkit.batch.options import Options
from dealkit.files.drafts import Draft, finish_all
from dealkit.files.formats import GERMAN, GZIP, PARQUET, PLAIN, format_for
from dealkit.variants import format_assignments

USERS_TEXT = ("deal", "name", "other")  # the columns that may hold the name of a file


class RowsFile(Protocol):
    """Takes rows a chunk at a time, and ends each of them in the run's settings."""

    def append(self, rows: pd.DataFrame) -> None: ...

    def close(self) -> None:
        """Write what is still held back. The draft can then be finished."""


def format_setting(value: object) -> str:
    if isinstance(value, Mapping):
        return format_assignments(value)
    return ",".join(value) if isinstance(value, list) else str(value)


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


class Outputs:
    """The files of a batch.

    They are opened before the work starts, so that a bad path costs none.
    """

    def __init__(
        self,
        stack: ExitStack,
        options: Options,
        settings: Mapping[str, object],
        deals: Sequence[object],
        keeps_rows: bool,
    ) -> None:
        self.kept: list[pd.DataFrame] = []
        self._settings, self._dialect, self._keeps_rows = settings, options.csv_dialect, keeps_rows
        self._out, self._summary = (
            stack.enter_context(Draft(path)) if path else None
            for path in (options.out, options.summary)
        )
        if options.summary:
            format_for(options.summary)
        self._rows = open_rows_file(self._out, settings, self._dialect) if self._out else None
        self._has_files = not isinstance(deals, range) and {*map(type, deals)} != {int}

    def append(self, rows: pd.DataFrame) -> None:
        if self._keeps_rows:
            self.kept.append(rows)
        if self._rows:
            # A column has one type, and a file's name is no number.
            self._rows.append(rows.astype({"deal": str}) if self._has_files else rows)

    def finish(self, summary: pd.DataFrame, deal_numbers: str, is_whole: bool) -> list[Path]:
        """The paths of the finished files."""
        if self._rows:
            self._rows.close()
        if self._summary:
            settings = {"deal_numbers": deal_numbers, **self._settings}
            file = open_rows_file(self._summary, settings, self._dialect)
            file.append(summary)
            file.close()
        return finish_all([draft for draft in (self._out, self._summary) if draft], is_whole)
