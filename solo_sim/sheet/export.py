"""A score for other programs: as JSON, and as a table with a row for each game."""

from typing import TYPE_CHECKING

from solo_sim.sheet.score import Score, ScoredGame, fewest_payments
from solo_sim.sheet.text import itemised

if TYPE_CHECKING:
    import pandas as pd

USERS_TEXT = ("declarer", "partner", "note")
_FACTS = (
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
        _facts(game, score)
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
        dict(zip(("from", "to", "cents"), p, strict=True)) for p in fewest_payments(score.totals)
    ]
    return {"totals": score.totals, "payments": payments, "games": games}


def score_as_table(score: Score) -> "pd.DataFrame":
    """A name in the header comes after `pay_` or `total_`, and so is never taken for a formula."""
    import pandas as pd  # slow to import, and the printed sheet does without it

    rows = []
    for game in score.games:
        pay = game.by_name(game.settlement.pay)
        cents = [*(pay.get(name, 0) for name in score.totals), *game.totals.values()]
        rows.append([*_facts(game, score).values(), itemised(game, score), *cents, game.note])
    by_name = [f"{kind}_{name}" for kind in ("pay", "total") for name in score.totals]
    return pd.DataFrame(rows, columns=[*_FACTS, "items", *by_name, "note"])


def _facts(game: ScoredGame, score: Score) -> dict[str, object]:
    outcome = game.outcome
    facts = (
        *(game.number, game.declarer, game.partner, outcome.game, outcome.trumps),
        *(int(outcome.won), int(outcome.matadors), outcome.ending, game.settlement.value),
        score.tariff["knock"] if outcome.game == "large" else 0,
    )
    return dict(zip(_FACTS, facts, strict=True))
