import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from dealkit.batch import rescue
from dealkit.batch.store import StoredRow, open_store
from hermann_solver import api
from hermann_solver.jobs.solve import SolverEntry
from solo_sim.jobs.simulate import SimulateJob
from tests.processes import stored, timeless_rows
from tests.support import ROOT, refusal, report, run, run_json

FORMAT_1 = ROOT / "tests" / "cases" / "store_format_1.db"


@pytest.fixture
def solved(monkeypatch):
    """The deals that the solver is really given."""
    deals, row = [], SolverEntry.row
    monkeypatch.setattr(SolverEntry, "row", lambda *call: deals.append(call[1]) or row(*call))
    return deals


@pytest.fixture
def played(monkeypatch):
    deals, play = [], SimulateJob.play
    monkeypatch.setattr(SimulateJob, "play", lambda *call: deals.extend(call[1]) or play(*call))
    return deals


def test_hermann_does_only_what_is_missing(tmp_path, solved):
    def solve(deals, budget, *options):
        """The deals solved, after a check that the rows are those of a run without a store."""
        batch = ["hermann", "solve", "--deals", deals, "--budget", budget, "--moves", *options]
        run(*batch, "--out", tmp_path / "fresh.csv")
        solved.clear()
        run(*batch, "--out", tmp_path / "rows.csv", "--store", tmp_path / "s.db")
        rows = timeless_rows(tmp_path / "rows.csv")
        assert rows == timeless_rows(tmp_path / "fresh.csv")
        return sorted(solved), [int(row["deal"]) for row in rows if row["result"] == "unknown"]

    assert solve(10, 800)[0] == list(range(1, 11))
    assert solve(10, 800)[0] == []
    new, unknown = solve(20, 800)
    assert new == list(range(11, 21))
    assert solve(20, 30_000)[0] == unknown != []
    retried, still_unknown = solve(20, 500)
    assert retried == still_unknown
    assert solve(20, 800, "--rule", "pile=runs")[0] == list(range(1, 21))
    assert solve(20, 800)[0] == []


def test_a_comparison_shares_the_work_of_its_entries(tmp_path, solved):
    batch = ["--deals", 5, "--moves", "--budget", 5000, "--store", tmp_path / "s.db"]
    run("hermann", "solve", "--solver", "narrow", *batch)
    run("hermann", "compare", "narrow", "dfs", *batch)
    run("hermann", "solve", "--solver", "dfs", *batch)
    assert len(solved) == 10


def test_a_file_is_known_by_its_contents(tmp_path):
    position, bot, store = tmp_path / "p.txt", tmp_path / "bot.py", ["--store", tmp_path / "s.db"]
    for deal in (1, 2):
        position.write_text(run("hermann", "show", deal).stdout)
        [by_file], [by_number] = (
            run_json("hermann", "solve", name, *store)["results"] for name in (position, deal)
        )
        assert by_file["positions"] == by_number["positions"]
    lengths = []
    for answer in ("None", "legal[0]"):
        bot.write_text(f"class Bot:\n  def choose(self, view, legal): return {answer}")
        result = run_json("hermann", "simulate", 1, "--player", f"{bot}:Bot", *store)
        lengths.append(result["results"][0]["length"])
    assert lengths[0] == 0 < lengths[1]


@pytest.mark.usefixtures("tiny_chunks")
def test_solo_does_only_what_is_missing(tmp_path, played):
    def simulate(*options):
        fresh = run_json("solo", "simulate", *options)
        played.clear()
        assert run_json("solo", "simulate", *options, "--store", tmp_path / "s.db") == fresh
        return sorted(played)

    assert simulate("--first", 301, "--deals", 700) == list(range(301, 1001))
    assert simulate("--deals", 3000, "--jobs", 1) == [*range(1, 301), *range(1001, 3001)]
    assert simulate("--deals", 3000, "--jobs", 2) == []
    assert len(simulate("--first", 1234, "--deals", 1000)) < 100
    assert len(simulate("--deals", 3000, "--players", "bold")) == 3000

    before = stored(tmp_path / "s.db")
    assert len(simulate("--deals", 3000, "--out", tmp_path / "rows.csv")) == 3000
    assert stored(tmp_path / "s.db") == before

    for text, new in ("5 9 700", [5, 9, 700]), ("700 5 9", []), ("5 8 700", [5, 8, 700]):
        (tmp_path / "deals.txt").write_text(text)
        assert simulate("--deals-from", tmp_path / "deals.txt") == new


def test_a_store_of_format_1_opens_whole(tmp_path):
    def contents():
        with open_store(path) as store:
            runs = store.runs()[:4]
            return [(r, rows_of(store, r.id), list(store.every_tally(r.id))) for r in runs]

    def rows_of(store, run):
        batches = store.columns_of(run, ["result", "moves"])
        return [
            row
            for some in batches
            for row in zip(some["deal"], some["result"], some["moves"], strict=True)
        ]

    path = shutil.copy(FORMAT_1, tmp_path / "old.db")
    before = solve, simulate, solo, compare = contents()
    assert [run.command for run, _, _ in before] == [
        *("hermann solve", "hermann simulate", "solo simulate", "solo compare")
    ]
    assert [len(solve[1]), len(simulate[1])] == [8, 3]
    assert sum(sum(part.tally[:-9]) for part in solo[2]) == 200_000
    assert sum(part.tally[0][2] for part in compare[2]) == 8
    for deal, _, moves in (row for row in solve[1] if row[1] == "won"):
        (tmp_path / "moves.txt").write_text(moves)
        assert run_json("hermann", "replay", deal, tmp_path / "moves.txt")["won"]
    run("hermann", "solve", 7, "--seed", 5, "--store", path)
    run("hermann", "solve", "--deals", 200, "--seed", 5, "--budget", "1e4", "--store", path)
    assert contents() == before


def test_a_report_leaves_an_older_store_as_it_is(tmp_path):
    assert "with every card known" in report("hermann", shutil.copy(FORMAT_1, "old.db"))
    assert Path("old.db").read_bytes() == FORMAT_1.read_bytes()


def test_easy_deals_in_blocks_give_the_same_rows_as_one_by_one():
    def rows(deals, **options):
        return api.solve(deals, budget=3e4, jobs=1, **options).rows

    in_blocks, one_by_one = rows(700, store="s.db"), rows(700, moves=True)
    assert stored(Path("s.db")) == 700
    assert rows(700, store="s.db").equals(in_blocks)  # even the seconds
    assert rows([650, 3], store="s.db").equals(in_blocks.iloc[[2, 649]].reset_index(drop=True))
    assert one_by_one.drop(columns=["seconds", "moves"]).equals(in_blocks.drop(columns="seconds"))
    assert rows(700, store="s.db", moves=True)["moves"].equals(one_by_one["moves"])


def foreign_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE runs (id)")


def newer_store(path):
    shutil.copy(FORMAT_1, path)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 3")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (foreign_database, "not a store"),
        (lambda path: path.write_text("deal,result\n"), "not a store"),
        (lambda path: path.write_text("7"), "not a store"),
        (newer_store, "newer release"),
        (lambda path: path.write_bytes(FORMAT_1.read_bytes()[:5000]), "malformed"),
    ],
)
def test_other_files_are_refused_and_left_untouched(tmp_path, make, cause):
    make(path := tmp_path / "s.db")
    before = path.read_bytes()
    assert cause in refusal("solo", "simulate", "--store", path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_long_run_that_fails_keeps_its_work(tmp_path, monkeypatch):
    monkeypatch.setattr(rescue, "SECONDS_WORTH_RESCUING", 0)
    monkeypatch.chdir(tmp_path)
    result = run("solo", "simulate", "--deals", 5000, "--summary", "/dev/full", status=2)
    assert "No space left" in result.stderr
    assert "Deals 1 to 5,000." in result.stdout
    [store] = tmp_path.iterdir()
    assert f"--store {store.name}" in result.stderr
    assert stored(store) > 0


def test_a_store_is_never_taken_for_an_output(tmp_path):
    store = shutil.copy(FORMAT_1, tmp_path / "s.db")
    assert "is a database" in refusal("solo", "simulate", "--deals", 10, "--out", store)
    assert store.read_bytes() == FORMAT_1.read_bytes()


def test_a_change_in_a_players_helper_is_another_setting(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import choices\nclass Bot:\n  def choose(self, view, legal): return legal[choices.PLACE]"
    )
    command, pays = ["solo", "compare", f"{tmp_path}/bot.py:Bot", "--deals", 5], []
    for place in ("0", "-1"):
        (tmp_path / "choices.py").write_text(f"PLACE = {place}")
        pays.append(run_json(*command, "--store", tmp_path / "s.db")["entries"][0]["pay"]["value"])
    assert pays[0] > pays[1]


def test_opening_a_store_keeps_the_locks_of_this_process(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path / "s.db")
    rival = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        with open_store(path):
            pass
        attempt = subprocess.run([sys.executable, "-c", rival, path], capture_output=True)
    assert b"locked" in attempt.stderr


def test_a_small_run_of_quick_games_is_not_cut_into_crumbs():
    run("solo", "simulate", "--deals", 1000, "--store", "s.db")
    assert stored(Path("s.db")) == 4


@pytest.mark.usefixtures("tiny_chunks")
def test_chunks_share_a_commit(tmp_path, monkeypatch):
    monkeypatch.setattr("dealkit.batch.store.SECONDS_BETWEEN_COMMITS", 3600)
    run("solo", "simulate", "--deals", 5000, "--store", tmp_path / "s.db")
    commits = int.from_bytes((tmp_path / "s.db").read_bytes()[24:28])  # SQLite counts them here
    assert commits <= 4 < stored(tmp_path / "s.db")


def test_a_temporary_store_without_room_costs_no_figure(monkeypatch):
    command = "hermann", "simulate", "--player", "greedy", "--deals", 60
    expected = run_json(*command)
    monkeypatch.setattr(rescue, "room_to_spare", lambda _: 1)
    assert run_json(*command) == expected
    with open_store(None, room=1) as store:
        store.add([StoredRow(store.run_id("any", {}), 1, 0, {"moves": "deal " * 10**4})])
        store.commit()
        assert store.has_overflowed


def test_a_python_batch_keeps_its_work_after_ctrl_c():
    asked = []

    class Bot:
        version = "1"

        def choose(self, view, legal):
            asked.append(view)
            if len(asked) == 20:
                signal.raise_signal(signal.SIGINT)

    with pytest.warns(UserWarning, match="To go on, add store="):
        first = api.simulate(10_000, player=Bot, jobs=1)
    [store], finished = Path().glob("*.db"), int(first.rows["won"].count())
    before = len(asked)
    assert api.simulate(finished, player=Bot, store=store).rows["won"].count() == finished
    assert len(asked) == before
