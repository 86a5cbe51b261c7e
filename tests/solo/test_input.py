import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealkit.cards import SUIT_SYMBOLS
from dealkit.errors import InputError
from solo_sim.plain.cards import PACK, deal_hands, parse_cards, parse_hand, parse_hands
from solo_sim.plain.moves import parse_line
from tests.support import refusal, run, run_json


@pytest.mark.parametrize(
    "text",
    [
        "SQ ST HA H7 DJ CA",
        "♠QT ♥A7 ♦J ♣A",
        "♠Q10♥A7♦J♣A",
        "♠\ufe0f Q 10 ♥\ufe0f A 7 ♦\ufe0f J ♣\ufe0f A",
        "♤D10 ♡A7 ♢B ♧A",
        "QT.A7.J.A",
        "S:QT H:A7 D:J C:A",
        "♠QT AH 7H ♦J AC",
        "Pik Dame, Pik 10, Herz As, Herz 7, Karo-Bube, Kreuz Ass",
        "Pik: Dame Zehn; Herz: Ass Sieben; Karo: Bube; Kreuz: Ass",
        "Pik Dame 10 Pik Herz Ass 7 Herz Karo Bube Ass Kreuz",
        "Basta TS AH 7H JD AC",
    ],
)
def test_ways_to_write_a_hand(text):
    assert parse_hand(text) == parse_hand("QS TS AH 7H JD AC")


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("", ""),
        ("AK..-.7", "AS KS 7C"),
        ("♠AK ♥- ♦ ♣7", "AS KS 7C"),
        ("♥7 KD AS", "7H KD AS"),
        ("♠Q 7♥ A♦", "QS 7H AD"),
        ("♠Q 7♦ AS", "QS 7D AS"),
        ("♠ Q 7 ♦ KD", "QS 7D KD"),
        ("Spadille Pik König As", "QC KS AS"),
    ],
)
def test_any_number_of_cards(text, cards):
    assert " ".join(map(str, parse_cards(text))) == cards


@given(st.lists(st.tuples(st.sampled_from(PACK), st.integers(0, 5)), max_size=6))
def test_forms_of_single_cards_mix(written):
    forms = ["{0}{1}", "{1}{0}", "{0}{2}", "{2}{0}", "{0} {2}", "{2} {0}"]
    text = " ".join(forms[form].format(*card, SUIT_SYMBOLS[card.suit][0]) for card, form in written)
    assert parse_cards(text) == [card for card, _ in written]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Herz König As", "write Ass or AS"),
        ("Manille", "7 of trumps"),
        ("♠A9", "9S is not in Solo's pack"),
        ("QT.A7.J", "not a card"),
    ],
)
def test_unclear_cards_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_cards(text)


@pytest.mark.parametrize("between", [" ", " / "])
def test_a_deal_in_bridge_notation(between):
    hands = parse_hands(between.join(["J.K.7.QJ7", "AK7.7.K.T", "T.Q.AT.AK", "Q.AJT.QJ."]))
    assert [set(hand) for hand in hands.values()] == [set(h) for h in deal_hands(1).values()]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("weg Frage ruf Pik Ass Manille Basta", "pass question call:AS 7H QS"),
        ("passe Großer call:Karo-As Trumpf Pik Manille", "pass knock call:AD trumps:S 7S"),
        ("GROSSER call ace of clubs trumps: ♦\ufe0f", "knock call:AC trumps:D"),
        ("Solo Pik Herz-Solo Pik Dame Manille Herz 10", "solo:S solo:H QS 7H TH"),
        ("Kreuzsolo solo in hearts solo:♤ AS Stopp", "solo:C solo:H solo:S AS stop"),
        ("1. pass\n2) solo H 3.pass\n4: 7H # 5. tou", "pass solo:H pass 7H"),
    ],
)
def test_ways_to_write_moves(text, plain):
    assert parse_line(text) == plain.split()


def test_a_wrong_move_is_counted_in_moves_and_not_in_words():
    with pytest.raises(InputError, match="move 3: 'nie' is not a move"):
        parse_line("Solo Herz Pik Dame nie")


def test_german_options():
    score = ["solo", "score", "--declarer", 1, "--partner", 2, "--won", "--game"]
    plain = run_json(*score, "large", "--trumps", "H")
    assert run_json(*score, "Großer", "--trumps", "Herz") == plain
    assert run_json(*score, "Frage") == run_json(*score, "question")
    assert "--game: 'null' is not a game" in refusal(*score, "null")


def test_replay_reads_what_simulate_prints(tmp_path):
    printed, tariff = tmp_path / "printed.txt", tmp_path / "club.toml"
    tariff.write_text("question = 7\nsolo = 9")
    house = ["--tariff", tariff, "--rule", "bidding=overcall"]
    simulate = ["solo", "simulate", "--first", 2, "--deals", 1, *house]
    printed.write_text(run(*simulate, "--moves").stdout + "code: 0123456789abcdef\n")
    result = run_json("solo", "replay", 2, printed)
    assert result == run_json("solo", "replay", printed)
    assert "moves of deal 2, and not of deal 3" in refusal("solo", "replay", 3, printed)
    assert "contradicts" in refusal("solo", "replay", 2, printed, "--rule", "bidding=first")
    printed.write_text(run_json(*simulate, "--moves")["moves"])
    assert result == run_json("solo", "replay", 2, printed, *house)
    printed.write_text(run(*simulate).stdout)
    assert "with --moves" in refusal("solo", "replay", 2, printed)
