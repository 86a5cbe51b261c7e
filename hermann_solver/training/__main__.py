"""Train Hermann's networks from nothing, on deals above 10^12."""

from typing import TYPE_CHECKING

from dealkit.cli.program import Program
from dealkit.cli.training import training_command

if TYPE_CHECKING:
    from dealkit.nn.trainer import Recipe


@training_command(games=200_000, units=32)
def solver() -> "Recipe":
    """Train the solver's network, and tune the numbers of its search, which go into NAME.toml."""
    from hermann_solver.training.solver import SolverRecipe

    return SolverRecipe()


@training_command(games=1_000_000, units=32)
def player() -> "Recipe":
    """Train the players' networks, to use as planner:NAME.npz or expert:NAME.npz."""
    from hermann_solver.training.player import PlayerRecipe

    return PlayerRecipe()


main = Program(commands=[solver, player], help=__doc__)

if __name__ == "__main__":
    main()
