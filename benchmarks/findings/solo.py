"""The runs and charts of Solo."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from benchmarks.findings import tou
from benchmarks.findings.study import Study, Tables, cited, pick, reported, span
from dealkit.cards import SUIT_NAMES
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.files.drafts import write_whole
from dealkit.pages import charts
from dealkit.stats.intervals import Estimate, exact
from dealkit.system.threads import usable_cores
from solo_sim import api
from solo_sim.book.file import encode_book
from solo_sim.chart.fitting import cost_against_the_book, fit_chart
from solo_sim.chart.listing import list_bids
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF, GAMES, read_tariff
from solo_sim.players.names import BUILT_IN, parse_player
from solo_sim.players.styles import Player
from solo_sim.training.learning import Learner

DEARER_SOLO = "solo = 4\nsolo_hearts = 8\n"
PLAYERS = ("steady", "book", "master", "expert")
GROUPS: dict[str, dict[str, object]] = {
    **{game.title(): {"game": game} for game in GAMES},
    **{f"Any game in {name}": {"trumps": suit} for suit, name in SUIT_NAMES.items()},
    **{f"Any game by seat {seat}": {"seat": seat} for seat in SEATS},
}
_STATISTICS = ["frequency", "win_rate", "declarer_pay", "gain_over_passing", "pay"]


def study_solo(study: Study) -> tuple[Tables, dict[str, str]]:
    sizes, (tariff, book) = study.sizes, _dearer_solo(study)
    frames = {
        "solo_steady": _games(study, sizes.solo, "steady"),
        "solo_book": _games(study, sizes.solo, "book"),
        "solo_master": _games(study, sizes.solo_master, "master"),
        "solo_expert": _games(study, sizes.solo_expert, "expert"),
        "solo_overcall": _games(study, sizes.solo_variants, "book", "bidding=overcall"),
        "solo_dearer": _games(study, sizes.solo_variants, f"book:{book}", tariff=tariff),
        "solo_duels": _duels(study),
        "solo_tou": study.once("tou", lambda: _tou(sizes.tou)),
        "solo_rule_of_thumb": study.once("rule_of_thumb", lambda: _rule(sizes.rule_of_thumb)),
    }
    return frames, {"solo_seats": seats_chart(frames)}


def seats_chart(frames: Tables) -> str:
    pays = {
        f"Seat {seat}, {player}": pick(frames[f"solo_{player}"], "pay", seat=seat)
        for seat in SEATS
        for player in PLAYERS
    }
    return charts.dots(pays, "Cents a deal", bars=True)


def _games(
    study: Study, count: int, players: str, *rules: str, tariff: Path | None = None
) -> pd.DataFrame:
    run = api.simulate(
        reported(count), players=players, rules=rules, tariff=tariff, rows=False, store=study.store
    )
    return cited(run, count, run.summary[run.summary["statistic"].isin(_STATISTICS)])


def _dearer_solo(study: Study) -> tuple[Path, Path]:
    tariff, book, deals = study.work / "dearer.toml", study.work / "dearer.book", study.sizes.book
    write_whole(tariff, DEARER_SOLO)
    if not book.exists():
        learner = Learner(Rules(), read_tariff(tariff), Player("steady"))
        learner.study(range(FIRST_TUNING_DEAL, FIRST_TUNING_DEAL + deals), usable_cores())
        write_whole(book, encode_book(learner.book()))
    return tariff, book


def _duels(study: Study) -> pd.DataFrame:
    """Each player meets those that are quicker than it on fewer deals, the slower it is."""
    *quick, master, expert = BUILT_IN
    sizes = study.sizes
    matches = [(quick, field, sizes.duels) for field in quick]
    matches += [([master, "book"], field, sizes.master_duels) for field in quick]
    matches.append((quick, master, sizes.master_duels))
    matches += [([expert, master], field, sizes.expert_duels) for field in (*quick, master)]
    matches.append(([*quick, master], expert, sizes.expert_duels // 4))
    return pd.concat(
        cited(api.compare(names, reported(n), field=field, rows=False, store=study.store), n)
        for names, field, n in matches
    )


def _tou(count: int) -> pd.DataFrame:
    rows = [
        (side, holding, statistic, *figure)
        for side, holding, *figures in tou.tou_by_holding(reported(count))
        for statistic, figure in zip(("made", "gain_over_stopping"), figures, strict=True)
    ]
    return _of_book(rows, ["side", "holding"], count)


def _rule(count: int) -> pd.DataFrame:
    player, jobs = parse_player("book", Rules(), DEFAULT_TARIFF), usable_cores()
    assert player.book
    listing = list_bids(player.book)
    chart = fit_chart(player, listing, count, jobs)
    numbers = [("all", *item) for item in chart.points._asdict().items()]
    for situation, needs in chart.needs.items():
        numbers += [(str(situation.seat), *item) for item in needs._asdict().items()]
    rows = [(seat, name, *exact(number, count)) for seat, name, number in numbers]
    cost = cost_against_the_book(chart, player, listing, count, jobs)
    rows.append(("all", "pay", *cost.scaled(-1)))
    return _of_book(rows, ["seat"], count)


def _of_book(rows: Sequence[Sequence[object]], groups: list[str], count: int) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=[*groups, "statistic", *Estimate._fields])
    return frame.assign(
        deal_numbers=span(count), rules="bidding=first", tariff="default", players="book"
    )
