import random
from functools import cache

import pytest

from dealkit.cards import SUITS
from solo_sim.plain.cards import SEATS, deal_hands, following, winning_card
from solo_sim.solving.analysis import analyse
from tests.support import cases, refusal, run, run_json

SIDES = [(1,), (2,), (3,), (4,), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)]


def minimax(hands, trumps, side):
    """The side's tricks after any cards, by trying every line."""

    @cache
    def tricks(gone, leader, trick):
        if len(trick) == 4:
            winner = (leader + trick.index(winning_card(trick, trumps)) - 1) % 4 + 1
            return (winner in side) + tricks(gone, winner, ())
        seat = (leader + len(trick) - 1) % 4 + 1
        hand = [card for card in hands[seat] if card not in gone]
        scores = (tricks(gone | {c}, leader, (*trick, c)) for c in following(hand, trick, trumps))
        return (max if seat in side else min)(scores, default=0)

    return lambda lead: tricks(frozenset([lead]), 1, (lead,))


@pytest.mark.kernels
def test_reference_deals():
    for case in cases("solo_open"):
        found = run_json(
            "solo", "solve", case["deal"], "--trumps", case["trumps"], "--side", case["side"]
        )
        assert " ".join(f"{card}={n}" for card, n in found["leads"].items()) == case["leads"]
        best = max if "1" in case["side"] else min
        assert found["tricks"] == best(found["leads"].values())


@pytest.mark.parametrize(("cards", "deals"), [(1, 40), (2, 200), (3, 200), (4, 40), (5, 2)])
def test_against_plain_minimax(cards, deals):
    rng = random.Random(cards)
    for deal in range(1, deals + 1):
        hands = {seat: hand[:cards] for seat, hand in deal_hands(deal).items()}
        trumps, side = rng.choice(SUITS), SIDES[deal % len(SIDES)]
        after = minimax(hands, trumps, side)
        assert analyse(hands, trumps, side).leads == {lead: after(lead) for lead in hands[1]}


@pytest.mark.kernels
def test_the_line_is_legal():
    for deal in range(1, 101):
        hands, trumps, leader = deal_hands(deal), SUITS[deal % 4], 1
        for trick in analyse(deal_hands(deal), trumps, SIDES[deal % len(SIDES)]).line:
            cards = list(trick.cards)
            assert tuple(trick.cards.values()) == SEATS[leader - 1 :] + SEATS[: leader - 1]
            for place, (card, seat) in enumerate(trick.cards.items()):
                assert card in following(hands[seat], cards[:place], trumps)
                hands[seat].remove(card)
            leader = trick.cards[winning_card(cards, trumps)]
            assert trick.winner == leader
        assert not any(hands.values())


def test_the_result_in_words():
    text = run("solo", "solve", 1, "--trumps", "diamonds", "--side", "4,3").stdout
    assert text.startswith("Seats 3 and 4 take 4 of 6 tricks in diamonds")


@pytest.mark.parametrize("side", ["1,1", "1,2,3", "5", "", "north"])
def test_bad_sides(side):
    assert "--side" in refusal("solo", "solve", 1, "--trumps", "H", "--side", side)
