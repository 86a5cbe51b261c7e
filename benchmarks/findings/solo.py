"""The runs and charts of Solo."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from benchmarks.findings import tou
from benchmarks.findings.spread import BIDDINGS, with_spread
from benchmarks.findings.study import Findings, Study, Tables, cited, pick, reported, span, tidy
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.files.drafts import write_whole
from dealkit.pages import charts
from dealkit.stats.intervals import exact
from dealkit.system.threads import usable_cores
from solo_sim import api
from solo_sim.book.file import encode_book
from solo_sim.chart.fitting import cost_against_the_book, fit_chart
from solo_sim.chart.listing import list_bids
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.names import BUILT_IN, parse_player
from solo_sim.training.books.learning import Learner

DEARER_SOLO = {"solo": 4, "solo_hearts": 8}
FIELDS = ("steady", "book", "master")
_STATISTICS = ["frequency", "win_rate", "declarer_pay", "gain_over_passing", "pay"]
_FIRST_DEAL_OF_SECOND_BOOKS = 9 * FIRST_TUNING_DEAL


def study_solo(study: Study) -> Findings:
    sizes = study.sizes
    many, some, few = sizes.solo, sizes.solo_variants, sizes.solo_expert
    second_books = (
        _games(study, f"master:{_second_book(study, bidding)}", some, bidding)
        for bidding in BIDDINGS
    )
    tables = {
        "solo_steady": _both_biddings(study, "steady", many, some),
        "solo_book": _both_biddings(study, "book", many, some),
        "solo_master": _both_biddings(study, "master", many, some),
        "solo_expert": _both_biddings(study, "expert", few, few),
        "solo_second_book": pd.concat(second_books),
        "solo_dearer": _games(study, "master", some, BIDDINGS[0], DEARER_SOLO),
        "solo_duels": _duels(study),
        "solo_tou": study.once("tou", lambda: _tou(sizes.tou)),
        "solo_rule_of_thumb": study.once("rule_of_thumb", lambda: _rule(sizes.rule_of_thumb)),
    }
    tables["solo_findings"] = with_spread(tables, _both_biddings(study, "master", few, few))
    return Findings(tables, {"solo_seats": _seats_chart(tables)})


def _seats_chart(tables: Tables) -> str:
    groups = {
        f"bidding={bidding}": {
            f"Seat {seat}": pick(
                tables["solo_master"], "pay", seat=seat, rules=f"bidding={bidding}"
            )
            for seat in SEATS
        }
        for bidding in BIDDINGS
    }
    return charts.grouped_dots(groups, charts.Axis("Cents a deal"))


def _both_biddings(study: Study, player: str, *counts: int) -> pd.DataFrame:
    return pd.concat(_games(study, player, *run) for run in zip(counts, BIDDINGS, strict=True))


def _games(
    study: Study, player: str, count: int, bidding: str, prices: dict[str, int] | None = None
) -> pd.DataFrame:
    rules, store = [f"bidding={bidding}"], study.store
    run = api.simulate(
        reported(count), players=player, rules=rules, tariff=prices, rows=False, store=store
    )
    table = cited(run, count, run.summary[run.summary["statistic"].isin(_STATISTICS)])
    return table.assign(players=player)


def _second_book(study: Study, bidding: str) -> Path:
    """It owes nothing to master's own: it starts from `book`'s, and learns on other deals."""
    file, rules = study.work / f"second-{bidding}.book", Rules(bidding)
    if not file.exists():
        master, book = (parse_player(name, rules, DEFAULT_TARIFF) for name in ("master", "book"))
        learner = Learner(rules, DEFAULT_TARIFF, master._replace(book=book.book))
        count = study.sizes.second_book // (4 if rules.may_overcall else 1)  # as for master's own
        first = _FIRST_DEAL_OF_SECOND_BOOKS
        learner.study(range(first, first + count), usable_cores())
        write_whole(file, encode_book(learner.book()))
    return file


def _duels(study: Study) -> pd.DataFrame:
    *quick, expert = BUILT_IN
    matches = (quick, study.sizes.duels), ([expert, quick[-1]], study.sizes.expert_duels)
    return pd.concat(
        cited(api.compare(names, reported(n), field=field, rows=False, store=study.store), n)
        for names, n in matches
        for field in FIELDS
    )


def _tou(count: int) -> pd.DataFrame:
    rows = [
        (side, holding, statistic, *figure)
        for side, holding, *figures in tou.tou_by_holding(reported(count))
        for statistic, figure in zip(("made", "gain_over_stopping"), figures, strict=True)
    ]
    return _of_master(rows, ["side", "holding"], count)


def _rule(count: int) -> pd.DataFrame:
    player, jobs = parse_player("master", Rules(), DEFAULT_TARIFF), usable_cores()
    assert player.book
    listing = list_bids(player.book)
    chart = fit_chart(player, listing, count, jobs)
    numbers = [("all", *item) for item in chart.points._asdict().items()]
    for situation, needs in chart.needs.items():
        numbers += [(str(situation.seat), *item) for item in needs._asdict().items()]
    rows = [(seat, name, *exact(number, count)) for seat, name, number in numbers]
    cost = cost_against_the_book(chart, player, listing, count, jobs)
    rows.append(("all", "pay", *cost.scaled(-1)))
    return _of_master(rows, ["seat"], count)


def _of_master(rows: Sequence[Sequence[object]], groups: list[str], count: int) -> pd.DataFrame:
    return tidy(rows, *groups).assign(
        deal_numbers=span(count), rules="bidding=first", tariff="default", players="master"
    )
