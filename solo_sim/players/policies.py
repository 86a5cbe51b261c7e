"""Policies: players that decide without search, at random or by heuristics, book or network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Records, inline, kernel
from dealkit.jit.splitmix import GOLDEN, draw_bit
from solo_sim.book.entries import ENTRIES, look_up
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import PackedGame, finish_trick, lead, play, reply
from solo_sim.compiled.public_state import (
    BIDDING,
    CALLING,
    CHOOSING,
    OVER,
    PLAYING,
    SEATS,
    TRICKS,
    MoveSet,
    PackedMove,
    PublicState,
    as_index,
    legal_cards,
    legal_moves,
)
from solo_sim.players.bidding import choose_bid, choose_call, choose_trumps
from solo_sim.players.card_play import (
    choose_ending,
    choose_ending_by_chart,
    choose_lead,
    choose_reply,
)
from solo_sim.players.master.choice import STAKES, choose_by_network, odds_for_tou
from solo_sim.players.master.weights import pack_networks
from solo_sim.players.styles import NO_TOU_RULE, STEADY, Player, Style

NO_BOOK = NO_NETWORK = -1
STYLE = np.dtype(
    [
        (name, np.int64)
        for name in (
            "bids_at_random",
            "plays_at_random",
            "is_expert",
            "effort",
            "tou_risk",
            "book",
            "network",
            *STEADY,
        )
    ]
    + [("tou_odds", np.int16, STAKES)],
    align=True,
)


class Policies(NamedTuple):
    """The policies of the four seats, as kernels read them."""

    styles: Records  # by seat
    books: Integers  # a style names its row
    networks: Records | None  # likewise. None if no seat has one, which spares compiling them.


def pack_policies(players: Sequence[Player]) -> Policies:
    books = list(dict.fromkeys(player.book.slots for player in players if player.book))
    networks = list(dict.fromkeys(player.network for player in players if player.network))
    styles = np.zeros(len(players), STYLE)
    for style, player in zip(styles, players, strict=True):
        style["bids_at_random"] = player.bids_at_random
        style["plays_at_random"] = player.plays_at_random
        style["is_expert"] = player.is_expert
        style["effort"] = player.effort
        style["tou_risk"] = player.tou_risk
        style["book"] = books.index(player.book.slots) if player.book else NO_BOOK
        style["network"] = networks.index(player.network) if player.network else NO_NETWORK
        style["tou_odds"] = _tou_odds(player)
        for name in STEADY:
            style[name] = player.thresholds[name]
    rows = np.frombuffer(bytearray().join(books), np.int8).reshape(len(books), ENTRIES)
    return Policies(styles, rows, pack_networks(networks) if networks else None)


def _tou_odds(player: Player) -> Integers | int:
    tariff = player.book.tariff if player.book else player.tariff
    return odds_for_tou(tariff) if player.network and tariff else 0


@inline
def moves_at_random(style: Style, public: PublicState) -> bool:
    return bool(style["plays_at_random"] if public["phase"] >= PLAYING else style["bids_at_random"])


@inline
def choose_by_policy(
    policies: Policies, public: PublicState, hand: CardSet, random_state: np.uint64
) -> PackedMove:
    """The move of the seat whose turn it is, from the public state and its hand alone."""
    legal = legal_moves(public, hand)
    is_forced = (legal & (legal - 1)) == 0
    if is_forced:
        return lowest_bit(legal)
    style, phase = policies.styles[public["to_move"]], public["phase"]
    if moves_at_random(style, public):
        return draw_bit(random_state, legal)
    if phase >= PLAYING:
        return _choose_in_play(policies.networks, style, public, hand, legal)
    if style["book"] != NO_BOOK:
        written = look_up(policies.books[style["book"]], public, hand, legal)
        if written:
            return lowest_bit(written)
    if phase == BIDDING:
        return choose_bid(style, public, hand, legal)
    return choose_call(public, hand, legal) if phase == CALLING else choose_trumps(hand, legal)


@inline
def _choose_in_play(
    networks: Records | None, style: Style, public: PublicState, hand: CardSet, legal: MoveSet
) -> PackedMove:
    if public["phase"] == CHOOSING and style["tou_risk"] != NO_TOU_RULE:
        return choose_ending_by_chart(style, public, hand)
    if networks is not None:  # noqa: SIM102 - numba drops the branch only if it stands alone
        if style["network"] != NO_NETWORK:
            return choose_by_network(networks[style["network"]], style, public, hand, legal)
    if public["phase"] == CHOOSING:
        return choose_ending(style, public, hand)
    return choose_reply(public, hand, legal) if public["led"] else choose_lead(public, hand)


@kernel
def roll_out(policies: Policies, game: PackedGame, random_state: np.uint64) -> None:
    """Play the game to its end, each seat by its policy."""
    public = game["public"]
    while public["phase"] != OVER:
        random_state += GOLDEN
        hand = game["hands"][as_index(public["to_move"])]
        play(game, choose_by_policy(policies, public, hand, random_state))


@inline
def all_play_by_heuristics(policies: Policies) -> bool:
    others = 0
    for seat in range(SEATS):
        style = policies.styles[seat]
        others |= style["plays_at_random"] | (style["network"] != NO_NETWORK)
    return not others


@kernel
def play_tricks_by_heuristics(game: PackedGame) -> None:
    """Until the game is over, or there is the choice of a Tou.

    A whole trick is quicker than its four moves, since the processor can foresee its stages.
    """
    public, hands = game["public"], game["hands"]
    while public["tricks_played"] < TRICKS - 1:
        lead(game, choose_lead(public, hands[as_index(public["to_move"])]))
        for _ in range(SEATS - 1):
            hand = hands[as_index(public["to_move"])]
            legal = legal_cards(public, hand)
            has_choice = legal & (legal - 1)
            reply(game, choose_reply(public, hand, legal) if has_choice else lowest_bit(legal))
        finish_trick(game)
        if public["phase"] == CHOOSING:
            return
    lead(game, lowest_bit(hands[as_index(public["to_move"])]))
    for _ in range(SEATS - 1):
        reply(game, lowest_bit(hands[as_index(public["to_move"])]))
    finish_trick(game)
