import re
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import binomtest

from dealkit.errors import InputError
from hermann_solver import api
from tests.support import refusal, run, run_json


@pytest.fixture
def edited_weights(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(run("hermann", "weights").stdout.replace("cover_1 = 27", "cover_1 = -27"))
    return path


def test_the_figures_are_those_of_the_rows(tmp_path, edited_weights):
    names = ["portfolio", "best-first", f"best-first:{edited_weights}"]
    files = ["--out", tmp_path / "rows.csv", "--summary", tmp_path / "summary.csv"]
    result = run_json("hermann", "compare", *names, "--deals", 60, "--budget", "3e4", *files)
    rows = pd.read_csv(tmp_path / "rows.csv").pivot(index="deal", columns="name")
    won = rows["result"] == "won"
    for name, entry in zip(names, result["entries"], strict=True):
        assert (entry["name"], entry["won"]) == (name, won[name].sum())
        assert entry["positions"]["value"] == pytest.approx(rows["positions"][name].mean())
        assert entry["seconds"]["value"] == pytest.approx(rows["seconds"][name].mean())
    assert len(result["pairs"]) == 3
    for pair in result["pairs"]:
        a, b = won[pair["a"]], won[pair["b"]]
        assert (pair["only_a"], pair["only_b"]) == ((a & ~b).sum(), (b & ~a).sum())
        assert pair["p_uncorrected"] == binomtest(pair["only_a"], (a ^ b).sum()).pvalue <= pair["p"]
    first = result["pairs"][0]
    gaps = (rows["length"][names[0]] - rows["length"][names[1]])[won[names[0]] & won[names[1]]]
    assert first["length_difference"]["value"] == pytest.approx(gaps.mean())
    smallest = min(result["pairs"], key=lambda pair: pair["p_uncorrected"])
    assert smallest["p"] == pytest.approx(3 * smallest["p_uncorrected"])
    assert result["entries"][2]["won"] < result["entries"][1]["won"]
    assert result["settings"]["weights_3"]["cover_1"] == -27
    assert "length_difference" in set(pd.read_csv(tmp_path / "summary.csv")["statistic"])


def test_the_printed_weights_are_the_shipped_ones_at_any_scale(tmp_path):
    text = run("hermann", "weights").stdout
    (tmp_path / "same.toml").write_text(text)
    (tmp_path / "larger.toml").write_text(re.sub(r"(?m)^(\w+ = -?\d+)", r"\g<1>0", text))
    names = ["best-first", *(f"best-first:{file}" for file in tmp_path.iterdir())]
    result = run_json("hermann", "compare", *names, "--deals", 5, "--budget", "5e4")
    assert len({entry["positions"]["value"] for entry in result["entries"]}) == 1


def test_the_table():
    text = run("hermann", "compare", "narrow", "dfs", "--deals", 3, "--details").stdout
    assert "narrow against dfs" in text


def test_a_misspelt_weight(edited_weights):
    edited_weights.write_text("unpilled = 3")
    assert "unknown key 'unpilled'" in refusal("hermann", "compare", f"best-first:{edited_weights}")


def test_weights_with_py_in_their_path_are_no_bot(edited_weights):
    name = f"best-first:{edited_weights.rename(edited_weights.with_name('from.python.toml'))}"
    result = run_json("hermann", "compare", name, "best-first", "--deals", 1, "--budget", 100)
    assert result["settings"]["solver"] == [name, "best-first"]


def test_nothing_to_compare():
    with pytest.raises(InputError, match="name the solvers or players"):
        api.compare([], 1)


def test_a_comparison_names_the_better_player():
    Path("same.toml").write_text("steps = 3")
    command = "hermann", "compare", "greedy", "points", "points:same.toml", "--deals", 150
    result, text = run_json(*command), " ".join(run(*command).stdout.split())
    greedy, points, _ = (entry["win_rate"]["value"] for entry in result["entries"])
    assert result["pairs"][0]["win_difference"]["value"] == pytest.approx(greedy - points)
    assert "points wins more often than greedy, by" in text
    assert "These deals do not tell points from points:same.toml." in text
    assert (
        api.compare(["greedy", "points"], [1, 5])
        .summary.query("statistic == 'win_difference'")["value"]
        .isna()
        .all()
    )
