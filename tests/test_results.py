"""The published results: they can be remade, their words fit their figures, and they are right."""

import re
import runpy
import shutil
from collections import Counter
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from benchmarks import recheck
from benchmarks.findings import losses, spread
from benchmarks.findings.__main__ import main as remake_results
from benchmarks.findings.page import results_page
from benchmarks.findings.winnable import LOST_DEALS
from dealkit import __version__
from dealkit.deals import shuffled
from hermann_solver import api
from hermann_solver.plain.engine import goes_on
from hermann_solver.plain.position import PACK
from tests.support import ROOT, read_rows, run_json

PUBLISHED = ROOT / "results"
FIRST_LOST, SECOND_LOST = 1_000_028, 1_000_115
FILES = sorted(file.name for file in PUBLISHED.iterdir())
# The columns that say what a figure is. The quick form differs in the figures, deals and budgets.
LABELS = (
    *("name", "other", "game", "trumps", "seat", "side", "holding", "trait", "count", "statistic"),
    *("rules", "tariff", "solver", "player", "field", "effort", "seed"),
)


def invoke(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def remade(tmp_path_factory):
    """The folder of results that the quick form makes."""
    folder = tmp_path_factory.mktemp("quick")
    with chdir(folder):
        assert invoke(remake_results, "--quick").exit_code == 0
    [made] = folder.glob("build/*/results")
    return made


def outline(file):
    """What a file of results says whatever the number of deals."""
    if file.suffix == ".parquet":
        return list(pd.read_parquet(file))
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".md":
        return re.findall(r"(?m)^#+ .*|^\|.*(?=\n\|[-: ]*-)", text)  # headings, and those of tables
    if file.suffix == ".svg":
        labels = re.findall(r">([^<>]+)</text>", text)
        return {label for label in labels if re.search("[a-z]{3}", label)}
    # The unsolved deals are whichever were not settled.
    rows = [] if file.stem == "hermann_unsolved" else read_rows(file)
    return [text.splitlines()[0], *([row[name] for name in LABELS if name in row] for row in rows)]


def test_the_quick_form_remakes_every_file(remade):
    assert sorted(file.name for file in remade.iterdir()) == FILES


@pytest.mark.parametrize("name", FILES)
def test_a_remade_file_has_the_published_groups_statistics_and_headings(remade, name):
    assert outline(PUBLISHED / name)
    assert outline(remade / name) == outline(PUBLISHED / name)


def test_the_quick_form_of_one_part_takes_the_other_tables_as_published(tmp_path):
    shutil.copytree(PUBLISHED, tmp_path / "results")
    with chdir(tmp_path):
        assert invoke(remake_results, "--quick", "--only", "page").exit_code == 0
    [page] = tmp_path.glob("build/*/results/README.md")
    assert page.read_text(encoding="utf-8") == results_page(PUBLISHED)


def test_the_page_is_that_of_the_published_tables():
    assert results_page(PUBLISHED) == (PUBLISHED / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("table", "statistic", "words"),
    [
        ("hermann_winnable", "winnable", "not the fault of the cards"),
        ("hermann_effort", "adjusted_difference", "more effort brings little"),
        ("hermann_odds", "odds", "Each Two"),
        ("solo_findings", "pay", "has the edge"),
    ],
)
def test_no_page_is_made_with_a_conclusion_that_no_longer_holds(tmp_path, table, statistic, words):
    file = shutil.copytree(PUBLISHED, tmp_path / "results") / f"{table}.csv"
    rows = pd.read_csv(file)
    rows.loc[rows["statistic"] == statistic, "low"] = -1
    rows.to_csv(file, index=False)
    with chdir(tmp_path):
        result = invoke(remake_results, "--only", "page")
    assert result.exit_code == 1
    assert words in result.stderr
    assert (file.parent / "README.md").read_bytes() == (PUBLISHED / "README.md").read_bytes()


def test_the_readme_repeats_only_published_figures():
    headlines = re.findall(r"\*\*(\d[^*]*)\*\*", (ROOT / "README.md").read_text(encoding="utf-8"))
    page = (PUBLISHED / "README.md").read_text(encoding="utf-8")
    assert headlines
    assert [figure for figure in headlines if f"**{figure}**" not in page] == []


def test_the_lost_deals_add_up_to_the_published_counts():
    lost = pd.read_parquet(PUBLISHED / LOST_DEALS)
    counts = read_rows(PUBLISHED / "hermann_winnable.csv")
    deals = int(counts[0]["n"])
    assert (PUBLISHED / LOST_DEALS).stat().st_size < 2 * 10**6
    assert lost["deal"].is_unique
    assert lost["deal"].between(1_000_001, 1_000_000 + deals).all()
    published = {row["statistic"]: int(row["value"]) for row in counts[:3]}
    assert Counter(lost["result"].tolist(), won=deals - len(lost)) == Counter(published)


def test_the_file_of_lost_deals_gives_no_rate_and_can_be_run_again():
    pd.read_parquet(PUBLISHED / LOST_DEALS)[:2].to_parquet("two.parquet")
    again = run_json("hermann", "solve", "--deals-from", "two.parquet")
    assert (again["lost"], again["winnable"]["low"]) == (2, None)


def test_a_sample_of_the_published_deals_is_solved_alike():
    assert "200 deals. Each agrees" in invoke(recheck.main, "--deals", 200, "--seed", 1).stdout


@pytest.mark.parametrize(
    ("deals", "positions_off_by", "named"),
    [
        pytest.param([1_000_002, FIRST_LOST], 0, 1_000_002, id="a win is listed"),
        pytest.param([SECOND_LOST], 0, FIRST_LOST, id="a loss is missing"),
        pytest.param([FIRST_LOST], 1, FIRST_LOST, id="other positions"),
    ],
)
def test_the_recheck_names_a_deal_that_differs(tmp_path, deals, positions_off_by, named):
    now = api.solve(deals)
    lost = pd.read_parquet(PUBLISHED / LOST_DEALS)[: len(deals)]
    positions = now.rows["positions"] + positions_off_by
    lost = lost.assign(deal=deals, positions=positions)
    lost.to_parquet(tmp_path / LOST_DEALS)
    counts = pd.read_csv(PUBLISHED / "hermann_winnable.csv").assign(n=FIRST_LOST - 1_000_000)
    counts.to_csv(tmp_path / "hermann_winnable.csv")
    result = invoke(recheck.main, tmp_path)
    assert result.exit_code == 1
    assert re.findall(r"1000\d{3}", result.stderr) == [str(named)]
    by_verdicts = invoke(recheck.main, tmp_path, "--verdicts-only")
    assert by_verdicts.exit_code == (0 if positions_off_by else 1)


def test_the_traits_are_those_of_the_real_cards():
    traits = losses.traits(np.arange(1, 201))
    for deal in range(1, 201):
        cards = shuffled(PACK, deal)
        face_up = [cards[column * (column + 1) // 2 - 1] for column in range(1, 11)]
        openers = [c for c in face_up if c.rank == "A" or any(goes_on(c, b) for b in face_up)]
        assert traits["openers"][deal - 1] == len(openers)
        assert traits["early_kings"][deal - 1] == sum(card.rank == "K" for card in cards[55:85])
        first = cards[55:65]
        assert traits["first_twos"][deal - 1] == sum(card.rank == "2" for card in first)
        fits = [card for card in first if any(goes_on(card, below) for below in first)]
        assert traits["first_fits"][deal - 1] == len(fits)


def test_the_odds_of_a_loss_are_found_again_in_made_up_results():
    traits = losses.traits(deals := np.arange(1, 40_001))
    odds = 0.2 * 1.5 ** traits["first_twos"] * 0.7 ** traits["first_fits"]
    is_lost = np.random.default_rng(1).random(len(deals)) < odds / (1 + odds)
    rows = pd.DataFrame({"deal": deals, "result": np.where(is_lost, "lost", "won")})
    found = losses.odds_by_first_deal(rows)
    assert (found["low"] < [1.5, 0.7]).all()
    assert (found["high"] > [1.5, 0.7]).all()
    assert (found["high"] < 1.1 * found["low"]).all()


@pytest.mark.parametrize(
    ("low", "high", "least", "most", "written"),
    [
        (0.81877, 0.81903, 0.8188, 0.81905, "81.89 | 0.02 | 81.88 to 81.91"),
        (0.81877, 0.81903, 0.8052, 0.8189, "82 | 0.02 | 80 to 82"),
        (0.81, 0.8245, 0.8188, 0.81905, "81.9 | 0.8 | 81.8 to 82.0"),
    ],
)
def test_a_finding_has_the_digits_of_its_larger_uncertainty(low, high, least, most, written):
    row = pd.Series({"value": 0.8189, "low": low, "high": high, "least": least, "most": most})
    assert f"{spread.format_value(row, 100)} | {spread.format_uncertainties(row, 100)}" == written


def test_the_demo_is_a_short_summary_of_both_games(capsys):
    runpy.run_path(ROOT / "examples" / "demo.py")["main"](hermann_deals=10, solo_deals=1000)
    printed = capsys.readouterr().out
    assert re.search(r"(?s)Hermann.*10 won.*Solo.*Question.*forehand", printed)
    assert len(printed.splitlines()) < 20


def test_the_citation_is_of_this_version():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
