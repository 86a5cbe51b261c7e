"""Both commands, for use in a checkout: `python cli.py hermann …` and `python cli.py solo …`."""

from dealkit.cli.program import Program
from hermann_solver.commands import hermann
from solo_sim.commands import solo

cli = Program(
    commands=[hermann, solo],
    help="""Solver and statistics for Hermann and Solo.

    Once installed, these are the commands `hermann` and `solo`. Their help says how to have the Tab
    key complete them.
    """,
    examples=["python cli.py hermann solve 7", "python cli.py solo simulate"],
)

if __name__ == "__main__":
    cli()
