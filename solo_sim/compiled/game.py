"""The referee, who alone sees all four hands."""

import numpy as np

from dealkit.jit.kernel import Record, inline, kernel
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
    Card,
    CardSet,
    Suit,
    arranged,
    beaters,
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
    QUESTION,
    SEATS,
    SOLO,
    STOP,
    TABLE,
    TOU,
    TRICKS,
    TRICKS_TO_WIN,
    VERSCHEIH,
    Move,
    Seat,
    called_suit,
)

Game = Record

GAME = np.dtype(
    [
        ("table", TABLE),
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


@kernel
def deal_cards(game: Game, deal: int) -> None:
    pack = game["pack"]
    for card in range(CARDS):
        pack[card] = card
    shuffle(pack, deal)
    for seat in range(SEATS):
        hand = 0
        for place in range(TRICKS):
            hand |= 1 << pack[seat * TRICKS + place]
        game["hands"][seat] = hand


@kernel
def start(game: Game, may_overcall: bool) -> None:
    """Clear the table for the hands that have been dealt."""
    table = game["table"]
    table["may_overcall"] = may_overcall
    table["phase"], table["game"], table["ending"] = BIDDING, VERSCHEIH, PLAIN_ENDING
    table["open_bids"] = (1 << ASK) | (1 << KNOCK) | _SOLOS
    table["declarer"] = table["partner"] = NOBODY
    table["to_move"] = table["called"] = table["length"] = 0
    table["led"] = table["tricks_played"] = table["trick_takers"] = game["tricks"] = 0
    for seat in range(SEATS):
        table["played"][seat] = table["shown_void"][seat] = 0


@inline
def play(game: Game, move: Move) -> None:
    """Make a legal move."""
    table = game["table"]
    table["moves"][table["length"]] = move
    table["length"] += 1
    if table["phase"] == PLAYING:
        _play_card(game, move)
    elif table["phase"] == BIDDING:
        _hear_bid(game, move)
    elif table["phase"] == CALLING:
        _hear_call(game, move)
    elif table["phase"] == NAMING:
        _start_play(game, move - NAME_TRUMPS)
    else:
        table["ending"], table["phase"] = (FIRST, OVER) if move == STOP else (TOU, PLAYING)


@inline
def declarers_won(game: Game) -> bool:
    tricks: int = game["tricks"]
    if game["table"]["ending"] == TOU:
        # Four tricks or five are the declarers' failed Tou, and one or two the defenders'.
        return tricks == TRICKS or 0 < tricks < TRICKS_TO_WIN
    return tricks >= TRICKS_TO_WIN


@inline
def _holder(game: Game, card: CardSet) -> Seat:
    holder = 0
    for seat in range(SEATS):
        holder += seat * ((game["hands"][seat] & card) != 0)
    return holder


@inline
def _hear_bid(game: Game, bid: Move) -> None:
    table = game["table"]
    if bid != PASS:
        table["declarer"] = table["to_move"]
        if bid == ASK:
            table["game"], table["open_bids"] = QUESTION, (1 << KNOCK) | _SOLOS
        elif bid == KNOCK:
            table["game"], table["open_bids"] = LARGE, _SOLOS
        else:
            table["game"], table["open_bids"] = SOLO, _HEARTS_SOLO & ~(1 << bid)
            table["trumps"] = bid - BID_SOLO
    if table["to_move"] < SEATS - 1 and (bid == PASS or table["may_overcall"]):
        table["to_move"] += 1
    elif table["game"] == SOLO:
        game["partner"] = table["declarer"]
        _start_play(game, table["trumps"])
    else:
        if table["game"] == VERSCHEIH:
            table["declarer"] = _holder(game, DEALT_SPADILLE)
        table["phase"], table["to_move"] = CALLING, table["declarer"]


@inline
def _hear_call(game: Game, call: Move) -> None:
    table = game["table"]
    table["called"] = 1 << (RANKS * called_suit(call) + (KING if call >= CALL_KING else ACE))
    game["partner"] = _holder(game, table["called"])
    if table["game"] == QUESTION:
        _start_play(game, HEARTS)
    else:
        table["phase"] = NAMING
        table["partner"] = table["to_move"] = game["partner"]


@inline
def _start_play(game: Game, trumps: Suit) -> None:
    table, hands = game["table"], game["hands"]
    for seat in range(SEATS):
        hands[seat] = arranged(hands[seat], trumps)
    game["matadors"] = ((hands[table["declarer"]] | hands[game["partner"]]) & MATADORS) == MATADORS
    table["trumps"], table["unplayed"] = trumps, arranged(PLAIN, trumps)
    table["phase"], table["to_move"], table["yet_to_play"] = PLAYING, 0, ALL_SEATS


@inline
def _play_card(game: Game, card: Card) -> None:
    table = game["table"]
    seat, bit = table["to_move"], 1 << card
    game["hands"][seat] ^= bit
    table["unplayed"] ^= bit
    table["played"][seat] |= bit
    table["yet_to_play"] ^= 1 << seat
    if bit == table["called"]:
        table["partner"] = seat
    if not table["led"]:
        table["led"], table["best_card"], table["best_seat"] = suit_of(card), card, seat
    else:
        table["shown_void"][seat] |= 0 if bit & table["led"] else table["led"]
        takes_over = (bit & beaters(table["best_card"])) != 0
        table["best_card"] = card if takes_over else table["best_card"]
        table["best_seat"] = seat if takes_over else table["best_seat"]
    if table["yet_to_play"]:
        table["to_move"] = (seat + 1) % SEATS
    else:
        _finish_trick(game)


@inline
def _finish_trick(game: Game) -> None:
    table = game["table"]
    winner = table["best_seat"]
    game["tricks"] += (winner == table["declarer"]) | (winner == game["partner"])
    table["tricks_played"] += 1
    table["trick_takers"] |= 1 << winner
    table["to_move"], table["led"], table["yet_to_play"] = winner, 0, ALL_SEATS
    if table["tricks_played"] == TRICKS:
        table["phase"] = OVER
    elif table["tricks_played"] == TRICKS_TO_WIN and game["tricks"] % TRICKS_TO_WIN == 0:
        table["phase"] = CHOOSING
