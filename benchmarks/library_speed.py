"""The Python library beside OpenSpiel's Euchre played at random, and what writing rows costs.

All figures are CPU time on one core, and each ratio is of two runs made one after the other.
"""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import click
import pyspiel
from click.testing import CliRunner

from benchmarks.solo_speed import euchre_rate
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.stats.formatting import format_table
from hermann_solver import api as hermann
from hermann_solver.env import HermannEnv
from solo_sim import api as solo
from solo_sim.commands import solo as solo_command
from solo_sim.env import SoloEnv, env

MOVES = 20_000
DEALS = 100_000
ROWS = 3_000_000
MOVES_IN_A_HERMANN_GAME = 200  # at random it would never end


def euchre_moves() -> int:
    """Each card that it deals counts as a move. Our deals are timed, and not counted."""
    euchre = pyspiel.load_game("euchre")
    moves = 0
    while moves < MOVES:
        state = euchre.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        moves += len(state.history())
    return moves


def hermann_moves() -> int:
    moves = 0
    while moves < MOVES:
        game = hermann.Game.deal(FIRST_REPORTED_DEAL + moves)
        for _ in range(MOVES_IN_A_HERMANN_GAME):
            legal = game.legal()
            if not legal:
                break
            game = game.play(random.choice(legal))
            moves = moves + 1
    return moves


def solo_moves() -> int:
    moves = 0
    while moves < MOVES:
        game = solo.Game.deal(FIRST_REPORTED_DEAL + moves)
        while legal := game.legal():
            game = game.play(random.choice(legal))
            moves = moves + 1
    return moves


def steps_in(environment: HermannEnv | SoloEnv) -> int:
    _, info = environment.reset(seed=FIRST_REPORTED_DEAL)
    for _ in range(MOVES):
        action = random.choice(info["action_mask"].view(bool).nonzero()[0].tolist())
        _, _, is_over, _, info = environment.step(action)
        if is_over:
            _, info = environment.reset()
    return MOVES


def solo_steps() -> int:
    """The steps that retire the four seats are timed, and not counted."""
    environment = env()
    steps = 0
    while steps < MOVES:
        environment.reset()
        for _ in environment.agent_iter():
            observation, _, is_over, _, _ = environment.last()
            legal = observation["action_mask"].nonzero()[0].tolist()
            environment.step(None if is_over else random.choice(legal))
            if not is_over:
                steps += 1
    return steps


class Bidder:
    phases = frozenset({"bid"})
    otherwise = "book"

    def choose(self, view: solo.View, legal: list[str]) -> str:
        hearts = sum(card.suit == "H" for card in view.hand)
        return "question" if hearts >= 3 and "question" in legal else "pass"


def bidders_deals() -> int:
    solo.simulate(DEALS, first=FIRST_REPORTED_DEAL, players=Bidder, rows=False, jobs=1)
    return DEALS


def per_second(work: Callable[[], int]) -> float:
    began = process_time()
    return work() / (process_time() - began)


def simulate(*options: str) -> int:
    """The command, but for starting Python."""
    arguments = f"simulate --first {FIRST_REPORTED_DEAL} --deals {ROWS} --jobs 1".split()
    result = CliRunner().invoke(solo_command, [*arguments, *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return ROWS


def medians(ours: Callable[[], int], peer: Callable[[], float], rounds: int) -> list[float]:
    """Our rate, the peer's, and their ratio."""
    ours()  # compiles
    rates = [(per_second(ours), peer()) for _ in range(rounds)]
    our_rates, peers_rates = zip(*rates, strict=True)
    ratios = [our_rate / peers_rate for our_rate, peers_rate in rates]
    return [median(our_rates), median(peers_rates), median(ratios)]


@click.command(help=__doc__)
@click.option("--rounds", default=5, show_default=True)
def main(rounds: int) -> None:
    moves, games = partial(per_second, euchre_moves), partial(euchre_rate, 2000)
    contests: dict[str, tuple[Callable[[], int], Callable[[], float]]] = {
        "Hermann's Game, moves": (hermann_moves, moves),
        "Solo's Game, moves": (solo_moves, moves),
        "HermannEnv, steps": (lambda: steps_in(HermannEnv()), moves),
        "Solo's env, steps": (solo_steps, moves),
        "SoloEnv against master, steps": (lambda: steps_in(SoloEnv(opponents="master")), moves),
        "Four Python bidders, deals": (bidders_deals, games),
    }
    rows = []
    for name, (ours, peer) in contests.items():
        our_rate, peers_rate, ratio = medians(ours, peer, rounds)
        written = f"{ratio:.2f}" if ratio > 0.5 else f"1/{1 / ratio:.1f}"
        rows.append((name, f"{our_rate:,.0f}", f"{peers_rate:,.0f}", written))
    click.echo(format_table(["", "A second", "Euchre", "Ratio"], rows) + "\n")

    rows = []
    with TemporaryDirectory() as folder:
        for name in "rows.parquet", "rows.csv", "rows.csv.gz":
            path = Path(folder, name)
            writing = partial(simulate, "--out", str(path))
            our_rate, _, ratio = medians(writing, partial(per_second, simulate), rounds)
            size = path.stat().st_size / ROWS
            rows.append((name, f"{our_rate:,.0f}", f"{1 / ratio:.2f}", f"{size:.1f}"))
    click.echo(format_table(["--out", "Rows a second", "Times as long", "Bytes a row"], rows))


if __name__ == "__main__":
    main()
