import random
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealkit.errors import InputError
from hermann_solver.plain.engine import lay_out, replay
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import EVERY_RULES, STOCK_SIZES, Rules
from hermann_solver.plain.position_file import format_position, parse_position
from tests.hermann.positions import ending, rules_id, wander
from tests.support import ROOT, deal_numbers, refusal, run_json

SCATTERED_POSITIONS = 8  # for each set of rules

DEAL_1 = """\
1: 8S
2: [7H] 9H
3: [AH TC] 9C
4: [5H 8C] 3D
5: [KD 3S 2H KH] QC
6: [QS QD 7S 7H 7S] 6C
7: [TH 8H 3D 8D TH KC] 5D
8: [AD KS 9C AS 5S 6H KH] 8D
9: [AC 2C JC 7D 9D 9H 3C JD] QH
10: [JC 8C 4H 5C 7D 9S AD 5H 4D] QC
pile: KC
aces:
stock: 2D 3H 6D JS AC KD JH 9D 4C 5S 2C 6S 4D JH 5D 6H 3H 4S JS TD AH 3C 4H 4C TD TC 2S 7C 6C 4S \
KS 6D 2S 2D AS TS 3S 5C QH 8S 2H QS 8H JD TS 6S 9S QD 7C"""


def test_deal_1_keeps_its_cards():
    assert format_position(lay_out(1, Rules())) == DEAL_1


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
@given(deal=deal_numbers, cards=st.integers(10, 103))
def test_positions_survive_being_written(rules, deal, cards):
    for position in wander(deal, rules, 10), ending(deal, rules, cards, stock=deal % 2 * 9):
        for form in position, position.as_seen():
            read = parse_position(format_position(form))
            assert format_position(read) == format_position(form)
            assert (len(read.pile), read.rules) == (len(position.pile), rules)


@given(deal_numbers, st.integers(1, 103))
def test_the_kings_line_follows_when_all_cards_are_known(seed, cards):
    position = ending(seed, Rules(kings="any"), cards)
    read = parse_position(re.sub(r"(?m)^kings:.*", "", format_position(position)))
    assert sorted(read.pile) == sorted(position.pile)


@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        lambda text: text.replace("\n", "  \r\n\r\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", ", "),
        lambda text: text.replace("T", "10").replace("H", "♥"),
        lambda text: re.sub(r"(\w)H", r"Herz \1", text).replace("QC", "Kreuz-Dame"),
        lambda text: "# my game\n" + text.replace("aces:\n", "") + " # the rest",
        lambda text: text.replace("pile: KC", "").replace("1: 8S", "1: [8S] KC"),
    ],
)
def test_other_ways_to_write_a_position(retype):
    assert format_position(parse_position(retype(DEAL_1))) == DEAL_1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (DEAL_1, "# nothing", "empty"),
        ("1: 8S", "1: 7H", "line 6: this is the third 7H"),
        ("1: 8S", "1:", "too many or too few"),
        ("1: 8S\n", "", "column 1 is missing"),
        ("1: 8S", "1: 8X", "line 1: '8X' is not a card"),
        ("1: 8S", "2: 8S", "line 2: '2:' appears twice"),
        ("1: 8S", "11: 8S", "line 1: a line starts with"),
        ("1: 8S", "1: ??", "only for a card in brackets"),
        ("1: 8S", "1: [??]", "column 1 is turned up: which is it"),
        ("[7H] 9H", "7H [9H]", "line 2: one pair of brackets"),
        (" QD 7C", " QD", "line 13: the stock holds .* not 48"),
        ("pile: KC", "", "1 of the 104 cards are missing"),
        ("aces:", "kings: KD", "does not lead down to KC"),
        ("aces:", "rules: deal=never", "stuck or any-time"),
    ],
)
def test_faults_are_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(DEAL_1.replace(old, new))


def test_the_missing_cards_must_form_a_pile():
    text = DEAL_1.replace("pile: KC", "pile: QH").replace("JD] QH", "JD] KC").replace("1: 8S", "1:")
    with pytest.raises(InputError, match="needs another black K"):
        parse_position(text)


def test_a_rule_may_add_to_the_file_but_not_contradict_it():
    text = "rules: pile=runs\n" + DEAL_1
    assert parse_position(text, ["deal=any-time"]).rules == Rules("any-time", "runs")
    with pytest.raises(InputError, match="contradicts"):
        parse_position(text, ["pile=cards"])


@given(st.integers(0, len(DEAL_1)), st.integers(0, 9), st.text(max_size=5))
def test_damaged_text_parses_or_is_an_input_error(at, cut, inserted):
    with suppress(InputError):
        position = parse_position(DEAL_1[:at] + inserted + DEAL_1[at + cut :])
        assert len(position.pile) == 1


@pytest.mark.parametrize("command", ["solve", "simulate", "hint"])
@pytest.mark.parametrize("name", ["king_under_queen", "eight_runs_no_pile"])
def test_a_covered_king_needs_a_pile(command, name):
    line = refusal("hermann", command, ROOT / f"tests/cases/{name}.txt")
    assert "a King cannot lie face up under another card while the pile is empty" in line


def test_the_missing_card_is_named():
    path = ROOT / "tests/cases/position_card_missing.txt"
    assert refusal("hermann", "show", path).endswith("Missing: QS")
    for old, new, missing in [(" QD 7C", "", "7C, QD"), ("pile: KC", "", "KC")]:
        with pytest.raises(InputError, match=f"Missing: {missing}$"):
            parse_position(DEAL_1.replace(old, new))


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
@given(seed=deal_numbers, cards=st.integers(20, 103))
def test_any_card_left_out_is_named(rules, seed, cards):
    position = ending(seed, rules, cards)
    left_out = max(position.columns, key=lambda column: len(column.up)).up.pop()
    with pytest.raises(InputError, match=f"Missing: (.. or )?{left_out}( or ..)?$"):
        parse_position(format_position(position))


def scattered(rng, rules):
    """The cards thrown anywhere, even where no game could bring them."""
    cards = rng.choice([5, 15, 40, 103, 104, 104])
    position = ending(rng.random(), rules, min(cards, 103))
    left = [card for column in position.columns for card in column.down + column.up]
    left += position.aces + (position.pile if cards == 104 else [])
    position.pile = [] if cards == 104 else position.pile
    rng.shuffle(left)
    stock = rng.choice([size for size in STOCK_SIZES if size <= len(left)])
    position.stock, position.aces = left[:stock], []
    for column in position.columns:
        column.down, column.up = [], []
    columns, hides_kings = rng.sample(position.columns, rng.randint(1, 10)), rng.random() < 0.7
    for card in left[stock:]:
        column = rng.choice(columns)
        places = [column.down, column.up] + [position.aces] * (card.rank == "A")
        (column.down if hides_kings and card.rank == "K" else rng.choice(places)).append(card)
    return position


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_every_position_that_is_read_can_be_solved_played_and_hinted(rules, tmp_path):
    rng, path, accepted = random.Random(rules_id(rules)), tmp_path / "position.txt", 0
    for _ in range(SCATTERED_POSITIONS):
        path.write_text(format_position(scattered(rng, rules)))
        try:
            start = parse_position(path.read_text())
        except InputError:
            continue
        accepted += 1
        [solved] = run_json("hermann", "solve", path, "--budget", 2000)["results"]
        [played] = run_json("hermann", "simulate", path, "--moves")["results"]
        assert len(replay(start, parse_line(played["moves"])).pile) == played["piled"]
        assert not (played["won"] and solved["result"] == "lost")
        advice = run_json("hermann", "hint", path, "--effort", 1, "--top", 1)
        assert not (advice["no_way_forward"] and solved["result"] == "won")
        path.write_text(format_position(start.as_seen()))
        assert run_json("hermann", "hint", path, "--effort", 1, "--top", 1)["won"] == start.is_won
    assert accepted > SCATTERED_POSITIONS // 2
