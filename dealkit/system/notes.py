"""Messages and progress, which go to standard error."""

import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:  # it is imported late, to keep help quick
    from tqdm import tqdm


def note(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, file=sys.stderr)  # above a progress bar, if there is one


def progress_bar(deals: int) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    return tqdm(total=deals, unit=" deals", leave=False, disable=None)


def progress_count(things: str, done: int) -> "tqdm[NoReturn]":
    """For work whose end is not known."""
    from tqdm import tqdm

    text = f"{things} so far: {{n}}"
    return tqdm(bar_format=text, initial=done, miniters=1, leave=False, disable=None)
