import pytest

from dealkit.errors import IllegalMoveError
from hermann_solver.plain import engine
from hermann_solver.plain.moves import format_line, parse_line
from hermann_solver.plain.position import Rules
from tests.support import cases


@pytest.mark.parametrize("case", cases("hermann_lines"), ids=lambda case: case["rules"])
def test_reference_lines(case):
    position = engine.lay_out(int(case["deal"]), Rules.parse(case["rules"].split()))
    line = parse_line(case["moves"])
    for move, legal in zip(line, case["legal"].split(), strict=True):
        assert len(engine.legal_moves(position)) == int(legal)
        engine.play(position, move)
    assert len(position.pile) == int(case["piled"])
    assert format_line(line) == case["moves"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("deal", "move 1, deal, is illegal: you may deal only when stuck, and 8S:1-2"),
        ("7H:2-1", "no face-up 7H in column 2"),
        ("8S:1-3", "8S does not go on 9C"),
        ("8S:1-1", "already in column 1"),
        ("8S:1-pile", "does not fit the pile, which ends in KC"),
        ("5D:7-6 6C:6-pile", "move 2, 6C:6-pile, is illegal: 6C is covered"),
    ],
)
def test_reasons_for_refusal(line, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        engine.replay(engine.lay_out(1, Rules()), parse_line(line))


def test_there_are_five_deals():
    with pytest.raises(IllegalMoveError, match=r"move 6.*stock is empty"):
        engine.replay(engine.lay_out(1, Rules(deal="any-time")), parse_line("deal " * 6))
