"""Players and games for the tests of Solo."""

from functools import cache

from dealkit.errors import IllegalMoveError
from solo_sim.chart.suits import CallRule, TrumpsRule
from solo_sim.compiled.notation import written_moves
from solo_sim.plain.cards import deal_hands
from solo_sim.plain.game import Rules, replay, view_of
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.names import parse_players
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.simulation import simulate
from tests.support import ROOT

BOT = f"{ROOT}/examples/solo_bot.py:Bot"
THRESHOLDS = f"{ROOT}/examples/solo_thresholds.toml"
EFFORT = 8


@cache
def seated(names, bidding="first", effort=EFFORT):
    rules = Rules(bidding)
    return Seating(
        parse_players(names, rules, DEFAULT_TARIFF), GameConditions(rules, effort=effort)
    )


def lines_of(deals, seating):
    return zip(deals, map(written_moves, simulate(deals, seating)), strict=True)


@cache
def first_thousand_games(name, bidding):
    """The moves of each, by deal. Several tests look at them, and the expert's take seconds."""
    return dict(lines_of(range(1, 1001), seated(name, bidding)))


def every_turn(deals, seating):
    """The deal, the moves so far, and the game after them."""
    for deal, moves in lines_of(deals, seating):
        for length in range(len(moves)):
            yield (
                deal,
                moves[:length],
                replay(deal_hands(deal), seating.conditions.rules, moves[:length]),
            )


def seen(hands, game):
    """What the seat to move would know after the same moves, if they are legal."""
    try:
        other = replay(hands, game.rules, [move for _, move in game.moves])
    except IllegalMoveError:
        return None
    view = view_of(other, game.to_move, {})
    return other.to_move, view._replace(hand=sorted(view.hand))


SUIT_RULES = {
    "question": CallRule((1, 2, 0, 3), ("D", "H", "CS")),
    "verscheih": CallRule((0, 1, 2, 3), ("H", "D", "CS")),
    "large": CallRule((3, 0, 2, 1), ("CS", "D", "H")),
    "trumps": TrumpsRule(1, ("D", "CS", "H")),
}
