"""Solo with four `steady` players beside OpenSpiel's Euchre played at random, on one core."""

import random
from statistics import median
from threading import Event
from time import process_time

import click
import pyspiel

from dealkit.tables import format_table
from solo_sim.batch import LARGEST_CHUNK, SimulateJob
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF

ROUNDS = 5


def euchre_rate(games: int = 20_000) -> float:
    euchre = pyspiel.load_game("euchre")
    began = process_time()
    for _ in range(games):
        state = euchre.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        state.returns()
    return games / (process_time() - began)


def solo_rate(deals: int = 2_000_000) -> float:
    job = SimulateJob(Rules(), DEFAULT_TARIFF, ["steady"] * 4, seed=0)
    job.run_chunk(range(1, 2), Event())  # compiles
    began = process_time()
    for first in range(1, deals, LARGEST_CHUNK):
        job.run_chunk(range(first, first + LARGEST_CHUNK), Event())
    return deals / (process_time() - began)


@click.command(help=__doc__)
def main() -> None:
    rates = [(euchre_rate(), solo_rate()) for _ in range(ROUNDS)]
    rows = ((f"{euchre:,.0f}", f"{solo:,.0f}", f"{solo / euchre:.1f}") for euchre, solo in rates)
    click.echo(format_table(["Euchre games a second", "Solo deals a second", "Ratio"], rows))
    click.echo(f"Median ratio: {median(solo / euchre for euchre, solo in rates):.1f}")


if __name__ == "__main__":
    main()
