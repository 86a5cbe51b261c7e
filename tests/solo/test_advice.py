import random
import re
import shlex
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from dealkit.stats.brief import in_words
from dealkit.stats.intervals import Estimate
from dealkit.system.threads import Stop
from solo_sim import api
from solo_sim.advice import playouts, weighing
from solo_sim.advice.hand import describe_hand, what_is_known
from solo_sim.advice.history import Told, imagine_game
from solo_sim.advice.sequences import MoveSequence, sequences_for
from solo_sim.advice.text import advice_printout, answer_of
from solo_sim.advice.weighing import Advice, Option, _ranked, advice_for, advise
from solo_sim.compiled.cards import HEARTS
from solo_sim.compiled.notation import compiled_game, move_number
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.plain.cards import PACK, parse_hand
from solo_sim.plain.game import view_of
from solo_sim.plain.moves import cards_played_by
from solo_sim.players.policies import roll_out
from solo_sim.players.refereed import RefereedGame
from solo_sim.players.seating import Seating
from tests.solo.games import every_turn, seated
from tests.support import refusal, run, run_json

HAND = "KH JC QC 7C 7D JS"


def advice(hand, *options):
    result = run_json("solo", "advise", hand, *options)
    return {option["move"]: option for option in result["moves"]}, result


@pytest.fixture
def one_table(monkeypatch):
    """For tests of the pay alone. The other table only breaks ties, and `master` is slow at it."""
    monkeypatch.setattr(weighing, "with_other_cards", lambda player, _: player)


@pytest.mark.parametrize("bidding", ["first", "overcall"])
@pytest.mark.parametrize("players", ["timid", "random,book,random,bold"])
def test_every_real_history_is_understood(players, bidding):
    for _, moves, game in every_turn(range(1, 7), seated(players, bidding)):
        seat, view = game.to_move, view_of(game, game.to_move, {})
        told = Told(view.declarer, view.partner, game.phase == "choice")
        imagined = imagine_game(game.dealt[seat], seat, moves, game.rules, told)
        assert view_of(imagined, seat, {})._replace(hand=()) == view._replace(hand=())
        assert set(imagined.hands[seat]) == set(view.hand)
        assert set(cards_played_by(seat, moves)) == set(game.dealt[seat]) - set(view.hand)


@pytest.mark.usefixtures("one_table")
def test_the_pay_of_a_bid_is_what_it_earns_at_the_table():
    """Deal the other cards at random, keep the deals in which seat 1 passes, and play on."""
    hand, seating, rng = parse_hand("QS 7H AH AC JD TS"), seated("steady"), random.Random(1)
    rest, pays = [card for card in PACK if card not in hand], {"pass": [], "solo:H": []}
    while len(pays["pass"]) < 2000:
        rng.shuffle(rest)
        refereed = RefereedGame(
            {1: rest[:6], 2: hand, 3: rest[6:12], 4: rest[12:]}, seating, 1, Stop()
        )
        if refereed.players_move() == "pass":
            for bid, earned in pays.items():
                game = compiled_game(refereed.game.play("pass").play(bid).state)
                roll_out(seating.policies, game, np.uint64(0))
                earned.append(seating.conditions.payments[cell_of(game), 1])
    options, _ = advice(
        "QS 7H AH AC JD TS", "--seat", 2, "--history", "pass", "--players", "steady"
    )
    for bid, earned in pays.items():
        margin = 3.5 * np.std(earned) / len(earned) ** 0.5
        assert options[bid]["pay"]["value"] == pytest.approx(np.mean(earned), abs=margin)


@pytest.mark.kernels
def test_six_top_trumps_make_a_tou_every_time():
    options, result = advice("QC 7H QS AH KH QH", "--seat", 1, "--effort", 50)
    assert result["moves"][0]["move"] == "solo:H"
    assert options["solo:H"]["pay"] == {"value": 108, "low": 108, "high": 108}
    assert not any(option["too_close"] for option in options.values())


def test_equivalent_cards_are_all_listed_as_an_exact_tie():
    arguments = ["solo", "advise", "QC 7H QS AH KH QH", "--seat", 1, "--history", "solo:H"]
    text = run(*arguments, "--players", "steady,bold,expert,random", "--effort", 50).stdout
    assert "they all paid the same in each of 50 deals" in text.splitlines()[1]
    assert len(re.findall(r"(?m)^  \w+[♣♥♠] +108 +tied +all$", text)) == 5
    assert not re.search("too close|±|interval", text)
    assert "players: steady,bold,master,random" in text


@pytest.mark.kernels
def test_a_bid_that_the_model_would_never_make():
    history = ["--seat", 2, "--history", "solo:H JH", "--effort", 2000]
    options, result = advice("QC 7H QS AH KH 7C", *history)
    assert not result["explained"]
    assert len(options) == 5
    assert result["moves"][0]["pay"]["low"] > 4
    assert advice(HAND, "--seat", 2, "--history", "solo:S AS", "--effort", 200)[1]["explained"]


def test_advice_starts_with_the_move_its_gain_and_how_sure_that_is():
    arguments = ["QC 7H QS AH KH QH", "--seat", 1, "--effort", 500]
    _, result = advice(*arguments)
    gain, interval = in_words(Estimate(**result["moves"][1]["behind"], n=500), " cents")
    answer = run("solo", "advise", *arguments).stdout.splitlines()[:2]
    assert " ".join(answer) == result["sentence"]
    assert answer[0] == "Bid a Solo in hearts, then lead Q♥."
    assert answer[1] == f"That is clearly best: it gains {gain}{interval} over a Question."


def test_hopeless_bids_take_one_line_but_json_keeps_them():
    arguments = ["QS 7H AH AC JD TS", "--seat", 1, "--effort", 500]
    text = run("solo", "advise", *arguments).stdout
    options, _ = advice(*arguments)
    assert re.search(r"(?m)^  question, call A[♦♠], lead \w+[♥♠] ", text)
    [line] = [line for line in text.splitlines() if "solo" in line]
    gaps = [option["behind"]["low"] for move, option in options.items() if "solo" in move]
    assert line.startswith(f"Far behind, by {int(min(gaps))} cents or more: solo ")
    assert line.count("solo") == len(gaps) == 4


def test_the_number_of_cores_changes_no_figure_and_hopeless_bids_get_fewer_deals(monkeypatch):
    results = []
    for cores in 1, 3:
        monkeypatch.setattr(playouts, "usable_cores", lambda cores=cores: cores)
        results.append(advice("QS 7H AH AC JD TS", "--seat", 1, "--effort", 2000)[1])
    assert results[0] == results[1]
    assert [move["n"] for move in results[0]["moves"]] == [2000] * 2 + [1000] * 4


def test_a_tie_of_equivalent_cards_needs_no_other_players(monkeypatch):
    monkeypatch.delattr(weighing, "other_sound_player")
    options, _ = advice("QC 7H QS AH KH QH", "--seat", 1, "--history", "solo:H", "--effort", 50)
    assert list(options) == ["QH", "KH", "AH", "QS", "7H", "QC"]


def test_only_unusual_settings_are_named():
    arguments = ["solo", "advise", HAND, "--seat", 1, "--effort", 50]
    assert run(*arguments).stdout.splitlines()[-1].startswith("From 50 deals")
    text = run(*arguments, "--seed", 3, "--rule", "bidding=overcall").stdout
    assert text.splitlines()[-2:] == ["rules: bidding=overcall", "seed: 3"]


def test_advice_fits_the_screen_in_every_phase():
    seating, phases = seated("steady", effort=100), set()
    for _, _, game in every_turn([1, 2, 31], seating):
        played = [card for card in game.dealt[game.to_move] if card not in game.hands[game.to_move]]
        paragraphs = [
            *describe_hand(game.dealt[game.to_move], played),
            " ".join(what_is_known(game)),
        ]
        lines = advice_printout(advice_for(game, seating), paragraphs, {}).text().splitlines()
        assert len(lines) < 24
        assert max(map(len, lines)) <= 80
        assert not any("..." in line for line in lines)
        phases.add(game.phase)
    assert phases == {"bid", "call", "trumps", "card", "choice"}


@pytest.mark.parametrize(
    ("hand", "is_worthless"), [("7C TC JD TD 7S TS", True), ("QS 7H AH TH JD TS", False)]
)
def test_a_question_on_a_worthless_hand_is_explained(hand, is_worthless):
    sentence = advice(hand, "--seat", 1, "--effort", 2000)[1]["sentence"]
    assert sentence.startswith("Bid a Question, then call A")
    assert ("shuts out a dearer game" in sentence) == is_worthless


def test_the_sentence_names_equal_moves_and_owns_up_to_a_close_call():
    pay, nothing = Estimate(3, 2, 4, 100), Estimate(0, 0, 0, 100)
    gaps = {"AH": nothing, "KH": nothing, "7C": Estimate(0.25, -0.5, 1, 100)}
    options = [Option(move, "", pay, gap, pay, True, gap) for move, gap in gaps.items()]
    assert answer_of(Advice(options, True)) == [
        "Play A♥. It is an exact tie with K♥.",
        "It is too close to call: it gains 0.2 cents (-0.5 to 1.0) over 7♣.",
    ]
    lead = Estimate(0.5, 0.4, 0.6, 100)
    behind = options[2]._replace(behind=lead, behind_at_another_table=lead)
    for changes, words in [
        ({}, "clearly best"),
        ({"is_worth_mentioning": False}, "hardly matters"),
        ({"behind_at_another_table": nothing}, "depends on the table"),
        ({"behind": nothing}, "gains 0.5 cents (0.4 to 0.6) against other sound players."),
        ({"behind": nothing, "behind_at_another_table": gaps["7C"]}, "too close to call"),
        ({"behind": nothing, "behind_at_another_table": nothing}, "or any other move"),
    ]:
        assert words in " ".join(answer_of(Advice([options[0], behind._replace(**changes)], True)))
    assert "you have no other move" in answer_of(Advice(options[:1], True))[0]


def test_a_tie_is_broken_by_the_other_table_and_then_by_the_lowest_card():
    history = "knock call:AD trumps:H QC QH KH 7H QS 7C AH JH TD KD JD AD 7D QD TC"
    told = ["--seat", 3, "--partner", 4, "--history", history, "--effort", 500]
    options, result = advice("AH KH AC JD KS 7S", *told)
    assert list(options) == ["7S", "KS", "AC"]
    assert len({option["pay"]["value"] for option in options.values()}) == 1
    assert not options["AC"]["too_close"]
    assert "any other move" not in result["sentence"]
    assert "exact tie with K♠. It ties with A♣ here, but gains" in result["sentence"]


def test_of_equal_cards_the_lowest_comes_first_whatever_its_suit():
    cards = [MoveSequence((move_number(c, HEARTS),), c, "") for c in ("7H", "TH", "AC", "TS", "7D")]
    order = _ranked(cards, np.zeros(len(cards)), np.zeros(len(cards)))
    assert [cards[at].first for at in order] == ["7D", "TS", "AC", "TH", "7H"]


SWEEP = "question call:AS QC TH JH QH 7H TC JC 7S QS KC AC TS AH 7D TD JD"


def test_a_sweep_is_known_from_the_history_when_it_can_be():
    options, _ = advice("QC 7H QS AH KH AD", "--seat", 1, "--history", SWEEP, "--effort", 50)
    assert list(options) == ["tou", "stop"]


@pytest.mark.kernels
def test_only_the_table_can_tell_of_a_sweep_with_a_hidden_partner():
    history = "question call:AS 7C TC AC JC TH JH QC QH 7H KH AH 7D QS TD JD QD"
    view = ["QC 7H QS 7C AD KD", "--seat", 1, "--history", history, "--effort", 50]
    assert set(advice(*view)[0]) == {"AD", "KD"}
    assert set(advice(*view, "--swept")[0]) == {"stop", "tou"}


CERTAIN_TOU = "knock call:AD trumps:H QC QH TH KH 7H TC JH 7C TD KD AD 7D QD KC 7S JS"
AFTER_THE_SWEEP = ["--seat", 3, "--partner", 3, "--swept", "--history", CERTAIN_TOU]


@pytest.mark.parametrize("players", ["book", "book,book,random,book"])
def test_a_certain_tou_is_advised_however_badly_the_asker_would_lead(players):
    options, _ = advice("AH AD JD TH QD JH", *AFTER_THE_SWEEP, "--players", players)
    assert list(options) == ["tou", "stop"]
    assert options["tou"]["pay"] == {"value": 42, "low": 42, "high": 42}
    assert (options["tou"]["then"], options["stop"]["then"]) == ("JD", None)
    assert options["stop"]["pay"]["value"] == 14


def test_the_cards_still_held_do_as_well_as_those_dealt():
    held, dealt = (
        run("solo", "advise", hand, *AFTER_THE_SWEEP, "--effort", 50).stdout
        for hand in ("AH JD", "AH AD JD TH QD JH")
    )
    assert held == dealt
    assert (
        "You hold: Ace of hearts, Jack of diamonds."
        " You have played: Ten of hearts, Jack of hearts, Ace of diamonds, Queen of diamonds."
    ) in " ".join(held.split())
    assert advice("AH JD", *AFTER_THE_SWEEP, "--effort", 50)[1]["hand"] == ["AH", "JD"]


@pytest.mark.parametrize("hand", ["AH", "AH JD 7S", "AH QD"])
def test_a_hand_that_is_neither_as_dealt_nor_as_held(hand):
    message = refusal("solo", "advise", hand, *AFTER_THE_SWEEP)
    assert "as dealt, or the 2 still held after TH JH AD QD" in message


@pytest.mark.usefixtures("one_table")
@pytest.mark.parametrize("bid", ["question", "solo:C"])
def test_a_bid_is_worth_as_much_as_the_best_move_after_it(bid):
    view = ["QS 7H AH AC JD TS", "--seat", 1, "--players", "random,book,book,book"]
    before, after = advice(*view)[0][bid], advice(*view, "--history", bid)[1]["moves"][0]
    margin = before["pay"]["high"] - before["pay"]["low"]
    assert before["pay"]["value"] == pytest.approx(after["pay"]["value"], abs=1.5 * margin)


@pytest.mark.usefixtures("one_table")
def test_picking_the_next_move_does_not_flatter_a_small_sample():
    """The best of six leads on two deals would look cents better than it is."""
    hand, seating = "QS 7H AH AC JD TS", seated("random")
    game = compiled_game(imagine_game(parse_hand(hand), 1, [], seating.conditions.rules, Told()))

    def pay_of_a_solo(effort, seed):
        conditions = replace(seating.conditions, effort=effort, seed=seed)
        options = advise(
            game["public"], game["hands"][0], Seating(seating.players, conditions)
        ).options
        return next(option.pay.value for option in options if option.move == "solo:C")

    small = [pay_of_a_solo(2, seed) for seed in range(1, 61)]
    margin = 3 * np.std(small) / len(small) ** 0.5
    assert np.mean(small) == pytest.approx(pay_of_a_solo(5000, 0), abs=margin)


def test_the_last_card_of_a_trick_has_a_sequence_with_a_sweep_and_one_without():
    """Seat 2 took the third trick, and may be the hidden partner."""
    history = "question call:AS QC TH JH QH 7H KH JC 7D 7C AC KC TD QD JD KD"
    options, _ = advice(
        "QC 7H 7C AD AH QS", "--seat", 1, "--history", history, "--players", "random"
    )
    assert re.fullmatch("(AH|QS), or tou (AH|QS)", options["AD"]["then"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--seat 4 --history 'solo:D AS TC TH JS KS 7S'", "having shown that it has none"),
        ("--seat 2", "seat 1 is to bid, not seat 2"),
        ("--seat 3", '--history "pass pass"'),
        ("--seat 3 --history question --rule bidding=overcall", '--history "question pass"'),
        ("--seat 3 --history solo:H", "every move up to your turn"),
        ("--seat 2 --history knock", "seat 1 cannot hold QC, which is in your hand"),
        ("--seat 1 --history knock", "seat 1 is you, and QS is not in your hand"),
        ("--seat 2 --history 'solo:H KH'", "move 2, KH, is impossible"),
        ("--seat 3 --history 'solo:H AH AH'", "AH has been played before"),
        ("--seat 2 --history 'solo:H AH 7D'", "QC can only be with seat 2, which must follow"),
        ("--seat 1 --history 'solo:H 7D AC KC TC'", "TD can only be with seat 4"),
        ("--seat 2 --history 'question call:AH'", "seat 1 is to call a card"),
        ("--seat 2 --history 'question call:AS AS'", "called AS, and so cannot hold it"),
        ("--seat 2 --history 'question pass'", "seat 1 is to call a card"),
        ("--seat 1 --history 'question call:KS'", "holds the Aces"),
        ("--seat 1 --history 'question call:AS' --partner 2", "secret"),
        ("--seat 1 --history 'pass pass pass pass call:AS trumps:H'", "give it as --partner"),
        ("--seat 1 --history 'pass pass pass pass' --caller 2", "--caller 2 is impossible"),
        ("--seat 1 --history 'solo:H' --caller 2", "--caller 2 does not fit"),
        ("--seat 1 --swept", "--swept does not fit"),
        ("--seat 1 --history 'solo:X'", "not a suit"),
        ("--seat 1 AS", "6 cards, not 7"),
    ],
)
def test_impossible_histories(arguments, cause):
    assert cause in refusal("solo", "advise", HAND, *shlex.split(arguments))


def test_voids_that_leave_one_seat_too_many_cards():
    history = "question call:AS 7C AC TC JC AD TD JD QD QC TH JH QH 7H 7S TS KC"
    hand = "7C QD QH KC KS KD"
    assert "no deal fits" in refusal("solo", "advise", hand, "--seat", 1, "--history", history)


@pytest.mark.parametrize(
    ("history", "manille"), [("solo:S", "7S"), ("question call:AS", "7H"), ("solo:D", "7D")]
)
def test_a_hand_may_name_the_manille(history, manille):
    view = ["--seat", 1, "--history", history, "--effort", 50]
    assert manille in advice("QC Manille QS AH KH AD", *view)[1]["hand"]


def test_there_is_no_manille_before_trumps_are_known():
    hand = "Manille AS AH KH AD KD"
    assert "7 of trumps" in refusal("solo", "advise", hand, "--seat", 1)
    outbid = ["--history", "question knock", "--rule", "bidding=overcall"]
    assert "7 of trumps" in refusal("solo", "advise", hand, "--seat", 3, *outbid)


@pytest.mark.parametrize(
    ("odd_cards", "deals"), [(0, 720), (0.3, 240)], ids=["among masters", "beside an odd player"]
)
def test_the_figures_come_true_in_every_phase(odd_cards, deals, monkeypatch):
    def advice_on(move, view):
        def sequences_of_the_move(games):  # the other moves have no part in its pay
            return [sequence for sequence in sequences_for(games) if sequence.first == move]

        with monkeypatch.context() as patch:
            patch.setattr(weighing, "sequences_for", sequences_of_the_move)
            if view.phase != "call":  # only a move without a sequel counts, so no pick does
                patch.setattr(weighing, "_FEWEST_TO_PICK_ON", 40)
            return api.advise(view, effort=40).set_index("move").loc[move]

    master, rng, errors = api.player("master"), random.Random(1), defaultdict(list)
    rare, step = ("tou", "trumps 0"), deals // 80
    for deal in range(1, deals + 1):
        game, expected = api.Game.deal(deal), {}
        while not game.is_over:
            move = master.choose(view := game.view(), game.legal())
            phase = "tou" if "tou" in game.moves else f"{view.phase} {len(view.trick_winners) // 2}"
            if view.seat == 2 and view.phase == "card" and rng.random() < odd_cards:
                move = rng.choice(game.legal())
            elif view.seat != 2 and phase not in expected and (deal % step == 0 or phase in rare):
                row = advice_on(move, view)
                if not isinstance(row["then"], str) or view.phase == "call":
                    expected[phase] = view.seat, row["pay"]
            game = game.play(move)
        for phase, (seat, pay) in expected.items():
            # From the declarers' side, since the errors of the two sides would cancel.
            errors[phase].append((game.pay[seat - 1] - pay) * (1 if seat in game.declarers else -1))
    assert len(errors["tou"]) > 30
    for phase, gaps in errors.items():
        assert abs(np.mean(gaps)) <= 3 * np.std(gaps) / len(gaps) ** 0.5 + 0.3 + 5 * odd_cards, (
            phase
        )
    assert np.mean(np.abs(errors["tou"])) < 1 + 10 * odd_cards


def test_advice_allows_for_the_other_sides_choice_of_a_tou():
    history = "question call:AD TC AC JC 7D QC TH KH QD AH JH 7H 7C QS TD QH KC tou AS 7S JS"
    advice = run_json("solo", "advise", "KD JH KC JC AD TH", "--seat", 3, "--history", history)
    assert advice["moves"][0]["pay"]["value"] < -20
