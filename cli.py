"""Both commands, for use in a checkout: `python cli.py hermann …` and `python cli.py solo …`."""

from dealkit.cli.program import Program
from hermann_solver.commands import hermann
from solo_sim.commands import solo

cli = Program(commands=[hermann, solo], help="Solver and statistics for Hermann and Solo.")

if __name__ == "__main__":
    cli()
