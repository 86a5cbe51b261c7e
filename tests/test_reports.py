import csv
import html
import random
import re
import shutil
from pathlib import Path

import pytest

from dealkit.pages.terms import explained
from dealkit.stats.brief import as_percent, as_text
from dealkit.stats.intervals import Estimate, bracketed_rate, rate
from hermann_solver.pages import report as hermann_terms
from hermann_solver.plain.position import VARIANTS
from hermann_solver.players import names as hermann_players
from hermann_solver.solving.names import SOLVERS
from hermann_solver.summaries.best_known import best_known_rate
from hermann_solver.summaries.saved_runs import read_runs
from solo_sim.pages import report as solo_terms
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players import built_in as solo_players
from tests.support import ROOT, read_rows, refusal, report, run, run_json

BATCHES = {
    "hermann solve": "--deals 30 --budget 12000",
    "hermann simulate": "--deals 30 --player greedy",
    "hermann compare": "narrow dfs --deals 12 --budget 12000",
    "solo simulate": "--first 1001 --deals 300",
    "solo compare": "timid bold --first 1001 --deals 300",
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """For each command: its CSV, its store and its JSON."""
    found = {}
    for command, options in BATCHES.items():
        folder = tmp_path_factory.mktemp("run")
        out, store = folder / "rows.csv", folder / "rows.db"
        found[command] = (
            out,
            store,
            run_json(*command.split(), *options.split(), "--out", out, "--store", store),
        )
    return found


def page(command, *files):
    return report(command.split()[0], *files)


def drawn(text):
    """The text of the charts, in order."""
    return "|".join(re.findall(r">([^<>]+)</text>", text))


def table_rows(text):
    return [re.findall("<td>(.*?)</td>", row) for row in re.findall("<tr>(<td>.*)</tr>", text)]


def through_a_german_spreadsheet(source, target):
    """With a title, other spellings, a column of notes, gaps, and the rows in another order."""

    def respelled(cell):
        if re.fullmatch(r"\d{4,}", cell) and not cell.endswith("000"):
            return f"{int(cell):,}".replace(",", ".")
        return (
            cell.replace(".", ",")
            if re.fullmatch(r"-?\d+\.\d+", cell)
            else {"False": "FALSCH"}.get(cell, cell)
        )

    header, *rows = csv.reader(source.read_text().splitlines())
    random.Random(1).shuffle(rows)
    with target.open("w", newline="", encoding="utf-8-sig") as file:
        lines = [["My run"], [], [*map(str.title, header), "Player notes"], [""] * len(header)]
        csv.writer(file, delimiter=";").writerows(
            lines + [[*map(respelled, row), row[0]] for row in rows]
        )


@pytest.mark.parametrize("command", BATCHES)
def test_a_csv_its_store_and_a_spreadsheets_copy_give_one_page(runs, tmp_path, command):
    out, store, _ = runs[command]
    through_a_german_spreadsheet(out, tmp_path / "back.csv")
    expected = page(command, out)
    assert page(command, store) == expected
    assert page(command, tmp_path / "back.csv", out) == expected
    assert not re.search(r'(src|href)="(?!#|data:)', expected)


def test_the_case_and_spacing_of_a_setting_start_no_other_run(runs, tmp_path):
    out, copy = runs["hermann compare"][0], tmp_path / "rows.csv"
    copy.write_text(out.read_text().replace("narrow", "Narrow", 1).replace(" pile", "\xa0 PILE", 1))
    assert page("hermann", copy) == page("hermann", out)


@pytest.mark.parametrize(
    ("command", "old", "new"),
    [
        ("hermann simulate", ",greedy,", ",Greedy.,"),
        ("hermann simulate", ",greedy,", ",\N{FULLWIDTH LATIN SMALL LETTER G}reedy,"),
        ("solo simulate", ",-4,", ",(4),"),
        ("solo simulate", ",-4,", ",4-,"),
    ],
)
def test_a_respelled_cell_gives_the_same_page(runs, tmp_path, command, old, new):
    out, copy = runs[command][0], tmp_path / "rows.csv"
    assert old in out.read_text()
    copy.write_text(out.read_text().replace(old, new, 1), encoding="utf-8")
    assert page(command, copy) == page(command, out)


def test_each_page_starts_with_its_answer(runs):
    def answers(game, *commands):
        text = page(game, *(runs[f"{game} {command}"][0] for command in commands))
        return re.findall(r'class="answer">\s*(.*?)<', text.partition("<h2>")[0])

    solved, played = answers("hermann", "solve", "simulate")
    assert re.match(r"Deals that can be won with every card known: \d", solved)
    assert re.match(r"Games won with cards hidden: \d", played)
    table, entries = answers("solo", "simulate", "compare")
    assert "the declarers win" in table
    best = max(runs["solo compare"][2]["entries"], key=lambda e: e["pay"]["value"])["name"]
    assert re.search(f": ({best} takes|These deals do not tell {best} from)", entries)


def test_the_pages_have_the_runs_figures(runs):
    def figure(given):
        return Estimate(given.get("value"), given["low"], given["high"], n=1)

    out, _, result = runs["hermann solve"]
    text = page("hermann", out, runs["hermann simulate"][0])
    assert f"with every card known: {as_percent(figure(result['winnable']))}." in text
    assert f"end of the curve: {as_percent(rate(30 - result['unknown'], 30))}." in text
    assert f"On average: {as_text(figure(runs['hermann simulate'][2]['mean_piled']))}." in text
    out, _, result = runs["solo simulate"]
    text = page("solo", out, runs["solo compare"][0])
    for game, figures in result["games"].items():
        for statistic in "frequency", "win_rate":
            assert f"{game.title()}|{as_percent(figure(figures[statistic]))}" in drawn(text)
    for seat, pay in enumerate(result["seats"], 1):
        assert f"Seat {seat}|{as_text(figure(pay))}" in drawn(text)
    for entry in runs["solo compare"][2]["entries"]:
        assert f"{entry['name']}|{as_text(figure(entry['pay']))}" in drawn(text)
    pays = [row[f"pay_{row['declarer']}"] for row in read_rows(out)]
    for cents in set(pays):
        share = as_text(rate(pays.count(cents), 300).scaled(100))
        assert (f">{cents} cents: {share}<" in text) == (pays.count(cents) >= 3)


def test_hermanns_page_has_the_counts_and_tests_of_a_comparison(runs):
    out, _, result = runs["hermann compare"]
    rows, [pair] = table_rows(page("hermann", out)), result["pairs"]
    for entry in result["entries"]:
        counts = [str(entry[key]) for key in ("won", "lost", "unknown")]
        assert [entry["name"], "12,000", "12", *counts] in rows
    counts = [str(pair[key]) for key in ("only_b", "only_a", "both")]
    assert rows[-2][:6] == [
        "dfs against narrow, at budget 12,000",
        "12",
        *counts,
        f"{pair['p']:.2g}",
    ]


def test_players_are_tested_on_the_deals_that_both_have_begun(tmp_path):
    rows = [f"{deal},1,104,planner,deal=stuck" for deal in range(1, 11)]
    rows += [f"{deal},0,7,greedy,deal=stuck" for deal in range(3, 13)]
    rows += ["2,,,greedy,deal=stuck"]
    (tmp_path / "rows.csv").write_text("\n".join(["deal,won,piled,player,rules", *rows]))
    assert table_rows(page("hermann", tmp_path / "rows.csv")) == [
        ["greedy", "11", "0", "10", "1"],
        ["planner", "10", "10", "0", "0"],
        ["greedy against planner", "9", "0", "8", "0", f"{2 / 2**8:.2g}", "planner"],
    ]


def test_each_budget_has_its_counts_and_a_pair_meets_at_the_smaller_one(runs, tmp_path):
    small = ["--deals", 30, "--budget", 1500]
    results = [run_json("hermann", "solve", *small, "--out", tmp_path / "small.csv")]
    results.append(runs["hermann solve"][2])
    run("hermann", "solve", *small, "--solver", "dfs", "--out", tmp_path / "dfs.csv")
    text = page("hermann", tmp_path / "small.csv", tmp_path / "dfs.csv", runs["hermann solve"][0])
    assert results[0]["won"] < results[1]["won"]
    for budget, result in zip(["1,500", "12,000"], results, strict=True):
        counts = [str(result[key]) for key in ("deals", "won", "lost", "unknown")]
        assert ["portfolio", budget, *counts] in table_rows(text)
    label, _, _, only_portfolio, both, *_ = table_rows(text)[-2]
    assert label == "dfs against portfolio, at budget 1,500"
    assert int(only_portfolio) + int(both) == results[0]["won"]
    assert "for dfs, budget 1,500" in text


def test_runs_share_a_chart_and_a_seed_is_written_as_typed(runs, tmp_path):
    run("solo", "simulate", "--deals", 50, "--seed", 2024, "--out", tmp_path / "rows.csv")
    text = page("solo", tmp_path / "rows.csv", runs["solo simulate"][0])
    charts = re.findall(r"(?s)<svg.*?</svg>", text)
    assert len(charts) == page("solo", tmp_path / "rows.csv").count("<svg")
    assert all(
        "all steady, seed 0" in chart and "all steady, seed 2024" in chart for chart in charts
    )
    assert not any(">Large<" in chart and ">Hearts<" in chart for chart in charts)


def test_two_runs_with_the_same_settings_are_both_shown(runs, tmp_path):
    run("solo", "simulate", "--deals", 50, "--out", tmp_path / "rows.csv")
    text = page("solo", tmp_path / "rows.csv", runs["solo simulate"][1])
    assert "50, from 1 to 50" in text
    assert "300, from 1,001 to 1,300" in text


@pytest.mark.parametrize("command", BATCHES)
def test_every_setting_on_a_page_is_explained(runs, command):
    facts, terms = page(command, runs[command][0]).split('id="terms"')
    settings = set(re.findall("<dt>(.*?)</dt>", facts)) - {"deals"}
    rules = re.search("<dt>rules</dt><dd>(.*?)</dd>", facts)[1].split()
    assert settings | set(rules) <= set(re.findall("<dt>(.*?)</dt>", terms))


def test_every_player_solver_and_variant_has_its_words():
    variants = {f"{name}={value}" for name, values in VARIANTS.items() for value in values}
    assert {*SOLVERS, *hermann_players.BUILT_IN, *variants} <= hermann_terms.TERMS.keys()
    prices = {f"{price}=N" for price in DEFAULT_TARIFF}
    assert {*solo_players.BUILT_IN, *prices} <= solo_terms.TERMS.keys()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("expert@8", {"expert@8", "expert", "effort", "master"}),
        ("timid+master", {"timid+master", "timid", "steady", "master"}),
        ("book:a+b@2.npz", {"book:a+b@2.npz", "book", "steady"}),
        ("x.toml+master:y.npz", {"x.toml+master:y.npz", "x.toml", "master:y.npz", "master"}),
        ("MyBot", {"MyBot"}),
    ],
)
def test_a_name_is_explained_with_the_names_in_it(name, expected):
    settings = ("players", name), ("rules", ""), ("tariff", "tou=9")
    terms = explained([settings], solo_terms.TERMS)
    assert terms.keys() == {"players", "rules", "tariff", "tou=N", *expected}


def solved(**results):
    """A page of solvers, each with a letter for its result on deal 1, 2 and so on."""
    words = {"w": "won", "l": "lost", "u": "unknown"}
    rows = [
        f"{deal},{words[letter]},9,200,{solver},deal=stuck,9"
        for solver, letters in results.items()
        for deal, letter in enumerate(letters, 1)
    ]
    header = "deal,result,positions,length,solver,rules,budget"
    Path("rows.csv").write_text("\n".join([header, *rows]))
    return "rows.csv"


def test_there_is_one_winnable_rate_from_all_that_is_known():
    text = page("hermann", solved(narrow="wwwu" * 10, dfs="uwul" * 10 + "u" * 99))
    assert f"with every card known: {as_percent(rate(30, 40))}. " in text
    assert f"Best known, on 40 deals|{as_percent(rate(30, 40))}|" in drawn(text) + "|"
    runs = read_runs([Path(solved(narrow="wwwu" * 10, dfs="uwuu" * 10 + "l"))]).solvers
    assert best_known_rate(list(runs.values())) == bracketed_rate(30, 10, 41)


def test_solvers_that_contradict_each_other_give_no_rate():
    rows = solved(narrow="ww", dfs="wl")
    assert "deal 2 is won in one run" in refusal("hermann", "report", rows, "--out", "x.html")


def test_a_lead_has_the_same_digits_in_the_answer_and_in_its_chart():
    run("solo", "compare", "steady", "random", "--deals", 100, "--out", "rows.csv")
    text = page("solo", "rows.csv")
    lead = re.search(r'class="answer">.*? ([\d.]+) .*?(\(.*?\))', text)
    assert f"steady less random|{lead[1]} {lead[2]}" in drawn(text)


def test_runs_under_other_settings_are_kept_apart(runs, tmp_path):
    run("hermann", "solve", "--deals", 5, "--rule", "pile=runs", "--out", tmp_path / "runs.csv")
    text = page("hermann", tmp_path / "runs.csv", runs["hermann solve"][0])
    assert re.search(r"card known: [^;]* for pile=cards; [^;]* for pile=runs\.", text)
    assert "portfolio, pile=cards against portfolio, pile=runs" in text


def test_overlapping_chunks_in_a_store_count_once(tmp_path):
    store = tmp_path / "s.db"
    for first, deals in (501, 1000), (1, 777), (1444, 2557), (3, 3333):
        run("solo", "simulate", "--first", first, "--deals", deals, "--store", store)
    run("solo", "simulate", "--deals", 4000, "--out", tmp_path / "rows.csv")
    text = page("solo", store)
    assert text == page("solo", tmp_path / "rows.csv", store)
    assert "4,000, from 1 to 4,000" in text
    assert "left out" not in text
    (tmp_path / "deals.txt").write_text("7 5000")
    run("solo", "simulate", "--deals-from", tmp_path / "deals.txt", "--store", store)
    text = page("solo", store)
    assert "4,000, from 1 to 4,000" in text
    assert "2 that were picked" in text


def test_the_curve_ends_at_the_budget_that_every_deal_has_had(tmp_path):
    store = ["--store", tmp_path / "s.db"]
    settled = 30 - run_json("hermann", "solve", "--deals", 30, "--budget", 5000, *store)["unknown"]
    run("hermann", "solve", "--deals", 6, "--budget", "2e5", *store)
    assert f"end of the curve: {as_percent(rate(settled, 30))}" in page(
        "hermann", tmp_path / "s.db"
    )


def test_a_store_of_format_1_makes_both_pages(tmp_path):
    store = shutil.copy(ROOT / "tests/cases/store_format_1.db", tmp_path / "old.db")
    assert f"card known: {as_percent(rate(5, 5))}" in page("hermann", store)
    assert "200,000, from 1 to 200,000" in page("solo", store)


def test_a_users_name_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=<script>$x^$.py:Bot"
    shutil.copy(ROOT / "examples/hermann_bot.py", name.partition(":")[0])
    run("hermann", "compare", name, "random", "--deals", 2, "--out", "rows.csv")
    assert f",'{name}," in (tmp_path / "rows.csv").read_text()
    text = page("hermann", tmp_path / "rows.csv")
    assert "<script" not in text
    assert f">{html.escape(name)}</text>" in text


@pytest.mark.parametrize(
    ("command", "old", "new", "cause"),
    [
        ("hermann solve", "1,won", "1,gewonnen", "line 2: result: 'gewonnen' is not one of"),
        ("hermann solve", "\n1,won", "\n1.00001E+12,won", "lost digits"),
        ("hermann solve", "\n4,won", "\n1,won", "another result elsewhere"),
        ("hermann solve", ",budget,", ",cost,", "one column named budget"),
        ("hermann solve", "deal,", "number,", "no column named deal"),
        ("hermann solve", ",portfolio,", ",,", "line 2: solver: it is empty"),
        ("hermann solve", "pile=cards", "pile=cards.", "line 2: the rule pile is"),
        ("solo simulate", "bidding=first", "first", "line 2: unknown rule"),
        ("hermann simulate", "\n1,0,", "\n1,1,", "won does not fit"),
        ("solo simulate", ",-4,", ",-40,", "not what the tariff gives"),
        ("solo simulate", "\n1002,", "\n1001,", "two different results"),
        ("solo simulate", ",default,", ",knock,", "not a tariff"),
        ("solo compare", "\n1002,", "\n9002,", "do not have the same deals"),
    ],
)
def test_a_damaged_csv_is_refused_with_the_cause(runs, tmp_path, command, old, new, cause):
    (tmp_path / "rows.csv").write_text(runs[command][0].read_text().replace(old, new, 1))
    out = tmp_path / "page.html"
    assert cause in refusal(command.split()[0], "report", tmp_path / "rows.csv", "--out", out)
    assert not out.exists()


def test_the_other_games_files_are_refused(runs, tmp_path):
    out, store, _ = runs["solo simulate"]
    assert "not the rows of" in refusal("hermann", "report", out, "--out", tmp_path / "x.html")
    assert "no deal of Hermann" in refusal("hermann", "report", store, "--out", tmp_path / "x.html")
    assert "overwritten" in refusal("solo", "report", store, "--out", store)


def test_the_largest_seed(tmp_path):
    out, store = tmp_path / "rows.csv", tmp_path / "s.db"
    run("solo", "simulate", "--deals", 9, "--seed", 2**63 - 1, "--out", out, "--store", store)
    assert str(2**63 - 1) in page("solo", out) == page("solo", store)


def test_between_rules_a_spent_budget_is_no_loss(tmp_path):
    def answer(result):
        rows = [f"{deal},won,5,200,portfolio,deal=stuck,9" for deal in range(1, 41)]
        rows += [f"{deal},{result},9,0,portfolio,deal=any-time,9" for deal in range(1, 41)]
        header = "deal,result,positions,length,solver,rules,budget"
        (tmp_path / "rows.csv").write_text("\n".join([header, *rows]))
        return re.search('class="answer">(.*?)<', page("hermann", tmp_path / "rows.csv"))[1]

    assert "These deals do not tell" in answer("unknown")
    assert "portfolio, deal=stuck lets more deals be won" in answer("lost")


def test_one_deal_gives_no_rate(tmp_path):
    text = page("hermann", shutil.copy(ROOT / "tests/cases/faults/one_row.csv", tmp_path / "1.csv"))
    assert "give no rate" in text
    assert "100.0%" not in text
    run("solo", "simulate", "--deals", 1, "--out", tmp_path / "2.csv", "--store", tmp_path / "2.db")
    for name in "2.csv", "2.db":
        assert "on picked deals" in page("solo", tmp_path / name)


def test_an_effort_that_changes_nothing_parts_no_runs():
    for effort in 1, 2:
        options = "--seed", effort, "--store", "s.db", "--out", f"{effort}.csv"
        run("hermann", "simulate", "--player", "greedy", "--deals", 3, *options)
    Path("2.csv").write_text(Path("2.csv").read_text().replace("greedy,32,", "greedy,2,"))
    seconds = [[row["seconds"] for row in read_rows(f"{effort}.csv")] for effort in (1, 2)]
    assert seconds[0] == seconds[1]
    assert report("hermann", "1.csv", "2.csv") == report("hermann", "s.db")


def test_a_setting_that_the_report_does_not_know_keeps_runs_apart(tmp_path):
    (tmp_path / "rows.csv").write_text(
        "deal,won,piled,rules,player,undo,picked,version,my notes\n"
        "1,1,104,deal=stuck,greedy,3,False,9.0,lucky\n"
        "2,1,104,deal=stuck,greedy,3,False,9.0,\n"
        "1,0,7,deal=stuck,greedy,0,False,9.0,\n"
        "2,0,7,deal=stuck,greedy,0,False,9.0,\n"
    )
    assert re.search(
        "for greedy, undo 0; .* for greedy, undo 3\\.", report("hermann", tmp_path / "rows.csv")
    )


@pytest.mark.parametrize(
    ("alone", "names", "text"),
    [
        ("solve --solver", ["portfolio", "portfolio:mine.toml"], "unpiled = 60"),
        ("simulate --player", ["points:mine.toml", "greedy"], "space = 9"),
    ],
)
def test_an_entry_of_a_comparison_is_the_run_that_it_would_be_alone(alone, names, text):
    Path("mine.toml").write_text(text)
    run("hermann", "compare", *names, "--deals", 9, "--out", "both.csv")
    for number, name in enumerate(names):
        run("hermann", *alone.split(), name, "--deals", 9, "--out", f"{number}.csv")
    assert page("hermann", "both.csv", "0.csv", "1.csv") == page("hermann", "both.csv")
