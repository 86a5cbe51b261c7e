"""Solo with four of one player beside OpenSpiel's Euchre played at random, on one core."""

import random
from statistics import median
from time import process_time

import click
import pyspiel

from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_table
from solo_sim import api

ROUNDS = 5
DEALS = {"steady": 5_000_000, "book": 5_000_000, "master": 100_000, "expert": 40}


def euchre_rate(games: int = 20_000) -> float:
    euchre = pyspiel.load_game("euchre")
    began = process_time()
    for _ in range(games):
        state = euchre.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        state.returns()
    return games / (process_time() - began)


def solo_rate(player: str) -> float:
    """All that `solo simulate` does for a deal, with the replays that show what a bid gains."""
    deals = range(FIRST_REPORTED_DEAL, FIRST_REPORTED_DEAL + DEALS[player])
    api.simulate(deals[:1], players=player, rows=False, jobs=1)  # compiles
    began = process_time()
    api.simulate(deals, players=player, rows=False, jobs=1)
    return len(deals) / (process_time() - began)


@click.command(help=__doc__)
def main() -> None:
    rows = []
    for player in DEALS:
        rates = [(euchre_rate(), solo_rate(player)) for _ in range(ROUNDS)]
        medians = (f"{median(column):,.0f}" for column in zip(*rates, strict=True))
        rows.append((player, *medians, f"{median(solo / euchre for euchre, solo in rates):.3g}"))
    click.echo(format_table(["Players", "Euchre games a second", "Solo deals", "Ratio"], rows))


if __name__ == "__main__":
    main()
