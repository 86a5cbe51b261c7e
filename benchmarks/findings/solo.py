"""The runs and charts of Solo."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from benchmarks.findings import tou
from benchmarks.findings.spread import BIDDINGS, with_spread
from benchmarks.findings.study import Findings, Study, Tables, cited, pick, reported, tidy
from dealkit.deals import FIRST_TUNING_DEAL, describe_deals
from dealkit.files.drafts import write_whole
from dealkit.jit.digests import digest_of_results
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
from solo_sim.players.book_learning.learning import Learner
from solo_sim.players.built_in import BUILT_IN
from solo_sim.players.names import parse_player

FIELDS = ("steady", "book", "master")
_STATISTICS = ["frequency", "win_rate", "declarer_pay", "gain_over_passing", "pay"]
_FIRST_DEAL_OF_SECOND_BOOKS = 9 * FIRST_TUNING_DEAL


def study_solo(study: Study) -> Findings:
    sizes = study.sizes
    many, few = sizes.solo, sizes.solo_expert
    second_books = (
        _games(study, f"master:{_second_book(study, bidding)}", many, bidding)
        for bidding in BIDDINGS
    )
    tables = {
        "solo_steady": _both_biddings(study, "steady", many),
        "solo_book": _both_biddings(study, "book", many),
        "solo_master": _both_biddings(study, "master", many),
        "solo_steady_master": _both_biddings(study, "steady+master", many),
        "solo_expert": _both_biddings(study, "expert", few),
        "solo_second_book": pd.concat(second_books),
        "solo_duels": _duels(study),
        "solo_tou": _once(study, "tou", lambda: _tou(sizes.tou)),
        "solo_rule_of_thumb": _once(study, "rule_of_thumb", lambda: _rule(sizes.rule_of_thumb)),
    }
    tables["solo_findings"] = with_spread(tables, _both_biddings(study, "master", few))
    return Findings(tables, {"solo_seats": _seats_chart(tables)})


def _kept(study: Study, name: str) -> Path:
    """The file for work that no store holds. As in a store, that of other code is not used."""
    return study.work / f"{digest_of_results(__name__)}-{name}"


def _once(study: Study, name: str, make: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    file = _kept(study, f"{name}.csv")
    if not file.exists():
        write_whole(file, make().to_csv(index=False))
    return pd.read_csv(file)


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
    return charts.grouped_dots(groups, charts.Axis("Cents a deal", digits=2))


def _both_biddings(study: Study, player: str, count: int) -> pd.DataFrame:
    return pd.concat(_games(study, player, count, bidding) for bidding in BIDDINGS)


def _games(study: Study, player: str, count: int, bidding: str) -> pd.DataFrame:
    deals = reported(count)
    rules = [f"bidding={bidding}"]
    run = api.simulate(deals, players=player, rules=rules, rows=False, store=study.store)
    table = cited(run, deals, run.summary[run.summary["statistic"].isin(_STATISTICS)])
    return table.assign(players=player)


def _second_book(study: Study, bidding: str) -> Path:
    """It owes nothing to master's own: it starts from `book`'s, and learns on other deals."""
    file = _kept(study, f"second-{bidding}.book")
    rules = Rules(bidding)
    if not file.exists():
        master, book = (parse_player(name, rules, DEFAULT_TARIFF) for name in ("master", "book"))
        learner = Learner(rules, DEFAULT_TARIFF, master._replace(book=book.book))
        count = study.sizes.second_book // (4 if rules.may_overcall else 1)  # a deal has more bids
        first = _FIRST_DEAL_OF_SECOND_BOOKS
        learner.study(range(first, first + count), usable_cores())
        write_whole(file, encode_book(learner.book()))
    return file


def _duels(study: Study) -> pd.DataFrame:
    *quick, expert = BUILT_IN
    sizes = study.sizes
    few = dict.fromkeys(FIELDS, sizes.expert_duels) | {"master": sizes.expert_among_masters}
    matches = [(quick, field, reported(sizes.duels)) for field in FIELDS]
    matches += [([expert, "master"], field, reported(few[field])) for field in FIELDS]
    return pd.concat(
        cited(api.compare(names, deals, field=field, rows=False, store=study.store), deals)
        for names, field, deals in matches
    )


def _tou(count: int) -> pd.DataFrame:
    rows = [
        (side, holding, statistic, *figure)
        for side, holding, *figures in tou.tou_by_holding(reported(count))
        for statistic, figure in zip(("made", "gain_over_stopping"), figures, strict=True)
    ]
    return _of_master(rows, ["side", "holding"], count)


def _rule(count: int) -> pd.DataFrame:
    player = parse_player("master", Rules(), DEFAULT_TARIFF)
    jobs = usable_cores()
    assert player.book
    listing = list_bids(player.book)
    chart = fit_chart(player, listing, count, jobs)
    numbers = [("all", *item) for item in chart.points._asdict().items()]
    for situation, needs in chart.needs.items():
        numbers += [(str(situation.seat), *item) for item in needs._asdict().items()]
    rows = [(seat, name, *exact(number, count)) for seat, name, number in numbers]
    cost = cost_against_the_book(chart, player, listing, count, jobs)
    rows.append(("all", "pay", *cost.scaled(-1)))
    table = _of_master(rows, ["seat"], count)
    return table.assign(
        deal_numbers=table["deal_numbers"].where(table["statistic"] == "pay", "tuning")
    )


def _of_master(rows: Sequence[Sequence[object]], groups: list[str], count: int) -> pd.DataFrame:
    return tidy(rows, *groups).assign(
        deal_numbers=describe_deals(reported(count)),
        rules="bidding=first",
        tariff="default",
        players="master",
    )
