"""The open-hand solver beside DDS, on one core: the best score alone, partners opposite."""

from statistics import median
from time import process_time

import click
import numpy as np
from endplay.dds.solve import SolveMode, solve_board

from benchmarks.dds import bridge_deal
from dealkit.cards import SUITS
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import kernel
from dealkit.stats.formatting import format_table
from solo_sim.plain.cards import deal_hands
from solo_sim.solving.analysis import packed_hands
from solo_sim.solving.search import Search, most_tricks, new_search

ROUNDS = 5
SEATS_1_AND_3 = 0b0101


@kernel
def solve_each(search: Search, deals: Integers, tricks: Integers) -> None:
    for number in range(len(deals)):
        tricks[number] = most_tricks(search, deals[number], 0, SEATS_1_AND_3, 0)


@click.command(help=__doc__)
@click.option("--first", default=FIRST_REPORTED_DEAL, show_default=True)
@click.option("--deals", default=10_000, show_default=True)
def main(first: int, deals: int) -> None:
    games = [(deal_hands(deal), SUITS[deal % 4]) for deal in range(first, first + deals)]
    boards = [bridge_deal(*game) for game in games]
    hands = np.array([packed_hands(*game) for game in games])
    tricks = np.zeros(deals, np.int64)
    solve_each(new_search(), hands[:1], tricks)  # compiles
    rates = []
    for _ in range(ROUNDS):
        began = process_time()
        solved = [solve_board(board, SolveMode.OptimalOne) for board in boards]
        between = process_time()
        solve_each(new_search(), hands, tricks)
        rates.append((deals / (between - began), deals / (process_time() - between)))
        if [next(iter(board))[1] for board in solved] != tricks.tolist():
            raise click.ClickException("the two solvers disagree")
    rows = ((f"{dds:,.0f}", f"{ours:,.0f}", f"{ours / dds:.1f}") for dds, ours in rates)
    click.echo(format_table(["DDS solves a second", "Ours", "Ratio"], rows))
    click.echo(f"Median ratio: {median(ours / dds for dds, ours in rates):.1f}")


if __name__ == "__main__":
    main()
