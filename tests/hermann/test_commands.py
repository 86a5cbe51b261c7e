import pytest

from dealkit.stats.intervals import rate
from tests.support import read_rows, refusal, run, run_json


def test_a_batch_exports_rows_summary_and_json(tmp_path):
    out, summary = tmp_path / "rows.csv", tmp_path / "summary.csv"
    batch = ["--first", 21, "--deals", 20, "--budget", "6e4", "--out", out, "--summary", summary]
    result = run_json("hermann", "solve", *batch)
    rows = read_rows(out)
    assert list(rows[0])[:5] == ["deal", "result", "positions", "length", "seconds"]
    assert [int(row["deal"]) for row in rows] == list(range(21, 41))
    for name in "won", "lost", "unknown":
        assert result[name] == sum(row["result"] == name for row in rows) > 0
    low, high = rate(result["won"], 20).low, rate(20 - result["lost"], 20).high
    assert result["winnable"] == {"low": low, "high": high}
    winnable = read_rows(summary)[-1]
    assert (float(winnable["low"]), float(winnable["high"])) == (low, high)
    assert winnable["budget"] == rows[0]["budget"] == str(result["settings"]["budget"]) == "60000"


def test_the_summary_says_that_every_card_is_known():
    assert "With every card known" in run("hermann", "solve", "--deals", 2).stdout


def test_threads_change_only_the_seconds(tmp_path):
    def rows(jobs):
        batch = ["--deals", 40, "--budget", "3e4", "--moves", "--jobs", jobs]
        run("hermann", "solve", *batch, "--out", tmp_path / "rows.csv")
        return [row | {"seconds": None} for row in read_rows(tmp_path / "rows.csv")]

    assert rows(1) == rows(2)


def test_a_game_is_continued_from_the_middle(tmp_path):
    moves, position = tmp_path / "moves.txt", tmp_path / "position.txt"
    rule = ["--rule", "kings=any"]
    solution = run_json("hermann", "solve", 2, "--moves", *rule)["results"][0]["moves"].split()
    moves.write_text(" ".join(solution[:120]))
    position.write_text(run("hermann", "replay", 2, moves, *rule).stdout)
    moves.write_text(run("hermann", "solve", position, "--moves").stdout)
    result = run_json("hermann", "replay", position, moves)
    assert (result["piled"], result["won"]) == (104, True)


def test_an_illegal_move_is_told_from_an_unreadable_one(tmp_path):
    moves = tmp_path / "moves.txt"
    moves.write_text("5D:7-6 8S:1-3")
    assert "move 2, 8S:1-3, is illegal" in refusal("hermann", "replay", 1, moves, status=1)
    moves.write_text("5D:7-6 8S:1-11")
    assert "move 2: '8S:1-11' is not a move" in refusal("hermann", "replay", 1, moves)


def test_unseen_cards_are_shown_but_not_solved(tmp_path):
    path = tmp_path / "position.txt"
    path.write_text(hidden := run("hermann", "show", 1, "--hidden").stdout)
    assert "3: [?? ??] 9C\n" in hidden
    assert hidden.endswith("stock: 49\n")
    assert run("hermann", "show", path).stdout == hidden
    assert "unseen" in refusal("hermann", "solve", path)


def test_a_position_file_is_never_overwritten_or_run_under_other_rules(tmp_path):
    path = tmp_path / "position.txt"
    path.write_text(run("hermann", "show", 1, "--rule", "pile=runs").stdout)
    assert "overwritten" in refusal("hermann", "solve", path, "--out", path)
    assert "different rules" in refusal("hermann", "solve", path, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve --deals 10.000", "ambiguous"),
        ("solve --deals 2 --first 1e15", "past the last deal"),
        ("solve 1 --deals 2", "not both"),
        ("solve --solver magic", "'magic'"),
        ("solve --solver dfs:weights.toml", "takes no weights"),
        ("compare dfs best-first:missing.toml", "No such file"),
        ("solve --rule pile", "cards or runs"),
        ("solve --out missing/rows.csv", "cannot write"),
        ("solve --out a.csv --summary a.csv", "same file"),
        ("show 0", "between 1 and"),
        ("show missing.txt", "No such file"),
    ],
)
def test_bad_usage(arguments, cause):
    assert cause in refusal("hermann", *arguments.split())


def test_a_printed_solution_is_shortened_after_the_verdict_is_shown():
    found = run_json("hermann", "solve", 3)["results"][0]
    result = run("hermann", "solve", 3, "--moves")
    table, moves, _ = result.stdout.split("\n\n")
    assert f"Won, in {found['positions']:,} positions." in result.stderr
    assert len(moves.split()) == int(table.split()[-2]) < found["length"]


def test_a_file_name_is_no_formula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=1+1").write_text(run("hermann", "show", 1).stdout)
    assert run_json("hermann", "solve", "=1+1", 2, "--out", "rows.csv")["won"] == 2
    assert [row["deal"] for row in read_rows("rows.csv")] == ["'=1+1", "2"]


def test_a_position_file_counts_in_no_rate_whatever_its_row_says(tmp_path):
    rows, page = tmp_path / "rows.csv", tmp_path / "page.html"
    rows.write_text("deal,won,piled,player,rules,picked\nmine.txt,0,5,greedy,deal=stuck,False\n")
    run("hermann", "report", rows, "--out", page)
    assert "Picked deals" in page.read_text(encoding="utf-8")
