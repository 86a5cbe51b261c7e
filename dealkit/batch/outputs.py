"""The files that a batch writes: its rows and its summary."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from dealkit.batch.export import open_rows_file
from dealkit.batch.job import Settings
from dealkit.files.drafts import Draft, finish_all
from dealkit.files.formats import format_for


class Outputs:
    """Made before the work starts, so that a bad path costs none. The stack discards drafts."""

    def __init__(
        self,
        stack: ExitStack,
        out: Path | None,
        summary: Path | None,
        dialect: str,
        settings: Settings,
        deals: Sequence[object],
    ) -> None:
        self._settings, self._dialect = settings, dialect
        self._out, self._summary = (
            stack.enter_context(Draft(path)) if path else None for path in (out, summary)
        )
        if summary:
            format_for(summary)
        self._rows = open_rows_file(self._out, settings, dialect) if self._out else None
        self._has_files = not isinstance(deals, range) and {*map(type, deals)} != {int}

    def append(self, rows: pd.DataFrame) -> None:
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
