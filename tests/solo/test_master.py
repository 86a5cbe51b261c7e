from hashlib import sha256

import numpy as np
import pytest

from benchmarks.findings.tou import HOLDINGS, holding
from solo_sim import api
from solo_sim.compiled.notation import arranged_cards, compiled_game, written_moves
from solo_sim.compiled.public_state import DUCK, LEAD_PLAIN, OVERTAKE, RUFF
from solo_sim.game import Game
from solo_sim.plain.cards import deal_hands, parse_cards
from solo_sim.plain.game import Rules, replay
from solo_sim.plain.moves import parse_line
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.duplicate import duplicate_pay
from solo_sim.players.master.weights import network_in
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.simulation import simulate
from solo_sim.players.styles import Player
from tests.solo.games import lines_of, seated
from tests.support import ROOT

[MASTER], [BOOK] = (seated(name).players[:1] for name in ("master", "book"))
REPORTED = range(1_000_001, 1_030_001)


@pytest.mark.parametrize(("field", "least"), [(BOOK, 0.6), (Player("steady"), 1.3)])
def test_what_master_takes_from_three_others(field, least):
    assert duplicate_pay(MASTER, field, REPORTED).low > least


@pytest.mark.parametrize(
    ("hands", "moves", "choices"),
    [
        (
            "7H KH AC AS KS 7S / QC QS AH KC JD TD / QH JH TH JC TC 7C / AD KD QD 7D JS TS",
            "question call:AD",
            ["AC", "KH"],
        ),
        (
            "TC 7H QH JH KS 7D / AC KC JC TH TD 7S / QC QS AH KH AS JD / AD KD QD 7C JS TS",
            "question call:AD TC AC",
            ["KH", "JD"],
        ),
    ],
)
def test_the_manuals_examples_of_what_master_does_differently(hands, moves, choices):
    view = Game.parse(f"{hands}\nmoves: {moves}").view()
    assert [api.player(name).choose(view) for name in ("book", "master")] == choices


def test_master_takes_every_sure_tou():
    choices = []
    for deal, moves in lines_of(range(1, 3001), seated("master")):
        for choice in {"stop", "tou"}.intersection(moves):
            game = replay(deal_hands(deal), Rules(), moves[: moves.index(choice)])
            choices += [choice] * (holding(game) == HOLDINGS[0])
    assert len(choices) > 100
    assert set(choices) == {"tou"}


def test_the_tariff_decides_how_often_master_goes_for_tou():
    def tous(**prices):
        tariff = {**DEFAULT_TARIFF, **prices}
        player = MASTER._replace(book=MASTER.book._replace(tariff=tariff))
        games = simulate(range(1, 3001), Seating([player] * 4, GameConditions(tariff=tariff)))
        return sum("tou" in written_moves(game) for game in games)

    assert 0 == tous(tou=2, tou_hearts_factor=1) < tous(first=7) < tous() < tous(tou=200)


@pytest.mark.kernels
def test_the_public_state_has_the_clues():
    game = replay(deal_hands(1), Rules(), parse_line("pass question call:AC 7C TC KC TH JD 7D"))
    public = compiled_game(game)["public"]

    def cards(written):
        return arranged_cards(parse_cards(written), "H")

    assert public["leads"] == cards("7C JD")
    assert public["taken"].tolist() == [0, 0, 0, 1]
    assert np.count_nonzero(public["ducked"]) == 1
    assert public["ducked"][0, 3] == cards("QD KD AD")
    assert public["beside"].tolist() == [cards("TC"), 0, 0, cards("QD")]
    assert public["above_winners"].tolist() == [0, cards("JC"), cards("AC"), cards("JH")]
    played = [cards(card).bit_length() - 1 for card in ("JD", "TC", "KC", "TH", "7D")]
    kinds, winning = np.divmod(public["circumstances"][played], 4)
    assert kinds.tolist() == [LEAD_PLAIN, OVERTAKE, OVERTAKE, RUFF, DUCK]
    assert winning[1:].tolist() == [0, 1, 2, 3]


def test_a_network_of_format_1_plays_as_it_did():
    """It is eight units of the network of release 0.3.0."""
    player = BOOK._replace(network=network_in(ROOT / "tests/cases/master_format_1.npz"))
    games = simulate(range(1, 1001), Seating([player] * 4, GameConditions()))
    moves = "\n".join(" ".join(written_moves(game)) for game in games)
    assert sha256(moves.encode()).hexdigest()[:16] == "49bf8ed02b5d7c98"


def test_the_call_with_the_readmes_hand_is_the_one_that_pays_best():
    hand = "QS 7H AH AC JD TS"
    rows = api.simulate(1, players="master", hand=hand, seat=1, history="question", moves=True).rows
    assert rows["moves"][0].split()[1] == "call:AD"
