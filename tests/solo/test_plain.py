import pytest

from dealkit.errors import IllegalMoveError
from solo_sim.plain.cards import deal_hands, parse_hands
from solo_sim.plain.game import PlainGame, Rules, replay
from solo_sim.plain.moves import parse_line
from solo_sim.plain.record import game_row
from solo_sim.plain.settlement import DEFAULT_TARIFF
from tests.support import cases

RICH = parse_hands("AC AD AS KC KD KS / 7C TC JC QC 7D TD / JD QD 7H TH JH QH / KH AH 7S TS JS QS")
FOUR_ACES = parse_hands(
    "AC AD AS AH QC KC / 7C TC JC KD 7D TD / JD QD 7H TH JH QH / KH KS 7S TS JS QS"
)


def test_reference_games():
    for case in cases("solo_games"):
        hands, rules = deal_hands(int(case["deal"])), Rules.parse(case["rules"].split())
        game = replay(hands, rules, parse_line(case["moves"]))
        row = game_row(game, DEFAULT_TARIFF)
        assert game.legal_moves() == []
        assert {key: "" if row[key] is None else str(row[key]) for key in row} == {
            key: case[key] for key in case if key not in ("deal", "rules", "moves")
        }


def test_question_needs_a_card_to_call():
    assert "question" not in PlainGame(RICH, Rules()).legal_moves()


@pytest.mark.parametrize(
    ("bids", "calls"),
    [("question", "call:KD call:KS"), ("pass pass pass pass", "call:KD call:KH call:KS")],
)
def test_with_every_ace_a_king_is_called(bids, calls):
    assert replay(FOUR_ACES, Rules(), bids.split()).legal_moves() == calls.split()


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("knock", "seat 1 is to bid"),
        ("solo:H solo:S", "seat 1 is to play a card"),
        ("question call:AH", "seat 1 is to call"),
        ("pass pass pass pass call:AS trumps:S", "seat 2 is to name trumps"),
        ("solo:S QC TC", "seat 2 must follow suit, with one of: KS 7S AS"),
    ],
)
def test_reasons_for_refusal(moves, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        replay(deal_hands(1), Rules(), moves.split())


def test_an_overcall_must_be_strictly_higher():
    assert replay(deal_hands(1), Rules("overcall"), ["solo:C"]).legal_moves() == ["pass", "solo:H"]
