"""A score for other programs: as JSON, and as a table with a row for each game."""

from typing import TYPE_CHECKING

from solo_sim.sheet.score import Score, ScoredGame, fewest_payments
from solo_sim.sheet.text import itemised

if TYPE_CHECKING:
    import pandas as pd

USERS_TEXT = ("declarer", "partner", "note")
_GAME_COLUMNS = (
    "number",
    "declarer",
    "partner",
    "game",
    "trumps",
    "won",
    "matadors",
    "ending",
    "value",
    "knock",
)


def score_as_json(score: Score) -> dict[str, object]:
    games = [
        _about(game, score)
        | {
            "items": game.settlement.items,
            "factor": game.settlement.factor,
            "pay": game.by_name(game.settlement.pay),
            "totals": game.totals,
            "note": game.note,
        }
        for game in score.games
    ]
    payments = [
        {"from": payer, "to": payee, "cents": cents}
        for payer, payee, cents in fewest_payments(score.totals)
    ]
    return {"totals": score.totals, "payments": payments, "games": games}


def score_as_table(score: Score) -> "pd.DataFrame":
    """A name in the header comes after `pay_` or `total_`, and so is never taken for a formula."""
    import pandas as pd  # slow to import, and the printed sheet does without it

    rows = []
    for game in score.games:
        pay = game.by_name(game.settlement.pay)
        row = _about(game, score)
        row["items"] = itemised(game, score)
        row |= {f"pay_{name}": pay.get(name, 0) for name in score.totals}
        row |= {f"total_{name}": cents for name, cents in game.totals.items()}
        row["note"] = game.note
        rows.append(row)
    by_name = [f"{kind}_{name}" for kind in ("pay", "total") for name in score.totals]
    return pd.DataFrame(rows, columns=[*_GAME_COLUMNS, "items", *by_name, "note"])


def _about(game: ScoredGame, score: Score) -> dict[str, object]:
    outcome = game.outcome
    return {
        "number": game.number,
        "declarer": game.declarer,
        "partner": game.partner,
        "game": outcome.game,
        "trumps": outcome.trumps,
        "won": int(outcome.won),
        "matadors": int(outcome.matadors),
        "ending": outcome.ending,
        "value": game.settlement.value,
        "knock": score.tariff["knock"] if outcome.game == "large" else 0,
    }
