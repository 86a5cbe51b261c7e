"""An evening's score as a page."""

from pathlib import Path

from dealkit.pages.rendering import render
from solo_sim.plain.language import Language
from solo_sim.sheet.file import Sheet
from solo_sim.sheet.score import Score
from solo_sim.sheet.text import (
    cents_cells,
    empty_cells_in_words,
    headline,
    itemised,
    result_in_words,
)


def sheet_page(sheet: Sheet, score: Score, say: Language) -> str:
    games = [
        {
            "heading": f"{game.number}. {headline(game, say)}",
            "items": itemised(game, score, say),
            "note": game.note,
            "cents": cents_cells(game.by_name(game.settlement.pay), score.totals),
        }
        for game in score.games
    ]
    return render(
        Path(__file__).with_suffix(".html"),
        title=sheet.title or say("An evening of Solo", "Ein Solo-Abend"),
        say=say,
        lang=say.code,
        result=result_in_words(score, say),
        names=list(score.totals),
        letters_across=len(score.totals) * max(map(len, " ".join(score.totals).split())),
        empty_cells=empty_cells_in_words(score, say),
        games=games,
        notes=sheet.notes,
        total=cents_cells(score.totals, score.totals),
        tariff=score.tariff,
    )
