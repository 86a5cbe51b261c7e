"""CSV files that carry their settings, and that appear only once they are whole."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pandas as pd

from dealkit.textfiles import replacing
from dealkit.variants import format_assignments

Settings = Mapping[str, object]

USERS_TEXT = ("deal", "name", "other")  # the columns that may hold the name of a file


def _as_text(cell: str | int) -> str | int:
    """A cell that may hold a user's text, in a form that no spreadsheet takes for a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def format_setting(value: object) -> str:
    if isinstance(value, Mapping):
        return format_assignments(value)
    return ",".join(value) if isinstance(value, list) else str(value)


class CsvFile:
    """Takes rows a chunk at a time, and ends each of them in the run's settings."""

    def __init__(self, file: TextIO, settings: Settings) -> None:
        self._file = file
        self._settings = {name: _as_text(format_setting(value)) for name, value in settings.items()}
        self._has_header = False

    def append(self, rows: pd.DataFrame) -> None:
        texts = {
            name: rows[name].map(_as_text)
            for name in USERS_TEXT
            if name in rows and rows[name].dtype != int
        }
        rows.assign(**texts, **self._settings).to_csv(
            self._file, header=not self._has_header, index=False, lineterminator="\n"
        )
        self._has_header = True


@contextmanager
def csv_file(path: Path | None, settings: Settings) -> Iterator[CsvFile | None]:
    if path is None:
        yield None
        return
    with replacing(path) as file:
        yield CsvFile(file, settings)
