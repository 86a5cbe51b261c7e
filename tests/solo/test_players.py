import numpy as np
import pytest

from solo_sim.compiled.notation import written_moves
from solo_sim.plain.cards import deal_hands
from solo_sim.plain.game import Rules, replay
from solo_sim.players.styles import PLAYERS
from solo_sim.simulation import simulate
from tests.support import run_json

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("bidding", ["first", "overcall"])
@pytest.mark.parametrize("name", PLAYERS)
def test_every_move_is_legal(name, bidding):
    deals, rules = range(1, 1001), Rules(bidding)
    for deal, result in zip(deals, simulate(deals, [PLAYERS[name]] * 4, rules, 0), strict=True):
        assert replay(deal_hands(deal), rules, written_moves(result)).phase == "over"


@pytest.mark.parametrize("name", ["timid", "steady", "bold"])
def test_the_same_view_gives_the_same_move(name):
    """Among many deals the same hand meets the same moves again, with the other cards elsewhere."""
    deals, chosen, repeats = range(1, 30_001), {}, 0
    for deal, result in zip(deals, simulate(deals, [PLAYERS[name]] * 4, Rules(), 0), strict=True):
        moves, hands = written_moves(result), deal_hands(deal)
        if moves[0] == "pass":
            turns = [(0, 1), (1, 2)]
        else:
            turns = [(0, 1), (1, 1)] + [(2, 1)] * (moves[0] == "question")
        for number, seat in turns:
            view = (frozenset(hands[seat]), *moves[:number])
            repeats += view in chosen
            assert chosen.setdefault(view, moves[number]) == moves[number]
    assert repeats > 5000


@pytest.mark.parametrize("name", ["random", "timid", "bold"])
def test_steady_beats_the_others(name):
    def first_seat(player):
        table = f"{player},steady,steady,steady"
        return run_json("solo", "simulate", "--deals", "3e5", "--players", table)["seats"][0]

    assert first_seat(name)["high"] < first_seat("steady")["low"]


def test_bolder_players_leave_fewer_games_to_the_spadille():
    games = [
        run_json("solo", "simulate", "--deals", "2e4", "--players", name)["games"]
        for name in ("bold", "steady", "timid")
    ]
    assert np.all(np.diff([game["verscheih"]["count"] for game in games]) > 0)


def test_random_bidding_has_the_frequency_that_can_be_worked_out():
    """Forehand picks a Solo in 4 of its 6 bids, or in 4 of 7 with both black queens."""
    results = simulate(range(1, 200_001), [None] * 4, Rules(), 0)
    share = np.mean([moves[0].startswith("solo") for moves in map(written_moves, results)])
    assert share == pytest.approx(4 / 6 * 522 / 552 + 4 / 7 * 30 / 552, abs=0.004)
