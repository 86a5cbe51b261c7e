"""The exact play of endings, by which the players' losses there are measured."""

from collections import Counter
from itertools import permutations

from benchmarks.hermann_endings import PerfectPlayer
from hermann_solver.compiled.board import CODES
from hermann_solver.game import Game
from hermann_solver.plain.position import Rules
from hermann_solver.players.names import Player
from hermann_solver.players.referee import play_built_in
from tests.hermann.positions import ending


def worlds(seed):
    """An ending in which three cards lie face down, with each order of them."""
    position = ending(seed, Rules(), 44)
    sizes = {id(column): len(column.down + column.up) for column in position.columns}
    position.columns.sort(key=lambda column: (sizes[id(column)] < 2, sizes[id(column)]))
    for number, column in enumerate(position.columns):
        cards = column.down + column.up
        column.down, column.up = cards[: number < 3], cards[number < 3 :]
    hidden = [column.down[0] for column in position.columns[:3]]
    for cards in {tuple(map(CODES.get, order)): order for order in permutations(hidden)}.values():
        for column, card in zip(position.columns, cards, strict=False):
            column.down = [card]
        yield position.copy()


def test_perfect_play_lies_between_the_planner_and_open_cards():
    gaps = Counter()
    for seed in *range(10), 33, 37, 84, 296, 344:
        positions = list(worlds(seed))
        with_open_cards = sum(Game(position).solve().result == "won" for position in positions)
        by_planner = sum(play_built_in(Player("planner"), p).end.is_won for p in positions)
        perfect, count = (player := PerfectPlayer(positions[0].as_seen())).wins()
        assert player.is_exact
        assert count == len(positions)
        assert by_planner <= perfect <= with_open_cards
        gaps.update(planner=perfect - by_planner, open_cards=with_open_cards - perfect)
    assert gaps["open_cards"] > 0 < gaps["planner"]
