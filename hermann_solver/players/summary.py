"""How a player did."""

import numpy as np
import pandas as pd

from dealkit.batch.jobs import Chunk, Summary, tidy_table
from dealkit.intervals import Estimate, as_json, bracketed_rate, exact, mean, rate
from dealkit.tables import format_estimate, format_interval, format_percent, format_table
from hermann_solver.packed.board import CARDS
from hermann_solver.packed.column import SERIES
from hermann_solver.summary import wrapped_moves

BANDS = [range(start, min(start + SERIES, CARDS + 1)) for start in range(0, CARDS + 1, SERIES)]


def summarise(total: Chunk) -> Summary:
    counts, piled = total.tally, np.arange(CARDS + 1)
    deals, won = total.finished, int(counts[CARDS])
    begun = deals + total.unfinished
    figures = {
        "won": exact(won, begun),
        "win_rate": bracketed_rate(won, total.unfinished, begun),
        "mean_piled": mean(int(counts @ piled), int(counts @ piled**2), deals).within(0, CARDS),
    }
    json = {"deals": begun, **as_json(figures), "piled": counts.tolist()}
    tidy = [("all", name, *figure) for name, figure in figures.items()]
    tidy += [(str(cards), "frequency", *rate(int(counts[cards]), deals)) for cards in piled]

    paragraphs = []
    if total.rows is not None:
        json["results"] = total.rows.to_dict("records")
        paragraphs += [_listing(total.rows), *wrapped_moves(total.rows)]
    if begun > 1 or total.rows is None:
        bands = {band: int(counts[band].sum()) for band in BANDS}
        paragraphs += _overview(figures, bands, deals)
    return Summary(
        "\n\n".join(paragraphs), json, tidy_table(["piled"], tidy), [figures["win_rate"]]
    )


def _listing(rows: pd.DataFrame) -> str:
    return format_table(
        ["Deal", "Result", "Piled", "Moves", "Seconds"],
        (
            (row.deal, "won" if row.won else "lost", row.piled, row.length, f"{row.seconds:.3f}")
            for row in rows.itertuples()
        ),
    )


def _overview(figures: dict[str, Estimate], bands: dict[range, int], deals: int) -> list[str]:
    win_rate = figures["win_rate"]
    share = "" if win_rate.value is None else f", or {win_rate.value:.2%}"
    rows = (
        (
            f"{band[0]} to {band[-1]}" if len(band) > 1 else f"all {CARDS}",
            f"{count:,}",
            format_percent(rate(count, deals)),
        )
        for band, count in bands.items()
    )
    return [
        f"Hermann with the face-down cards and the stock unseen, {win_rate.n:,} deals",
        f"Won: {figures['won'].value:,}{share}"
        f" (95% interval {format_interval(win_rate, 100, unit='%')})\n"
        f"Cards piled, on average: {format_estimate(figures['mean_piled'], digits=1)}",
        format_table(["Cards piled", "Deals", "% of deals"], rows),
    ]
