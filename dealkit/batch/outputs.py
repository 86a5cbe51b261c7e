"""The files of a batch. They are opened before the work starts, so that a bad path costs none."""

from contextlib import ExitStack
from pathlib import Path

from dealkit.batch.batch import AnyBatch
from dealkit.batch.export import open_rows_file
from dealkit.batch.frames import frame_of_figures, frame_of_rows
from dealkit.batch.rows import Rows
from dealkit.batch.summary import FigureTable
from dealkit.files.drafts import Draft, finish_all
from dealkit.files.formats import format_for


class Outputs:
    def __init__(self, stack: ExitStack, batch: AnyBatch) -> None:
        out, summary = batch.options.out, batch.options.summary
        self._settings = {
            name: value
            for name, value in batch.written_settings.items()
            if name not in batch.own_settings
        }
        self._dialect = batch.options.csv_dialect
        self._out = stack.enter_context(Draft(out)) if out else None
        self._summary = stack.enter_context(Draft(summary)) if summary else None
        if summary:
            format_for(summary)
        self._rows = open_rows_file(self._out, self._settings, self._dialect) if self._out else None
        self._has_files = not isinstance(batch.deals, range) and {*map(type, batch.deals)} != {int}

    def append(self, rows: Rows) -> None:
        if self._rows:
            frame = frame_of_rows(rows)
            # A column has one type, and a file's name is no number.
            self._rows.append(frame.astype({"deal": str}) if self._has_files else frame)

    def finish(self, figures: FigureTable, deal_numbers: str, is_whole: bool) -> list[Path]:
        """The paths of the finished files."""
        if self._rows:
            self._rows.close()
        if self._summary:
            settings = {"deal_numbers": deal_numbers, **self._settings}
            file = open_rows_file(self._summary, settings, self._dialect)
            file.append(frame_of_figures(figures))
            file.close()
        return finish_all([draft for draft in (self._out, self._summary) if draft], is_whole)
