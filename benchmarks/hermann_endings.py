"""How much a player loses after the last deal, against perfect play.

With few cards unseen, the best chance of a view can be worked out exactly. With more, it is at most
the chance of a player who is shown the cards from then on.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from statistics import fmean

import click
import numpy as np
import pandas as pd

from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.jit.kernel import new_record
from dealkit.stats.formatting import format_estimate, format_percent, format_table
from dealkit.stats.intervals import mean, rate
from dealkit.stats.moments import moments
from dealkit.system.threads import MOST_THREADS, Stop, map_chunks, usable_cores
from hermann_solver.compiled.board import CODES, ROWS, pack
from hermann_solver.game import Game
from hermann_solver.plain import engine
from hermann_solver.plain.position import Position, Rules
from hermann_solver.players.defaults import DEFAULT_EFFORT
from hermann_solver.players.names import parse_player
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.planner import MOST_STATES
from hermann_solver.players.planner.plans import (
    LAST_STEP,
    Breadth,
    find_last_step,
    find_plans,
    new_plan_search,
    ranked_plans,
    take_last_step,
)
from hermann_solver.players.planner.rollouts import wins_within
from hermann_solver.players.planner.search import is_complete
from hermann_solver.players.referee import play_built_in
from hermann_solver.players.view import count_unseen
from hermann_solver.pool.states import POOL, Pool, enter_pool, pool_key
from hermann_solver.proof.prover import own_prover
from hermann_solver.search import NO_LIMIT

UNSEEN_AT_MOST = (45, 20, 15, 10, 5)  # the last is solved exactly
WAYS = 120  # in which that many cards can lie
# A short search mostly finds a plan that wins all that can be won.
BREADTHS = [Breadth(states, 1, 1 << 30) for states in (100, MOST_STATES)]


def worlds_of(position: Position) -> Iterator[Position]:
    """A *world* has the same view, and the face-down cards in one of their orders."""
    hidden = [card for column in position.columns for card in column.down]
    for order in {tuple(map(CODES.get, cards)): cards for cards in permutations(hidden)}.values():
        world, cards = position.copy(), iter(order)
        for column in world.columns:
            column.down = [next(cards) for _ in column.down]
        yield world


class PerfectPlayer:
    """For the worlds of one view after the last deal."""

    def __init__(self, worlds: Sequence[Position]) -> None:
        self._board, self._seen = pack(worlds[0].as_seen())
        self._search = new_plan_search(networks_of(), MOST_STATES)
        self._known: dict[tuple[object, ...], int] = {}
        self._worlds = [pack(world)[1] for world in worlds]
        self.is_exact = True  # unless a search was too large to finish

    def wins(self) -> int:
        """In how many worlds the best play wins."""
        enter_pool(pool := Pool(new_record(POOL)), self._board, self._seen)
        return self._wins(pool, range(len(self._worlds)))

    def _wins(self, pool: Pool, worlds: Sequence[int]) -> int:
        """A world that is lost with open cards makes no difference to any choice."""
        key = (pool_key(pool), *worlds)
        if key not in self._known:
            worlds = [world for world in worlds if self._is_won_with_open_cards(pool, world)]
            # Worlds that differ only in the order of two Aces still share a view at the end.
            is_in_doubt = len(worlds) > 1 and count_unseen(
                pool["board"], self._worlds[worlds[0]], self._seen
            )
            self._known[key] = self._best_plan(pool, worlds) if is_in_doubt else len(worlds)
        return self._known[key]

    def _best_plan(self, pool: Pool, worlds: Sequence[int]) -> int:
        most, search = 0, self._search
        for breadth in BREADTHS:
            count_unseen(pool["board"], self._worlds[worlds[0]], self._seen)
            find_plans(search, pool, self._seen, breadth)
            plans, has_all = ranked_plans(search), is_complete(search.graph)
            last_steps = np.zeros(len(plans), LAST_STEP)
            for plan, last_step in zip(plans, last_steps, strict=True):
                find_last_step(search, plan, last_step)
            for last_step in last_steps:
                most = max(most, sum(self._wins(*view) for view in self._views(last_step, worlds)))
                if most == len(worlds):
                    return most
            if has_all:
                return most
        self.is_exact = False
        return len(worlds)

    def _views(self, last_step: np.void, worlds: Sequence[int]) -> list[tuple[Pool, list[int]]]:
        """The states that a plan leads to, each with the worlds in which it does."""
        ends, members = {}, defaultdict(list)
        for world in worlds:
            take_last_step(last_step, self._worlds[world], end := Pool(new_record(POOL)))
            count_unseen(end["board"], self._worlds[world], self._seen)
            ends[key := (pool_key(end), self._seen["unseen"].tobytes())] = end
            members[key].append(world)
        return [(end, members[key]) for key, end in ends.items()]

    def _is_won_with_open_cards(self, pool: Pool, world: int) -> bool:
        scratch = self._search.state["arrangement"]
        return wins_within(NO_LIMIT, own_prover(), pool, self._worlds[world], scratch)


def ending_of(name: str, deal: int) -> dict[str, float]:
    """Whether the game is won, whether it was thrown away from each point on, and the best play."""
    position = engine.lay_out(deal, Rules())
    play = partial(play_built_in, parse_player(name), effort=DEFAULT_EFFORT, random_state=deal)
    line, end = play(position)
    row: dict[str, float] = {"won": end.is_won}
    limits = list(UNSEEN_AT_MOST)
    for move in line:
        engine.play(position, move)
        unseen = sum(len(column.down) for column in position.columns)
        while limits and unseen <= limits[0] and pack(position)[0]["stage"] == ROWS:
            row[str(limits.pop(0))] = not end.is_won and Game(position).solve().result == "won"
            if not limits:
                perfect = PerfectPlayer(worlds := list(worlds_of(position)))
                best, own = perfect.wins() / len(worlds), float(end.is_won)
                if best < 1:  # the game in hand would say more of the luck than of the player
                    own = fmean(play(world).end.is_won for world in worlds)
                row |= {"behind": best - own, "is_open": best < 1, "inexact": not perfect.is_exact}
    return row


@click.command(help=__doc__)
@click.option("--player", default="planner", show_default=True)
@click.option("--first", default=FIRST_REPORTED_DEAL, show_default=True)
@click.option("--deals", default=1500, show_default=True)
@click.option("--jobs", type=click.IntRange(1, MOST_THREADS), default=usable_cores)
def main(player: str, first: int, deals: int, jobs: int) -> None:
    def work(chunk: Sequence[int], _stop: Stop) -> pd.DataFrame:
        return pd.DataFrame(ending_of(player, deal) for deal in chunk)

    chunks = map_chunks(work, range(first, first + deals), 10, jobs)
    rows = pd.concat(table for _, table in chunks).astype(float)
    table = (
        (limit, rows[limit].count(), format_percent(rate(int(rows[limit].sum()), deals)))
        for limit in map(str, UNSEEN_AT_MOST)
    )
    click.echo(f"{player} won {format_percent(rate(int(rows['won'].sum()), deals))}% of the games.")
    click.echo(format_table(["Unseen, at most", "Games", "% lost that open cards win"], table))
    behind = mean(*moments((WAYS * rows["behind"].fillna(0)).round().to_numpy(int)))
    points = format_estimate(behind.scaled(1 / WAYS), 100, 2)
    click.echo(
        f"From the last of these on, perfect play wins {points}"
        f" points more.\nIt can lose {rows['is_open'].sum():.0f} of those views."
        f" {rows['inexact'].sum():.0f} were too large, and count in its favour."
    )


if __name__ == "__main__":
    main()
