"""Solving real hands: the best score, each lead, and a best line."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from dealkit.cards import Card
from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count
from dealkit.jit.kernel import inline
from dealkit.jit.records import on_stack
from solo_sim.compiled.game import PackedGame
from solo_sim.compiled.notation import arranged_cards
from solo_sim.compiled.public_state import as_index
from solo_sim.plain.cards import SEATS, Hands, following, winning_card
from solo_sim.solving.search import Search, most_tricks, new_search


class TakenTrick(NamedTuple):
    cards: dict[Card, int]  # each with its seat, in the order played
    winner: int


class Analysis(NamedTuple):
    tricks: int
    leads: dict[Card, int]
    line: list[TakenTrick]


def analyse(
    dealt: Hands, trumps: str, side: Collection[int], played: Sequence[Card] = ()
) -> Analysis:
    """The side's result at best play after these cards, if nobody stops after four tricks.

    `leads` has the result after each card that may come next, and `line` all six tricks.
    """
    search = new_search()
    seats = sum(1 << (seat - 1) for seat in side)

    def scores(hands: Hands, leader: int, trick: list[Card], seat: int) -> dict[Card, int]:
        """The side's tricks from here on, after each legal card."""
        bits = packed_hands(hands, trumps)
        return {
            card: most_tricks(
                search, bits, leader - 1, seats, arranged_cards([*trick, card], trumps)
            )
            for card in following(hands[seat], trick, trumps)
        }

    hands = dealt
    leader = SEATS[0]
    coming = iter(played)
    line: list[TakenTrick] = []
    leads: dict[Card, int] = {}
    while hands[leader]:
        trick: dict[Card, int] = {}
        for seat in SEATS[leader - 1 :] + SEATS[: leader - 1]:
            card = next(coming, None)
            if card is None:
                tricks = scores(hands, leader, list(trick), seat)
                best_of = max if seat in side else min
                card = best_of(tricks, key=tricks.__getitem__)
                if not leads:
                    taken = sum(done.winner in side for done in line)
                    leads = {choice: taken + count for choice, count in tricks.items()}
            trick[card] = seat
        leader = trick[winning_card(list(trick), trumps)]
        line.append(TakenTrick(trick, leader))
        hands = {seat: [card for card in hands[seat] if card not in trick] for seat in SEATS}
    return Analysis(sum(trick.winner in side for trick in line), leads, line)


def packed_hands(hands: Hands, trumps: str) -> Integers:
    return np.array([arranged_cards(hands[seat], trumps) for seat in SEATS])


_OPEN_HANDS = np.dtype([("hands", np.int64, len(SEATS))])


@inline
def declarers_tricks(search: Search, game: PackedGame) -> int:
    """Of all six, in a game whose trumps are known."""
    public, hands = game["public"], on_stack(_OPEN_HANDS)["hands"]
    for seat in range(len(hands)):
        hands[seat] = game["hands"][seat]
    # The cards of a trick that is begun go back into their hands.
    leader, begun = int(public["to_move"]), 0
    for back in range(1, len(hands) - bit_count(public["yet_to_play"]) + 1):
        leader, card = as_index(leader - 1), 1 << int(public["moves"][public["length"] - back])
        hands[leader] |= card
        begun |= card
    side = (1 << public["declarer"]) | (1 << game["partner"])
    return int(game["tricks"] + most_tricks(search, hands[:], leader, side, begun))
