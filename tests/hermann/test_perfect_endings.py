"""The exact play of endings, by which the players' losses there are measured."""

from collections import Counter

from benchmarks.hermann_endings import PerfectPlayer, worlds_of
from hermann_solver.game import Game
from hermann_solver.plain.position import Rules
from hermann_solver.plain.position_file import parse_position
from hermann_solver.players.names import Player
from hermann_solver.players.referee import play_built_in
from tests.hermann.positions import ending


def ending_with_three_hidden_cards(seed):
    position = ending(seed, Rules(), 44)
    sizes = {id(column): len(column.down + column.up) for column in position.columns}
    position.columns.sort(key=lambda column: (sizes[id(column)] < 2, sizes[id(column)]))
    for number, column in enumerate(position.columns):
        cards = column.down + column.up
        column.down, column.up = cards[: number < 3], cards[number < 3 :]
    return position


def test_perfect_play_lies_between_the_planner_and_open_cards():
    gaps = Counter()
    for seed in *range(10), 33, 37, 84, 296, 344:
        positions = list(worlds_of(ending_with_three_hidden_cards(seed)))
        with_open_cards = sum(Game(position).solve().result == "won" for position in positions)
        by_planner = sum(play_built_in(Player("planner"), p).end.is_won for p in positions)
        perfect = (player := PerfectPlayer(positions)).wins()
        assert player.is_exact
        assert by_planner <= perfect <= with_open_cards
        gaps.update(planner=perfect - by_planner, open_cards=with_open_cards - perfect)
    assert gaps["open_cards"] > 0 < gaps["planner"]


def test_aces_that_are_turned_together_leave_nothing_in_doubt():
    columns = [
        "[AH AS] 2S",
        "2H 3H 4S 5H 6S 7H 8S 9H TS JH QS KH",
        "3S 4H 5S 6H 7S 8H 9S TH JS QH KS",
    ]
    lines = (f"{number}: {cards}" for number, cards in enumerate([*columns, *[""] * 7], 1))
    worlds = list(worlds_of(parse_position("\n".join([*lines, "pile: AC"]))))
    assert PerfectPlayer(worlds).wins() == len(worlds) == 2
