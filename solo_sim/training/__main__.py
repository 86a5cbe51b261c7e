"""Train Solo's players, on deals above 10^12."""

from dealkit.cli.program import Program
from dealkit.cli.training import Stages, training_command
from solo_sim.training.thresholds import thresholds


@training_command(games=600_000_000, units=64)
def master() -> Stages:
    """Train master's network and its two books, to use as master:NAME.npz or expert:NAME.npz."""
    from solo_sim.training.master import MasterRecipe, PolishingRecipe

    return [MasterRecipe(), PolishingRecipe()]


main = Program(commands=[master, thresholds], help=__doc__)

if __name__ == "__main__":
    main()
