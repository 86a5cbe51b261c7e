"""Any text either parses or gives the input error."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dealkit.cards import parse_card
from dealkit.deals import parse_deal_number
from dealkit.errors import InputError
from hermann_solver.evaluation.weights import read_weights
from hermann_solver.plain import moves as hermann_moves
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.position import Rules
from hermann_solver.plain.position_file import parse_position
from hermann_solver.plain.shorthand import follow_line
from solo_sim.advice.history import Told, imagine_game
from solo_sim.plain import game
from solo_sim.plain import moves as solo_moves
from solo_sim.plain.cards import PACK, deal_hands, parse_hand, parse_hands
from solo_sim.plain.settlement import read_tariff
from solo_sim.sheet.file import parse_sheet

PIECES = [
    *"AKQT0179CDHS♥♠:/-=[].,#?²\"' \n\0",
    *("10", "solo", "call", "pass", "deal", "pile", "stock", "rules", "tou", "e", "9" * 5000),
    *("Herz", "Dame", "As", "Manille", "1.", "p", "d", "7 6"),
]
texts = st.one_of(st.text(max_size=20), st.lists(st.sampled_from(PIECES), max_size=12).map("".join))


@pytest.mark.parametrize(
    "parse",
    [
        parse_card,
        parse_deal_number,
        parse_position,
        parse_hand,
        parse_hands,
        lambda text: parse_sheet(f"players: {text}"),
        lambda text: parse_sheet(f"players: A, K, 7, Herz\nA {text}"),
        hermann_moves.parse_line,
        solo_moves.parse_line,
        lambda text: follow_line(lay_out(1, Rules()), text),
        lambda text: Rules.parse([text]),
    ],
)
@settings(max_examples=200)
@given(text=texts)
def test_typed_text(parse, text):
    with suppress(InputError):
        assert parse(text) is not None


@pytest.mark.parametrize("read", [read_tariff, read_weights])
@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=texts)
def test_files_of_numbers(tmp_path, read, text):
    (tmp_path / "file").write_text(text)
    with suppress(InputError):
        assert all(type(number) is int for number in read(tmp_path / "file").values())


SAID = ["pass", "question", "knock", "solo:H", "call:AS", "call:KC", "call:7H", "trumps:D", "tou"]
seats = st.integers(1, 4)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(SAID), max_size=6),
    st.lists(st.sampled_from(PACK).map(str), max_size=5),
    seats,
    st.builds(Told, st.none() | seats, st.none() | seats, st.booleans()),
)
def test_histories(said, cards, seat, told):
    with suppress(InputError):
        imagined = imagine_game(deal_hands(1)[1], seat, said + cards, game.Rules(), told)
        assert set(imagined.dealt[seat]) == set(deal_hands(1)[1])
