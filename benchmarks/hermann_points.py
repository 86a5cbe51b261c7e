"""What the player `points` wins, and what each of its terms and steps is worth."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import click

from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import rate
from dealkit.stats.paired import PairedWins
from hermann_solver import api
from hermann_solver.players.choosers import DEFAULT_POINTS

GAMES_TIMED = 2000
CHANGES = {
    **{f"steps = {steps}": f"steps = {steps}" for steps in (1, 2, 4)},
    **{
        f"Without {term}": f"{term} = 0"
        for term, n in DEFAULT_POINTS.items()
        if n and term != "steps"
    },
    # Each keeps a turn's points about the same on average.
    "Smallest columns first": "face_down = -1\nturn = 10",
    "Largest columns first": "face_down = 1\nturn = 4",
    "Pile whatever fits": "pile = 1000",
}


@click.command(help=__doc__)
@click.option("--deals", default=100_000, show_default=True, help="For the player as it is.")
@click.option("--paired", default=20_000, show_default=True, help="For each change.")
@click.option("--jobs", default=2, show_default=True)
def main(deals: int, paired: int, jobs: int) -> None:
    def wins(player: str, count: int) -> list[bool]:
        rows = api.simulate(count, first=FIRST_REPORTED_DEAL, player=player, jobs=jobs).rows
        return (rows["won"] == 1).tolist()

    paired = min(paired, deals)
    usual = wins("points", deals)
    table = []
    click.echo(f"Won of {deals:,}: {format_estimate(rate(sum(usual), deals), 100, unit='%')}")
    with TemporaryDirectory() as folder:
        for name, text in CHANGES.items():
            file = Path(folder, "points.toml")
            file.write_text(text)
            pairs = list(zip(wins(f"points:{file}", paired), usual, strict=False))
            only_changed, only_usual = pairs.count((True, False)), pairs.count((False, True))
            gain = PairedWins(paired, only_changed, only_usual).difference()
            won = rate(sum(changed for changed, _ in pairs), paired)
            table.append((name, format_estimate(won, 100, 1), format_estimate(gain, 100, 1)))
    click.echo(format_table(["Change", "% won", "Points gained"], table))

    began = process_time()
    api.simulate(GAMES_TIMED, first=FIRST_REPORTED_DEAL, player="points", jobs=1)
    click.echo(f"Games a second on one core: {GAMES_TIMED / (process_time() - began):.0f}")


if __name__ == "__main__":
    main()
