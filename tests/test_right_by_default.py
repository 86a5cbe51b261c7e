"""No stale figure, no file replaced by a slip, and nothing dropped in silence."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pyarrow import parquet

from dealkit.errors import InputError
from hermann_solver import api as hermann
from hermann_solver.env import HermannEnv
from solo_sim import api as solo
from solo_sim.env import env as solo_env
from tests.hermann.playing import play
from tests.support import ROOT, read_rows, refusal, run, run_json

FAULTS = ROOT / "tests/cases/faults"


def page(game, *files):
    run(game, "report", *files, "--out", "page.html")
    return Path("page.html").read_text()


def test_nothing_that_is_handed_out_changes_a_default():
    before, game = solo.simulate(200), solo.Game.deal(1)
    before.settings["tariff"]["solo"] = game.tariff["solo"] = game.view().tariff["solo"] = 50
    game.state.hands[1].clear()
    assert solo.simulate(200).rows.equals(before.rows)
    assert game.tariff["solo"] == solo.Game.deal(2).tariff["solo"] == 2
    assert len(game.hands[1]) == 6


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


def test_a_python_batch_keeps_its_work_after_ctrl_c():
    asked = []

    class Bot:
        version = "1"

        def choose(self, view, legal):
            asked.append(view)
            if len(asked) == 20:
                signal.raise_signal(signal.SIGINT)

    with pytest.warns(UserWarning, match="To go on, add store="):
        first = hermann.simulate(10_000, player=Bot, jobs=1)
    [store], finished = Path().glob("*.db"), int(first.rows["won"].count())
    before = len(asked)
    assert hermann.simulate(finished, player=Bot, store=store).rows["won"].count() == finished
    assert len(asked) == before


@pytest.mark.parametrize("ending", [[], ["r", "n"]], ids=["end of input", "resigning"])
def test_an_unsaved_game_is_kept(ending):
    Path("hermann-1-1.txt").write_text("an older one")
    assert "hermann play hermann-1-2.txt" in play(1, typing=["7 6", *ending])
    assert "moves: 5D:7-6" in Path("hermann-1-2.txt").read_text()
    assert "Move 2" in play("hermann-1-2.txt", typing=["q"])


def test_a_game_that_is_given_up_leaves_no_file():
    play(1, typing=["7 6", "q", "y"])
    assert not list(Path().iterdir())


def test_real_cards_that_leave_by_themselves_are_explained_and_kept():
    said = play("--table", typing=["5h", "6h", "ah", "kd"])
    assert said.index("A♥ goes to the reserve") < said.index("K♦ starts the pile")
    assert "hermann play hermann-game-1.txt --table" in said


def test_an_option_is_given_once():
    assert "--seed is given more" in refusal("hermann", "solve", 1, "--seed", 1, "--seed=2")
    assert "--history" in refusal("solo", "simulate", "--history", "pass", "--history", "pass")


def test_an_environment_drops_nothing():
    table = HermannEnv(ends_on_repeat=False, max_steps=2)
    for each in table, solo_env():
        with pytest.raises(InputError, match="unknown option 'dael'"):
            each.reset(options={"dael": 7})
    _, info = table.reset(seed=1)
    for is_last in False, True:
        *_, is_cut_off, info = table.step(info["action_mask"].argmax())
        assert (is_cut_off, info["is_illegal"]) == (is_last, False)
    with pytest.raises(InputError, match="call reset"):
        table.step(info["action_mask"].argmax())
    with pytest.raises(TypeError):
        HermannEnv(render_mode="rgb_array")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda layer: layer / 2, "float64"),
        (lambda layer: layer.astype(int) + 70_000, "outside"),
        (lambda layer: layer[:1], "shape"),
    ],
)
def test_a_network_is_not_cast(change, cause):
    layers = dict(np.load(ROOT / "tests/cases/networks_format_1.npz"))
    np.savez("mine.npz", **layers | {"judge.last": change(layers["judge.last"])})
    assert cause in refusal("hermann", "simulate", 1, "--player", "planner:mine.npz")


def test_rows_that_were_filtered_give_no_rate():
    assert "count in no rate" in (shown := page("hermann", FAULTS / "won_only.csv"))
    assert "100.0%" not in shown
    rows = solo.simulate(30, out="all.csv").rows
    table = pd.read_csv("all.csv")
    table[rows["won"] == 1].to_csv("won.csv", index=False)
    table[rows["won"] == 0].to_csv("lost.csv", index=False)
    assert "on picked deals" in page("solo", "won.csv")
    assert page("solo", "won.csv", "lost.csv") == page("solo", "all.csv")


def test_the_deals_of_another_question_are_refused():
    command = "solo", "simulate", "--deals-from", FAULTS / "what_if_rows.csv", "--hand"
    assert "other cards" in refusal(*command, "AC AS ?? ?? ?? ??")
    assert run_json(*command, "QS QC ?? ?? ?? ??")["deals"] > 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [("impossible", "one of the first four"), ("who_won", "ambiguous"), ("game_as_title", "above")],
)
def test_a_doubtful_sheet_is_refused(name, cause):
    assert cause in refusal("solo", "sheet", FAULTS / f"sheet_{name}.txt")


def test_a_sheet_is_read_as_it_is_meant():
    assert run_json("solo", "sheet", FAULTS / "sheet_no_matadors.txt")["totals"]["Ost"] == 12
    assert len(run_json("solo", "sheet", FAULTS / "sheet_numbered.txt")["games"]) == 3


def test_an_effort_that_changes_nothing_parts_no_runs():
    for effort in 1, 2:
        options = "--seed", effort, "--store", "s.db", "--out", f"{effort}.csv"
        run("hermann", "simulate", "--player", "greedy", "--deals", 3, *options)
    Path("2.csv").write_text(Path("2.csv").read_text().replace("greedy,32,", "greedy,2,"))
    seconds = [[row["seconds"] for row in read_rows(f"{effort}.csv")] for effort in (1, 2)]
    assert seconds[0] == seconds[1]
    assert page("hermann", "1.csv", "2.csv") == page("hermann", "s.db")


@pytest.mark.parametrize("wrong", [5.5, object(), [None], b"x"], ids=repr)
@pytest.mark.parametrize(
    ("function", "names"),
    [
        (solo.simulate, "players hand seat history effort rules tariff seed rows moves out store"),
        (hermann.solve, "solver budget shorten rules first deals_from jobs summary csv_dialect"),
    ],
)
def test_an_argument_of_the_wrong_type_is_an_input_error(function, names, wrong):
    for name in names.split():
        with pytest.raises(InputError):
            function(**{name: wrong})


def test_a_flipped_bit_in_parquet_is_never_a_traceback_or_another_figure():
    solo.simulate(40, out="rows.parquet")
    right, contents = run_json("solo", "simulate", "--deals", 40), Path("rows.parquet").read_bytes()
    for place in range(4, len(contents), 97):
        flipped = contents[:place] + bytes([contents[place] ^ 4]) + contents[place + 1 :]
        Path("flipped.parquet").write_bytes(flipped)
        try:
            summary = solo.simulate(deals_from="flipped.parquet").summary
        except InputError:
            continue
        assert summary["n"].max() == right["deals"]


def test_tables_come_back_from_other_programs():
    assert "12, from 1 to 12" in page("solo", FAULTS / "saved_by_r.csv")
    assert "from 1 to" in page("solo", FAULTS / "indexed.parquet")
    assert run_json("hermann", "solve", "--deals-from", FAULTS / "range_ansi.txt")["deals"] == 6
    pd.DataFrame({"deal": [1e15], "blob": [b"\xff"]}).to_parquet("duck.parquet")
    assert solo.simulate(deals_from="duck.parquet").rows["deal"].tolist() == [10**15]


def test_our_parquet_suits_every_reader():
    rows = solo.simulate(40, out="rows.parquet").rows
    encodings = parquet.ParquetFile("rows.parquet").metadata.row_group(0).column(0).encodings
    assert not any("DELTA" in name for name in encodings)
    assert (rows["tricks"] * 100).max() == 600


def test_a_local_cluster_needs_no_main_guard():
    shutil.copy(ROOT / "tests/cases/bot_helper.py", ".")
    shutil.copy(ROOT / "tests/cases/bot_with_helper.py", ".")
    Path("script.py").write_text(
        "from hermann_solver import api\n"
        "result = api.simulate(2, player='bot_with_helper.py:Bot', scheduler='local', jobs=1)\n"
        "print(len(result.rows))"
    )
    assert subprocess.check_output([sys.executable, "script.py"], timeout=180) == b"2\n"
