"""Every hand in every situation of the bidding: what it may bid, and what the book bids."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Records, kernel
from solo_sim.book.entries import entry_of, look_up
from solo_sim.book.file import Book
from solo_sim.compiled.notation import move_names
from solo_sim.compiled.public_state import ASK, BID_SOLO, KNOCK, PASS, PublicState, legal_moves
from solo_sim.plain.cards import HAND_SIZE, PACK
from solo_sim.players.book_learning.contents import every_hand, state_before_bid, turns_to_bid

LISTED = np.dtype(
    [(name, np.int64) for name in ("hand", "entry", "legal", "bid")] + [("is_mirrored", np.bool_)],
    align=True,
)
_STANDING = {PASS: "pass", ASK: "question", KNOCK: "knock", BID_SOLO: "solo"}


class Situation(NamedTuple):
    seat: int
    standing: str = "pass"  # or, with overcalling, the highest bid so far: question, knock or solo


Listing = dict[Situation, Records]  # of LISTED, for each hand that can be held there


def list_bids(book: Book) -> Listing:
    hands = every_hand()
    listing = {}
    for seat, opening, not_held in turns_to_bid(book.rules):
        public = state_before_bid(book.rules, seat, opening)
        held = hands[(hands & not_held) == 0]
        listing[Situation(seat + 1, _STANDING[opening])] = list_hands(book, public, held)
    return listing


def list_hands(book: Book, public: PublicState, hands: Integers) -> Records:
    rows = np.zeros(len(hands), LISTED)
    rows["hand"] = hands
    _look_up_all(np.frombuffer(book.slots, np.int8), public, rows)
    return rows


@kernel
def _look_up_all(book: Integers, public: PublicState, rows: Records) -> None:
    for row in rows:
        row["entry"], row["is_mirrored"] = entry_of(public, row["hand"])
        row["legal"] = legal_moves(public, row["hand"])
        row["bid"] = lowest_bit(look_up(book, public, row["hand"], row["legal"]))


def listing_as_table(listing: Listing) -> pd.DataFrame:
    """A row for each hand. Its cell is empty where no such hand can be held."""
    names = np.array(move_names(0), object)
    bids = {}
    for (seat, standing), rows in listing.items():
        column = f"bid_{seat}" if standing == "pass" else f"bid_{seat}_over_{standing}"
        bids[column] = pd.Series(names[rows["bid"]], rows["hand"])
    table = pd.DataFrame(bids)
    table.insert(0, "hand", _written(table.index.to_numpy()))
    return table.sort_values("hand")


def _written(hands: Integers) -> list[str]:
    """Suit by suit, and each suit from the Ace down."""
    order = np.array(sorted(range(len(PACK)), key=lambda place: (PACK[place].suit, -place)))
    _, held = np.nonzero((hands[:, None] >> order) & 1)
    cards = np.array([str(card) for card in PACK], object)[order[held]]
    return [" ".join(hand) for hand in cards.reshape(-1, HAND_SIZE)]
