"""The open-hand solver against DDS, where partners sit opposite as they do at bridge."""

from endplay.dds import solve_board
from endplay.types import Card

from benchmarks.dds import bridge_deal, bridge_names
from dealkit.cards import SUITS
from solo_sim.plain.cards import deal_hands
from solo_sim.solving.analysis import analyse


def test_dds_agrees_on_every_lead():
    for deal in range(1, 2001):
        hands, trumps = deal_hands(deal), SUITS[deal % 4]
        names, theirs = bridge_names(trumps), dict(solve_board(bridge_deal(hands, trumps)))
        ours = analyse(hands, trumps, (1, 3)).leads
        assert {Card(names[lead]): tricks for lead, tricks in ours.items()} == theirs
