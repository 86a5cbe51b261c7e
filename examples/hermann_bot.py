"""Try it with `hermann simulate --player examples/hermann_bot.py:Bot`."""

from itertools import pairwise
from random import Random

from hermann_solver.api import Game, View

RANKS = "A23456789TJQK"


class Bot:
    """Guesses the hidden cards, and makes the move that leaves the best position."""

    rng: Random

    def choose(self, view: View, legal: list[str]) -> str | None:
        guess = Game.sample(view, self.rng)
        values = {move: value(guess.play(move).view()) for move in legal if move != "deal"}
        best = max(values, key=values.__getitem__, default=None)
        # Only a move that gains is made, so that no position comes twice.
        if best and values[best] > value(view):
            return best
        return "deal" if "deal" in legal else None


def value(view: View) -> int:
    """Cards that are piled or in a run count for a position, and face-down ones against it."""
    total = 30 * len(view.pile)
    for column in view.columns:
        total += 10 * sum(
            RANKS.index(card.rank) + 1 == RANKS.index(below.rank) and card.is_red != below.is_red
            for below, card in pairwise(column.up)
        )
        hidden = len(column.down)
        total -= 2 * hidden + hidden * (20 - hidden) // 4  # a short column's last cards count most
        if not column.up:
            total += 1
    return total
