"""A Solo deal as a bridge ending, for the DDS solver."""

from endplay.types import Deal, Denom, Player

from dealkit.cards import SUITS, Card
from solo_sim.plain.cards import PACK, SEATS, TRUMP, Hands, suit_of, winning_card


def bridge_names(trumps: str) -> dict[Card, str]:
    """Trumps become spades, and each suit is ranked from the Ace down."""
    names = {}
    suits = [TRUMP, *(suit for suit in SUITS if suit != trumps)]
    for suit, bridge_suit in zip(suits, "SHDC", strict=True):
        cards = [card for card in PACK if suit_of(card, trumps) == suit]
        for rank in "AKQJT987"[: len(cards)]:
            highest = winning_card(cards, trumps)
            names[highest] = bridge_suit + rank
            cards.remove(highest)
    return names


def bridge_deal(hands: Hands, trumps: str) -> Deal:
    """Seat 1 is North, and leads."""
    deal = Deal()
    names = bridge_names(trumps)
    for seat in SEATS:
        for card in hands[seat]:
            deal[Player(seat - 1)].add(names[card])
    deal.first = Player.north
    deal.trump = Denom.spades
    return deal
