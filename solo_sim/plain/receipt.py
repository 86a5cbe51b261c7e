"""One game's payments, itemised for people and as a row."""

from dealkit.cards import SUIT_NAMES
from dealkit.stats.formatting import format_table
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Game
from solo_sim.plain.settlement import Outcome, Settlement, Tariff, settle


def game_row(game: Game, tariff: Tariff) -> dict[str, object]:
    """The columns of `simulate`'s CSV for a finished game, all but `deal`."""
    outcome = game.outcome()
    pay = settle(outcome, tariff).pay
    return {
        "game": game.game,
        "declarer": game.declarer,
        "partner": game.partner,
        "trumps": game.trumps,
        "called": str(game.called) if game.called else None,
        "tricks": game.tricks,
        "ending": game.ending,
        "ending_by": game.ending_by,
        "won": int(outcome.won),
        "matadors": int(outcome.matadors),
        **{f"pay_{seat}": cents for seat, cents in zip(SEATS, pay, strict=True)},
    }


def describe_play(game: Game) -> str:
    story = f"The declarers took {game.tricks} of {len(game.trick_winners)} tricks."
    if game.ending == "plain":
        return story
    choice = "stopped" if game.ending == "first" else "went for Tou"
    return f"{story} The {game.ending_by} took the first four, and {choice}."


def format_receipt(outcome: Outcome, tariff: Tariff) -> str:
    settlement = settle(outcome, tariff)
    side = f"seat {outcome.declarer}"
    if outcome.partner:
        side += f" with seat {outcome.partner}"
    result = "won" if outcome.won else "lost"
    headline = f"{outcome.game.title()} in {SUIT_NAMES[outcome.trumps]}, {result} by {side}."
    return "\n\n".join([headline, _value_table(settlement), _seat_table(outcome, settlement)])


def _value_table(settlement: Settlement) -> str:
    rows: list[tuple[str, object]] = [
        (key.replace("_", " in ").capitalize(), cents) for key, cents in settlement.items.items()
    ]
    if settlement.factor != 1:
        rows.append(("Tou in hearts", f"x {settlement.factor}"))
    return format_table(["Item", "Cents"], [*rows, ("Value of the game", settlement.value)])


def _seat_table(outcome: Outcome, settlement: Settlement) -> str:
    roles = {outcome.partner: "partner", outcome.declarer: "declarer"}
    amounts = {"Gets": settlement.pay}
    if outcome.game == "large":
        amounts = {"Game": settlement.for_game, "Knock": settlement.for_knock, **amounts}
    rows = (
        (f"{seat} {roles.get(seat, 'defender')}", *(f"{cents:+}" for cents in paid))
        for seat, *paid in zip(SEATS, *amounts.values(), strict=True)
    )
    return format_table(["Seat", *amounts], rows)
