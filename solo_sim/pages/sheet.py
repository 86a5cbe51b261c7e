"""An evening's score as a page."""

from pathlib import Path

from dealkit.pages.rendering import render
from solo_sim.sheet.score import Score
from solo_sim.sheet.text import cents_row, headline, payment_rows


def sheet_page(title: str, score: Score) -> str:
    games = [
        {
            "heading": f"{game.number}. {headline(game)}",
            "payments": payment_rows(game, score),
            "so_far": cents_row("so far", game.totals, score.totals),
        }
        for game in score.games
    ]
    return render(
        Path(__file__).with_suffix(".html"),
        title=title or "An evening of Solo",
        names=list(score.totals),
        games=games,
        total=cents_row("Total", score.totals, score.totals),
        tariff=score.tariff,
    )
