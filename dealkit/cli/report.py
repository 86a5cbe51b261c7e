"""The command `report` of both games."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from dealkit.cli.help import command
from dealkit.cli.options import FILE, OUTPUT
from dealkit.files.drafts import Draft, refuse_to_overwrite
from dealkit.files.formats import check_page_name
from dealkit.system.memory import threads_that_fit

_MEMORY = 250_000_000


def report_command(page_of: Callable[[Sequence[Path]], str], *examples: str) -> click.Command:
    """The command `report`, from a function that reads the files and returns the page."""

    @command(*examples, help=page_of.__doc__)
    @click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
    @click.option("--out", type=OUTPUT, required=True, help="The HTML file to write.")
    def report(files: Sequence[Path], out: Path) -> None:
        refuse_to_overwrite({"--out": out}, *files)
        check_page_name(out)
        threads_that_fit(1, _MEMORY)  # without it, loading SciPy can hang
        with Draft(out) as draft:
            draft.write(page_of(files))
            draft.finish()

    return report
