"""CSV files that carry their settings."""

from collections.abc import Mapping, Sequence

import pandas as pd

from dealkit.files.drafts import Draft
from dealkit.variants import format_assignments

USERS_TEXT = ("deal", "name", "other")  # the columns that may hold the name of a file
_BYTE_ORDER_MARK = "\ufeff"


def _as_text(cell: str | int) -> str | int:
    """A cell that may hold a user's text, in a form that no spreadsheet takes for a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def _with_decimal_comma(cell: object) -> object:
    return str(cell).replace(".", ",") if isinstance(cell, float) and cell == cell else cell


def format_setting(value: object) -> str:
    if isinstance(value, Mapping):
        return format_assignments(value)
    return ",".join(value) if isinstance(value, list) else str(value)


class CsvFile:
    """Takes rows a chunk at a time, and ends each of them in the run's settings."""

    def __init__(
        self, draft: Draft, settings: Mapping[str, object], dialect: str = "plain"
    ) -> None:
        self._draft, self._is_german = draft, dialect == "excel-de"
        self._settings = {name: _as_text(format_setting(value)) for name, value in settings.items()}
        self._has_header = False

    def append(self, rows: pd.DataFrame, users_text: Sequence[str] = USERS_TEXT) -> None:
        changed = {
            name: rows[name].map(_as_text)
            for name in users_text
            if name in rows and rows[name].dtype != int
        }
        if self._is_german:  # pandas leaves the point in a column of mixed types
            for name in {"value", "low", "high"} & set(rows):
                changed[name] = pd.Series(map(_with_decimal_comma, rows[name]), rows.index, object)
        text = rows.assign(**changed, **self._settings).to_csv(
            header=not self._has_header,
            index=False,
            sep=";" if self._is_german else ",",
            decimal="," if self._is_german else ".",
            lineterminator="\n",
        )
        self._draft.write(_BYTE_ORDER_MARK * (self._is_german and not self._has_header) + text)
        self._has_header = True
