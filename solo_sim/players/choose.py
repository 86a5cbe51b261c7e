"""The one entry to the built-in players."""

from collections.abc import Sequence

import numpy as np

from dealkit.bits import lowest_bit
from dealkit.kernel import Record, Records, inline
from dealkit.splitmix import draw_bit
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.table import BIDDING, CALLING, NAMING, PLAYING, Move, Table, legal_moves
from solo_sim.players.bidding import choose_bid, choose_call, choose_trumps
from solo_sim.players.card_play import choose_ending, choose_lead, choose_reply
from solo_sim.players.styles import STEADY, Thresholds

STYLE = np.dtype([(name, np.int64) for name in ("is_random", *STEADY)])


def pack_styles(players: Sequence[Thresholds | None]) -> Records:
    rows = [(player is None, *((player or STEADY)[name] for name in STEADY)) for player in players]
    return np.array(rows, STYLE)


@inline
def choose(style: Record, table: Table, hand: CardSet, luck: np.uint64) -> Move:
    """The move of the seat whose turn it is, from the table and its hand alone."""
    legal = legal_moves(table, hand)
    if not legal & legal - 1:
        return lowest_bit(legal)
    if style["is_random"]:
        return draw_bit(luck, legal)
    phase = table["phase"]
    if phase == PLAYING:
        return choose_reply(table, hand, legal) if table["led"] else choose_lead(table, hand)
    if phase == BIDDING:
        return choose_bid(style, table, hand, legal)
    if phase == CALLING:
        return choose_call(table, hand, legal)
    if phase == NAMING:
        return choose_trumps(hand, legal)
    return choose_ending(style, table, hand)
