import random

import numpy as np
import pandas as pd
import pytest

from dealkit.system.threads import Stop
from solo_sim.advice.history import Told, imagine_game
from solo_sim.plain.cards import deal_hands, parse_hand
from solo_sim.plain.game import Rules, replay
from solo_sim.players.built_in import BUILT_IN
from solo_sim.players.refereed import RefereedGame
from tests.solo.games import (
    BOT,
    THRESHOLDS,
    every_turn,
    first_thousand_games,
    lines_of,
    seated,
    seen,
)
from tests.support import run_json

pytestmark = pytest.mark.kernels

EVERY_PLAYER = [*BUILT_IN, THRESHOLDS, BOT]


@pytest.mark.parametrize("bidding", ["first", "overcall"])
@pytest.mark.parametrize("name", BUILT_IN)
def test_every_move_is_legal(name, bidding):
    for deal, moves in first_thousand_games(name, bidding).items():
        assert replay(deal_hands(deal), Rules(bidding), moves).phase == "over"


def move_after(moves, hands, seating, deal):
    refereed = RefereedGame(hands, seating, deal, Stop())
    for move in moves:
        refereed.play(move)
    return refereed.players_move()


def with_hidden_cards_swapped(game, rng):
    hands, others = game.dealt, [seat for seat in game.hands if seat != game.to_move]
    hidden = [card for seat in others for card in game.hands[seat]]
    for _ in range(4 * (len(hidden) > 1)):
        a, b = rng.sample(hidden, 2)
        swapped = {seat: [{a: b, b: a}.get(c, c) for c in hand] for seat, hand in hands.items()}
        hands = swapped if seen(swapped, game) == seen(game.dealt, game) else hands
    return hands


@pytest.mark.parametrize("name", EVERY_PLAYER)
def test_swapping_cards_among_the_other_hands_changes_no_move(name):
    """This also holds the plain loop, which asks here, to the moves of the compiled one."""
    rng, seating, deals, changed = random.Random(1), seated(name), range(1, 16), 0
    lines = dict(lines_of(deals, seating))
    for deal, moves, game in every_turn(deals, seating):
        hands = with_hidden_cards_swapped(game, rng)
        changed += any(set(hands[seat]) != set(game.dealt[seat]) for seat in hands)
        assert move_after(moves, hands, seating, deal) == lines[deal][len(moves)]
    assert changed > 200


@pytest.mark.parametrize("name", ["timid", "steady", "book", "master"])
@pytest.mark.parametrize(
    ("hand", "seat", "history", "moves"),
    [
        # The other side has shown out of trumps.
        (
            "AH AD JD TH QD JH",
            3,
            "knock call:AD trumps:H QC QH TH KH 7H TC JH 7C TD KD AD 7D QD KC 7S JS",
            "tou JD",
        ),
        # It has not, but the one trump that is out is the knocker's.
        (
            "AS AD 7S JD 7D JH",
            3,
            "knock call:AD trumps:S QC QH AS JS QD KD AD TD 7S KS TS KH JD 7C 7H JC",
            "tou 7D",
        ),
    ],
)
def test_a_tou_leaves_a_friend_the_last_trump(name, hand, seat, history, moves):
    made = history.split()
    told = Told(partner=seat, swept=True)
    hands = imagine_game(parse_hand(hand), seat, made, Rules(), told).dealt
    for move in moves.split():
        assert move_after(made, hands, seated(name), 1) == move
        made.append(move)


def test_the_gain_over_passing_is_that_of_the_same_deals(tmp_path):
    """A bot that bids a Solo every time is made to pass, and then is the bot that never bids."""
    (tmp_path / "bots.py").write_text(
        "class Never:\n  def choose(self, view, legal): return legal[0]\n"
        "class Always:\n"
        "  def choose(self, view, legal): return 'solo:C' if 'pass' in legal else legal[0]"
    )

    def first_seats_pay(bot):
        names = f"{tmp_path}/bots.py:{bot},steady,steady,steady"
        result = run_json("solo", "simulate", "--deals", 160, "--players", names, "--out", out)
        return result, pd.read_csv(out).query("deal % 16 == 0")["pay_1"].mean()

    out = tmp_path / "rows.csv"
    (result, bidding), (_, passing) = first_seats_pay("Always"), first_seats_pay("Never")
    assert result["games"]["solo"]["gain_over_passing"]["value"] == pytest.approx(bidding - passing)


@pytest.mark.parametrize("name", ["random", "timid", "bold"])
def test_steady_beats_the_others(name):
    def first_seat(player):
        names = f"{player},steady,steady,steady"
        return run_json("solo", "simulate", "--deals", "3e5", "--players", names)["seats"][0]

    assert first_seat(name)["high"] < first_seat("steady")["low"]


def test_bolder_players_leave_fewer_games_to_the_spadille():
    games = [
        run_json("solo", "simulate", "--deals", "2e4", "--players", name)["games"]
        for name in ("bold", "steady", "timid")
    ]
    assert np.all(np.diff([game["verscheih"]["count"] for game in games]) > 0)


def test_random_bidding_has_the_frequency_that_can_be_worked_out():
    """Forehand picks a Solo in 4 of its 6 bids, or in 4 of 7 with both black queens."""
    lines = lines_of(range(1, 200_001), seated("random"))
    share = np.mean([moves[0].startswith("solo") for _, moves in lines])
    assert share == pytest.approx(4 / 6 * 522 / 552 + 4 / 7 * 30 / 552, abs=0.004)
