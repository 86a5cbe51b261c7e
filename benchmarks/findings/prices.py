"""What Solo's prices change, when the first bid stands."""

import pandas as pd

from benchmarks.findings.study import Findings, Study, cited, is_of_a_game, pick, reported
from dealkit.stats.intervals import Estimate, Z
from solo_sim import api
from solo_sim.plain.settlement import DEFAULT_TARIFF, format_tariff

DEARER_SOLO = 4
# Each price is abolished, but for the Question's, which goes both ways. A Solo is also made dearer.
OTHER_PRICES = {key: [0] for key in DEFAULT_TARIFF} | {
    "question": [2, 12],
    "solo": [0, DEARER_SOLO],
    "tou_hearts_factor": [1],
}
TARIFFS = [
    format_tariff({**DEFAULT_TARIFF, key: cents})
    for key, others in OTHER_PRICES.items()
    for cents in others
]
_OF_PRICES = ["frequency", "pay", "frequency_difference", "pay_difference"]
_OF_THE_DEARER_SOLO = [*_OF_PRICES, "win_rate", "declarer_pay", "gain_over_passing"]


def study_prices(study: Study) -> Findings:
    sizes = study.sizes
    dearer = _varied(study, "master", "solo", [DEARER_SOLO])
    prices = pd.concat(
        _varied(study, sizes.prices_player, key, others) for key, others in OTHER_PRICES.items()
    )
    # Every run starts with the default tariff, on the same deals.
    prices = prices.drop_duplicates(["tariff", "game", "seat", "statistic"])
    tables = {
        "solo_dearer": dearer[dearer["statistic"].isin(_OF_THE_DEARER_SOLO)],
        "solo_prices": prices[prices["statistic"].isin(_OF_PRICES)],
    }
    return Findings(tables, {})


def edge_for_the_stakes(prices: pd.DataFrame, tariff: str) -> Estimate:
    """Forehand's mean pay, as a share of the standard deviation of its pay in one deal."""
    pay = pick(prices, "pay", seat=1, tariff=tariff)
    return pay.scaled(Z / (pay.half_width * pay.n**0.5))


def _varied(study: Study, player: str, key: str, others: list[int]) -> pd.DataFrame:
    """The figures of each kind of game, and each seat's pay."""
    deals = reported(study.sizes.prices)
    vary = {key: [DEFAULT_TARIFF[key], *others]}
    run = api.simulate(deals, players=player, vary=vary, rows=False, store=study.store)
    table = run.summary
    is_pay = table["statistic"].isin(["pay", "pay_difference"])
    table = cited(run, deals, table[is_of_a_game(table) | is_pay])
    return table.drop(columns="contents", errors="ignore").assign(players=player)
