"""The formats of tables and pages, and the endings that choose them."""

import os
from pathlib import Path

from dealkit.errors import InputError
from dealkit.files.drafts import is_special

CSV, GZIP, PARQUET = ".csv", ".csv.gz", ".parquet"
PLAIN, GERMAN = "plain", "excel-de"
DIALECTS = (PLAIN, GERMAN)  # of CSV
_LONGEST_HEADER = 10_000


def format_for(path: Path) -> str:
    """The format in which to write a table. Raises InputError for an ending that names another."""
    name = path.name.lower()
    for ending in CSV, GZIP, PARQUET:
        if name.endswith(ending):
            return ending
    if path.suffix.lower() in ("", ".txt") or is_special(path):
        refuse_to_replace_other_text(path)  # such a name may as well be a position's
        return CSV
    raise InputError(
        f"cannot write {path}: the name must end in {CSV}, {GZIP} or {PARQUET}."
        f" A spreadsheet opens {CSV}"
    )


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def check_page_name(path: Path) -> None:
    if not (is_page(path) or is_special(path)):
        raise InputError(f"cannot write {path}: the name of a page must end in .html")


def refuse_to_replace_other_text(path: Path) -> None:
    """Raises InputError if the file has anything but a CSV of ours, whose last column is known."""
    if path.is_file() and not is_special(path) and os.access(path, os.R_OK):
        with path.open("rb") as file:
            header = file.readline(_LONGEST_HEADER)
        if header and not header.rstrip().endswith(b"version"):
            raise InputError(f"{path} is not a table of ours, and is not overwritten")


def as_written(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from taking it for a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
