"""No file is replaced by a slip."""

from pathlib import Path

import pytest

from dealkit.errors import InputError
from hermann_solver import api as hermann
from solo_sim import api as solo
from tests.support import refusal, run


@pytest.mark.parametrize(
    "command",
    [
        "solo report --out mine.csv rows.csv",
        "hermann replay 1 moves.txt --html mine.txt",
        "hermann solve 1 --out mine.txt",
        "solo book --deals 1 --out mine.txt",
        "solo sheet sheet.txt --out mine.csv",
    ],
)
def test_a_slip_costs_no_file(command):
    run("solo", "simulate", "--deals", 3, "--out", "rows.csv")
    Path("sheet.txt").write_text("players: A B C D\nA solo hearts won")
    for name in "mine.csv", "mine.txt", "moves.txt":
        Path(name).write_text("# mine")
    assert "mine." in refusal(*command.split())
    assert Path("mine.csv").read_text() == Path("mine.txt").read_text() == "# mine"


def test_a_python_batch_does_not_write_over_its_input():
    Path("tariff").write_text("solo = 4")
    Path("weights.csv").write_text("link = 4")
    with pytest.raises(InputError, match="is an input of this run"):
        solo.simulate(3, tariff="tariff", out="tariff")
    with pytest.raises(InputError, match="is an input of this run"):
        hermann.solve(1, solver="best-first:weights.csv", summary="weights.csv")
