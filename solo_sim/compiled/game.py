"""A whole game: the public state and all four hands. Players are never handed it."""

from typing import NewType

import numpy as np

from dealkit.jit.kernel import Record, inline, kernel, new_record
from dealkit.jit.splitmix import shuffle
from solo_sim.compiled.cards import (
    ACE,
    CARDS,
    DEALT_SPADILLE,
    HEARTS,
    KING,
    MATADORS,
    PLAIN,
    RANKS,
    TRUMPS,
    Card,
    CardSet,
    Suit,
    arranged,
    beaters,
    has,
    next_above,
    next_below,
    suit_of,
)
from solo_sim.compiled.public_state import (
    ALL_SEATS,
    ALL_SUITS,
    ASK,
    BID_SOLO,
    BIDDING,
    CALL_KING,
    CALLING,
    CHOOSING,
    FIRST,
    KNOCK,
    LARGE,
    NAME_TRUMPS,
    NAMING,
    NOBODY,
    OVER,
    PASS,
    PLAIN_ENDING,
    PLAYING,
    PUBLIC_STATE,
    QUESTION,
    SEATS,
    SOLO,
    STOP,
    TOU,
    TRICKS,
    TRICKS_TO_WIN,
    VERSCHEIH,
    PackedMove,
    PackedRules,
    PublicState,
    Seat,
    as_index,
    called_suit,
    kind_of_play,
)

PackedGame = NewType("PackedGame", Record)

GAME = np.dtype(
    [
        ("public", PUBLIC_STATE),
        ("hands", np.int64, SEATS),
        ("partner", np.int64),  # the declarer itself in a Solo
        ("tricks", np.int64),  # the declarers'
        ("matadors", np.int64),
        ("pack", np.int8, CARDS),
    ],
    align=True,
)

_SOLOS = ALL_SUITS << BID_SOLO
_HEARTS_SOLO = 1 << (BID_SOLO + HEARTS)


def new_game() -> PackedGame:
    """An empty game, for `deal_cards` and `start` to fill."""
    return PackedGame(new_record(GAME))


@kernel
def deal_cards(game: PackedGame, deal: int) -> None:
    shuffle_pack(game, deal)
    hand_out(game)


@inline
def shuffle_pack(game: PackedGame, deal: int) -> None:
    pack = game["pack"]
    for card in range(CARDS):
        pack[card] = card
    shuffle(pack, deal)


@inline
def hand_out(game: PackedGame) -> None:
    for seat in range(SEATS):
        hand = 0
        for place in range(TRICKS):
            hand |= 1 << game["pack"][seat * TRICKS + place]
        game["hands"][seat] = hand


@kernel
def start(game: PackedGame, rules: PackedRules) -> None:
    """Begin the bidding, with the hands that have been dealt."""
    public = game["public"]
    public["rules"] = rules
    public["phase"], public["game"], public["ending"] = BIDDING, VERSCHEIH, PLAIN_ENDING
    public["open_bids"] = (1 << ASK) | (1 << KNOCK) | _SOLOS
    public["declarer"] = public["partner"] = NOBODY
    public["to_move"] = public["called"] = public["length"] = 0
    public["led"] = public["tricks_played"] = public["trick_takers"] = game["tricks"] = 0
    for seat in range(SEATS):
        public["played"][seat] = public["shown_void"][seat] = public["taken"][seat] = 0
    forget_clues(public)


@inline
def play(game: PackedGame, move: PackedMove) -> None:
    """Make a legal move."""
    public = game["public"]
    _write_down(public, move)
    if public["phase"] == PLAYING:
        _play_card(game, move)
    elif public["phase"] == BIDDING:
        _hear_bid(game, move)
    elif public["phase"] == CALLING:
        _hear_call(game, move)
    elif public["phase"] == NAMING:
        _start_play(game, move - NAME_TRUMPS)
    else:
        public["ending"], public["phase"] = (FIRST, OVER) if move == STOP else (TOU, PLAYING)


@inline
def lead(game: PackedGame, card: Card) -> None:
    """With `reply` and `finish_trick`, a quick `play` for the rest of a game.

    It notes only what the heuristics need: no clues, nor each seat's cards and tricks.
    """
    _write_down(game["public"], card)
    _add_lead(game, card)


@inline
def reply(game: PackedGame, card: Card) -> None:
    _write_down(game["public"], card)
    _add_reply(game, card)


@inline
def declarers_won(game: PackedGame) -> bool:
    return are_enough(game["tricks"], game["public"]["ending"])


@inline
def are_enough(tricks: int, ending: int) -> bool:
    """Whether declarers who end with so many tricks have won."""
    if ending == TOU:
        # Four tricks or five are the declarers' failed Tou, and one or two the defenders'.
        return tricks == TRICKS or 0 < tricks < TRICKS_TO_WIN
    return tricks >= TRICKS_TO_WIN


@inline
def _holder(game: PackedGame, card: CardSet) -> Seat:
    holder = 0
    for seat in range(SEATS):
        holder += seat * ((game["hands"][seat] & card) != 0)
    return holder


@inline
def _hear_bid(game: PackedGame, bid: PackedMove) -> None:
    public = game["public"]
    if bid != PASS:
        public["declarer"] = public["to_move"]
        if bid == ASK:
            public["game"], public["open_bids"] = QUESTION, (1 << KNOCK) | _SOLOS
        elif bid == KNOCK:
            public["game"], public["open_bids"] = LARGE, _SOLOS
        else:
            public["game"], public["open_bids"] = SOLO, _HEARTS_SOLO & ~(1 << bid)
            public["trumps"] = bid - BID_SOLO
    if public["to_move"] < SEATS - 1 and (bid == PASS or public["rules"]["may_overcall"]):
        public["to_move"] += 1
    elif public["game"] == SOLO:
        game["partner"] = public["declarer"]
        _start_play(game, public["trumps"])
    else:
        if public["game"] == VERSCHEIH:
            public["declarer"] = _holder(game, DEALT_SPADILLE)
        public["phase"], public["to_move"] = CALLING, public["declarer"]


@inline
def _hear_call(game: PackedGame, call: PackedMove) -> None:
    public = game["public"]
    public["called"] = 1 << (RANKS * called_suit(call) + (KING if call >= CALL_KING else ACE))
    game["partner"] = _holder(game, public["called"])
    if public["game"] == QUESTION:
        _start_play(game, HEARTS)
    else:
        public["phase"] = NAMING
        public["partner"] = public["to_move"] = game["partner"]


@inline
def _start_play(game: PackedGame, trumps: Suit) -> None:
    public, hands = game["public"], game["hands"]
    for seat in range(SEATS):
        hands[seat] = arranged(hands[seat], trumps)
    game["matadors"] = ((hands[public["declarer"]] | hands[game["partner"]]) & MATADORS) == MATADORS
    public["trumps"], public["unplayed"] = trumps, arranged(PLAIN, trumps)
    public["phase"], public["to_move"], public["yet_to_play"] = PLAYING, 0, ALL_SEATS


@inline
def _write_down(public: PublicState, move: PackedMove) -> None:
    public["moves"][np.uint8(public["length"])] = move
    public["length"] += 1


@inline
def _play_card(game: PackedGame, card: Card) -> None:
    note_clues(game["public"], card)
    game["public"]["played"][as_index(game["public"]["to_move"])] |= 1 << card
    if game["public"]["led"]:
        _add_reply(game, card)
    else:
        _add_lead(game, card)
    if not game["public"]["yet_to_play"]:
        game["public"]["taken"][as_index(game["public"]["best_seat"])] += 1
        finish_trick(game)


@inline
def _add_lead(game: PackedGame, card: Card) -> None:
    public = game["public"]
    public["led"], public["best_card"], public["best_seat"] = suit_of(card), card, public["to_move"]
    _give_up(game, card)


@inline
def _add_reply(game: PackedGame, card: Card) -> None:
    public = game["public"]
    seat, takes_over = as_index(public["to_move"]), has(beaters(public["best_card"]), card)
    public["shown_void"][seat] |= 0 if has(public["led"], card) else public["led"]
    public["best_card"] = card if takes_over else public["best_card"]
    public["best_seat"] = seat if takes_over else public["best_seat"]
    _give_up(game, card)


@inline
def _give_up(game: PackedGame, card: Card) -> None:
    """Take the card from the hand, and pass the turn on."""
    public = game["public"]
    seat, bit = as_index(public["to_move"]), 1 << card
    game["hands"][seat] ^= bit
    public["unplayed"] ^= bit
    public["yet_to_play"] ^= 1 << seat
    public["partner"] = seat if bit == public["called"] else public["partner"]
    public["to_move"] = as_index(seat + 1)


@inline
def finish_trick(game: PackedGame) -> None:
    public = game["public"]
    winner = as_index(public["best_seat"])
    game["tricks"] += (winner == public["declarer"]) | (winner == game["partner"])
    public["tricks_played"] += 1
    public["trick_takers"] |= 1 << winner
    public["to_move"], public["led"], public["yet_to_play"] = winner, 0, ALL_SEATS
    if public["tricks_played"] == TRICKS:
        public["phase"] = OVER
    elif public["tricks_played"] == TRICKS_TO_WIN and game["tricks"] % TRICKS_TO_WIN == 0:
        public["phase"] = CHOOSING


@inline
def forget_clues(public: PublicState) -> None:
    public["leads"] = 0
    for seat in range(SEATS):
        public["beside"][seat] = public["above_winners"][seat] = 0
        for winning in range(SEATS):
            public["ducked"][seat, winning] = 0


@inline
def note_clues(public: PublicState, card: Card) -> None:
    """Before the card is played."""
    seat, led, unplayed = as_index(public["to_move"]), public["led"], public["unplayed"]
    winning = as_index(public["best_seat"])
    public["circumstances"][np.uint8(card)] = kind_of_play(public, card) * SEATS + winning
    if not led:
        public["leads"] |= 1 << card
        public["beside"][seat] |= next_above(card, unplayed)
        return
    winners = beaters(public["best_card"])
    takes_over = -has(winners, card)  # as a mask, which spares a branch
    playable = led if has(led, card) else TRUMPS
    public["ducked"][seat, winning] |= winners & playable & ~takes_over
    public["beside"][seat] |= next_below(card, unplayed) & ~takes_over
    public["above_winners"][seat] |= next_above(card, unplayed) & takes_over
