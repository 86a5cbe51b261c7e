"""The command line of a training, which is the same for every network."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dealkit.cli.options import FILE, Count, jobs_option
from dealkit.errors import InputError

if TYPE_CHECKING:
    from dealkit.nn.trainer import Recipe

_HELP = """

The result is written to --out, and beside it its learning curve, NAME.curve.csv. A run that is
stopped goes on from its work file, and so does one with more --games.
"""
Stages = Sequence["Recipe"]


def training_command(games: int, units: int) -> Callable[[Callable[[], Stages]], click.Command]:
    """Makes a command, with these defaults, of a function that imports and returns its recipes."""

    def decorate(stages_of: Callable[[], Stages]) -> click.Command:
        @click.command(stages_of.__name__, help=f"{stages_of.__doc__}{_HELP}")
        @click.option("--out", type=FILE, required=True, help="The file to write: NAME.npz.")
        @click.option(
            "--games",
            type=Count(1, 10**10),
            default=games,
            show_default=True,
            help="How many games to learn from.",
        )
        @click.option(
            "--width",
            type=Count(8, 512),
            default=units,
            show_default=True,
            help="The units in a layer of the network.",
        )
        @click.option("--work", type=FILE, help="The work file.  [default: NAME.work]")
        @jobs_option
        def command(out: Path, games: int, width: int, work: Path | None, jobs: int) -> None:
            if out.suffix != ".npz":
                raise InputError(f"--out {out}: the name must end in .npz")
            try:
                from dealkit.nn.trainer import train
            except ModuleNotFoundError:
                raise InputError("training needs JAX: install this with its extra, train") from None
            train(stages_of(), games, width, out, work, jobs)

        return command

    return decorate
