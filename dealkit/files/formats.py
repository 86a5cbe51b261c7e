"""The formats of a table, and the endings that choose them."""

from pathlib import Path

from dealkit.errors import InputError
from dealkit.files.drafts import is_special

CSV, GZIP, PARQUET = ".csv", ".csv.gz", ".parquet"
DIALECTS = PLAIN, GERMAN = "plain", "excel-de"  # of CSV


def format_for(path: Path) -> str:
    """The format in which to write a table. Raises InputError for an ending that names another."""
    name = path.name.lower()
    for ending in CSV, GZIP, PARQUET:
        if name.endswith(ending):
            return ending
    if path.suffix.lower() in ("", ".txt") or is_special(path):
        return CSV
    raise InputError(
        f"cannot write {path}: the name must end in {CSV}, {GZIP} or {PARQUET}."
        f" A spreadsheet opens {CSV}"
    )
