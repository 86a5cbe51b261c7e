"""Messages and progress, which go to standard error."""

import sys
from typing import NoReturn

from tqdm import tqdm


def note(message: str) -> None:
    tqdm.write(message, file=sys.stderr)  # above a progress bar, if there is one


def progress_bar(deals: int) -> "tqdm[NoReturn]":
    return tqdm(total=deals, unit=" deals", leave=False, disable=None)
