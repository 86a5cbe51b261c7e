"""Drawing whole deals that fit one player's view.

The unseen cards are dealt at random, and the game so far is replayed on them. A deal is thrown out
if a move would have been illegal, or if it would have led to another public state. It is kept
with half the chance for each point of *surprise*: moves that the model of their player would not
have made. So the deals that are kept are independent, and need no weights.
"""

from collections.abc import Mapping
from typing import NewType

import numpy as np

from dealkit.jit.bits import bit_count, lowest_bit
from dealkit.jit.kernel import Record, inline, kernel, new_record
from dealkit.jit.splitmix import GOLDEN, draw_below, mix
from solo_sim.compiled.cards import (
    BLACK_QUEENS,
    CARDS,
    DEALT_SPADILLE,
    HEARTS,
    PLAIN,
    CardSet,
    as_dealt,
    has,
)
from solo_sim.compiled.game import PackedGame, play, start
from solo_sim.compiled.public_state import (
    ASK,
    BID_SOLO,
    BIDDING,
    KNOCK,
    NOBODY,
    PASS,
    PLAYING,
    SEATS,
    TRICKS,
    VERSCHEIH,
    PackedMove,
    PublicState,
    legal_moves,
)
from solo_sim.players.bidding import strength
from solo_sim.players.policies import Policies, choose_by_policy, moves_at_random

Sampler = NewType("Sampler", Record)

THROWN_OUT, _IMPOSSIBLE = -1, 1 << 30

SAMPLER = np.dtype(
    [
        # The surprise of each kind of move.
        ("odd_pass", np.int64),
        ("odd_bid", np.int64),
        ("odd_contract", np.int64),  # a call, or a choice of trumps
        ("odd_card", np.int64),  # or choice of a Tou
        ("odd_player", np.int64),  # besides, for the first odd card of each seat
        # After so many surprising deals in a row, a point more is forgiven from then on.
        ("patience", np.int64),
        ("forgiven", np.int64),
        ("failures", np.int64),  # the surprising deals in a row, so far
        ("tries", np.int64),  # the deals that have been looked at
        ("random_state", np.uint64),
        ("known", np.int64, SEATS),  # cards as dealt
        ("barred", np.int64, SEATS),
        ("unplaced", np.int8, CARDS),
    ],
    align=True,
)


def new_sampler(surprises: Mapping[str, int]) -> Sampler:
    sampler = Sampler(new_record(SAMPLER))
    for name, points in surprises.items():
        sampler[name] = points
    return sampler


@kernel
def take_view(
    sampler: Sampler, public: PublicState, hand: CardSet, random_state: np.uint64
) -> None:
    """Prepare to sample for this view. Cards whose holder is certain are placed at once."""
    known, barred, trumps = sampler["known"], sampler["barred"], public["trumps"]
    for seat in range(SEATS):
        known[seat] = as_dealt(public["played"][seat], trumps)
        barred[seat] = as_dealt(public["shown_void"][seat], trumps)
        if seat < public["length"] and public["moves"][seat] == KNOCK:
            known[seat] |= BLACK_QUEENS
    known[public["to_move"]] |= as_dealt(hand, trumps) if public["phase"] >= PLAYING else hand
    if public["phase"] != BIDDING and public["game"] == VERSCHEIH:
        known[public["declarer"]] |= DEALT_SPADILLE
    if public["partner"] != NOBODY:
        known[public["partner"]] |= public["called"]

    unplaced = PLAIN ^ (known[0] | known[1] | known[2] | known[3])
    barred[public["to_move"]] = PLAIN
    for seat in range(SEATS):
        only_here = unplaced & barred[seat - 1] & barred[seat - 2] & barred[seat - 3]
        known[seat] |= only_here
        unplaced ^= only_here
    for place in range(bit_count(unplaced)):
        sampler["unplaced"][place] = lowest_bit(unplaced)
        unplaced &= unplaced - 1
    sampler["failures"], sampler["forgiven"], sampler["random_state"] = 0, 0, mix(random_state)


@kernel
def draw_game(sampler: Sampler, models: Policies, public: PublicState, game: PackedGame) -> int:
    """Fill `game` with a random deal, played up to the public state. Return its surprise."""
    surprise = THROWN_OUT
    while surprise == THROWN_OUT:
        surprise = try_game(sampler, models, public, game)
    return surprise


@kernel
def try_game(sampler: Sampler, models: Policies, public: PublicState, game: PackedGame) -> int:
    """Like `draw_game`, but it looks at one deal only, which may be THROWN_OUT."""
    sampler["tries"] += 1
    if not _deal_unseen(sampler, game):
        return THROWN_OUT
    sampler["random_state"] += GOLDEN
    # The zeros at the end of a random number: each further one has half the chance.
    allowed = sampler["forgiven"] + lowest_bit(int(np.int64(mix(sampler["random_state"]))))
    surprise = _replay(sampler, models, public, game, allowed)
    if surprise <= allowed:
        sampler["failures"] = 0
        return surprise
    sampler["failures"] += surprise != _IMPOSSIBLE
    if sampler["failures"] == sampler["patience"]:
        sampler["failures"], sampler["forgiven"] = 0, sampler["forgiven"] + 1
    return THROWN_OUT


@inline
def _deal_unseen(sampler: Sampler, game: PackedGame) -> bool:
    """Deal the unplaced cards. False if a seat gets one of a suit that it has shown out of."""
    known, cards, random_state = sampler["known"], sampler["unplaced"], sampler["random_state"]
    left = CARDS - bit_count(known[0] | known[1] | known[2] | known[3])
    for seat in range(SEATS):
        drawn = 0
        for _ in range(TRICKS - bit_count(known[seat])):
            random_state += GOLDEN
            place = draw_below(random_state, left)
            left -= 1
            cards[place], cards[left] = cards[left], cards[place]
            drawn |= 1 << cards[left]
        sampler["random_state"], game["hands"][seat] = random_state, known[seat] | drawn
        if drawn & sampler["barred"][seat]:
            return False
    return True


@inline
def _replay(
    sampler: Sampler, models: Policies, public: PublicState, game: PackedGame, allowed: int
) -> int:
    """The surprise of the moves so far on this deal. It stops counting beyond `allowed`."""
    start(game, public["rules"])
    replayed, surprise, odd_players = game["public"], 0, 0
    for move in public["moves"][: public["length"]]:
        seat = replayed["to_move"]
        if not has(legal_moves(replayed, game["hands"][seat]), move):
            return _IMPOSSIBLE
        if seat != public["to_move"] and not moves_at_random(models.styles[seat], replayed):
            points = _surprise(sampler, models, replayed, game["hands"][seat], move)
            if points and replayed["phase"] >= PLAYING and not has(odd_players, seat):
                points, odd_players = points + sampler["odd_player"], odd_players | (1 << seat)
            surprise += points
            if surprise > allowed:
                return surprise
        play(game, move)
    is_same = replayed["phase"] == public["phase"] and replayed["partner"] == public["partner"]
    return surprise if is_same else _IMPOSSIBLE


@inline
def _surprise(
    sampler: Sampler, models: Policies, public: PublicState, hand: CardSet, move: PackedMove
) -> int:
    """The points for one move, which are none if the seat's model would have made it."""
    if public["phase"] >= PLAYING:
        points: int = sampler["odd_card"]
    elif public["phase"] != BIDDING:
        points = sampler["odd_contract"]
    else:
        points = sampler["odd_pass"] if move == PASS else sampler["odd_bid"]
    if not points or choose_by_policy(models, public, hand, sampler["random_state"]) == move:
        return 0
    # The weaker the hand, the odder the bid.
    style, lacking = models.styles[public["to_move"]], 0
    if move == ASK:
        lacking = style["question_1"] - strength(hand, HEARTS)
    elif move >= BID_SOLO and public["phase"] == BIDDING:
        lacking = style["solo_1"] - strength(hand, move - BID_SOLO)
    return points + max(lacking, 0) // 2
