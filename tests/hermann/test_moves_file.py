import pytest

from dealkit.errors import IllegalMoveError, InputError
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.moves import format_line, parse_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.shorthand import follow_line
from tests.support import ROOT, refusal, run, run_json

START = lay_out(7, Rules())
LINE = "6D:4-7 8S:4-9 deal QC:6-pile"


@pytest.mark.parametrize(
    "text",
    [
        "4 7\n4 9 1\nd\n6 p\n",
        "4, 7\n4, 9, 1\nD\n6 - pile",
        "4 7, 4 9, d, 6 p",
        "4-7 4-9 d 6p",
        "4 7; 4 9 deal 6 p",
        "1. 4 7 2. 8S:4-9 3) d 4.6 p # 5. d",
        "1: Karo 6:4-7\n2: S8:4-9\n3: deal\n4: ♣\ufe0fD:6-pile",
    ],
)
def test_ways_to_write_a_line(text):
    assert format_line(follow_line(START, text)[0]) == LINE


def test_numbered_moves():
    assert format_line(parse_line("1. 6D:4-7 2. Pik 8:4-9\n3. deal\n4. QC:6-pile")) == LINE
    assert run_json("hermann", "replay", 7, ROOT / "tests/cases/moves_numbered.txt")["length"] == 3


def test_faults_in_shorthand_name_the_move():
    with pytest.raises(InputError, match="move 1: '4 7 4 9' is not one move"):
        follow_line(START, "4 7 4 9")
    with pytest.raises(IllegalMoveError, match="move 2, 8S:4-7, is illegal"):
        follow_line(START, "4 7\n4 7")


@pytest.mark.parametrize("command", ["solve", "simulate"])
def test_replay_reads_what_is_printed_and_follows_its_rules(tmp_path, command):
    printed, arguments = tmp_path / "printed.txt", ["hermann", command, 7, "--rule", "pile=runs"]
    printed.write_text(run(*arguments, "--moves").stdout + "code: 0123456789abcdef\n")
    [row] = run_json(*arguments, "--moves")["results"]
    result = run_json("hermann", "replay", 7, printed)
    assert (result["length"], result["settings"]["rules"]["pile"]) == (row["length"], "runs")
    assert "moves of deal 7, and not of deal 8" in refusal("hermann", "replay", 8, printed)
    assert "contradicts" in refusal("hermann", "replay", 7, printed, "--rule", "pile=cards")
    printed.write_text(printed.read_text().replace(row["moves"].split()[0], "oops", 1))
    assert "move 1: 'oops' is not a move" in refusal("hermann", "replay", 7, printed)
    printed.write_text(run(*arguments).stdout)
    assert "with --moves" in refusal("hermann", "replay", 7, printed)
