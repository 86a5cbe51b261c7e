"""Policies: players that decide without search, at random, by heuristics or from a book."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Integers, Records, inline, kernel
from dealkit.jit.splitmix import GOLDEN, draw_bit
from solo_sim.book.entries import ENTRIES, look_up
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import Game, play
from solo_sim.compiled.public_state import (
    BIDDING,
    CALLING,
    CHOOSING,
    OVER,
    PLAYING,
    Move,
    PublicState,
    legal_moves,
)
from solo_sim.players.bidding import choose_bid, choose_call, choose_trumps
from solo_sim.players.card_play import choose_lead, choose_reply
from solo_sim.players.styles import STEADY, Player
from solo_sim.players.tou import choose_ending

NO_BOOK = -1
STYLE = np.dtype([(name, np.int64) for name in ("is_random", "is_expert", "book", *STEADY)])


class Policies(NamedTuple):
    """The policies of the four seats, as kernels read them."""

    styles: Records  # by seat
    books: Integers  # a style names its row


def pack_policies(players: Sequence[Player]) -> Policies:
    books = list(dict.fromkeys(player.book.slots for player in players if player.book))
    styles = [
        (
            player.thresholds is None,
            player.is_expert,
            books.index(player.book.slots) if player.book else NO_BOOK,
            *((player.thresholds or STEADY)[name] for name in STEADY),
        )
        for player in players
    ]
    rows = np.frombuffer(bytearray().join(books), np.int8).reshape(len(books), ENTRIES)
    return Policies(np.array(styles, STYLE), rows)


@inline
def choose_by_policy(
    policies: Policies, public: PublicState, hand: CardSet, random_state: np.uint64
) -> Move:
    """The move of the seat whose turn it is, from the public state and its hand alone."""
    legal = legal_moves(public, hand)
    is_forced = (legal & (legal - 1)) == 0
    if is_forced:
        return lowest_bit(legal)
    style, phase = policies.styles[public["to_move"]], public["phase"]
    if style["is_random"]:
        return draw_bit(random_state, legal)
    if phase == PLAYING:
        return choose_reply(public, hand, legal) if public["led"] else choose_lead(public, hand)
    if phase == CHOOSING:
        return choose_ending(style, public, hand)
    if style["book"] != NO_BOOK:
        written = look_up(policies.books[style["book"]], public, hand, legal)
        if written:
            return lowest_bit(written)
    if phase == BIDDING:
        return choose_bid(style, public, hand, legal)
    return choose_call(public, hand, legal) if phase == CALLING else choose_trumps(hand, legal)


@kernel
def roll_out(policies: Policies, game: Game, random_state: np.uint64) -> None:
    """Play the game to its end, each seat by its policy."""
    public = game["public"]
    while public["phase"] != OVER:
        random_state += GOLDEN
        play(
            game, choose_by_policy(policies, public, game["hands"][public["to_move"]], random_state)
        )
