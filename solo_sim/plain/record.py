"""A finished game trick by trick, and as a file that `solo replay` reads."""

from collections.abc import Mapping

from dealkit import __version__
from dealkit.cards import SUIT_NAMES, Card
from dealkit.stats.formatting import format_table
from dealkit.variants import format_assignments
from solo_sim.plain.cards import CARDS_BY_NAME, SEATS, format_hands
from solo_sim.plain.game import TRICKS_TO_WIN, PlainGame
from solo_sim.plain.settlement import Outcome, Settlement, Tariff, format_tariff, settle

Trick = list[tuple[int, Card]]  # each card with its seat, in the order played


def tricks_of(game: PlainGame) -> list[Trick]:
    """Those begun so far."""
    cards = [(seat, CARDS_BY_NAME[move]) for seat, move in game.moves if move in CARDS_BY_NAME]
    return [cards[start : start + len(SEATS)] for start in range(0, len(cards), len(SEATS))]


def cards_played(game: PlainGame) -> list[Card]:
    return [card for trick in tricks_of(game) for _, card in trick]


def format_record(
    game: PlainGame, deal: int | None, names: Mapping[int, str], tariff: Tariff
) -> str:
    hands = [f"# Seat {s}, {names[s]}: {' '.join(map(str, game.dealt[s]))}" for s in SEATS]
    said = [move for _, move in game.moves if move not in CARDS_BY_NAME]
    tricks = [
        f"{' '.join(str(card) for _, card in trick)}    # led by {names[trick[0][0]]}"
        for trick in tricks_of(game)
    ]
    if game.ending != "plain":
        choice = said.pop()  # stop or tou, which comes among the cards
        tricks.insert(TRICKS_TO_WIN, choice)
    settings = [
        f"deal: {deal}" if deal else f"hands: {format_hands(game.dealt)}",
        f"rules: {format_assignments(game.rules._asdict())}",
        f"tariff: {format_tariff(tariff)}",
        f"version: {__version__}",
    ]
    return "\n".join([*hands, "", " ".join(said), *tricks, "", *settings, ""])


def game_row(game: PlainGame, tariff: Tariff) -> dict[str, object]:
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


def describe_play(game: PlainGame) -> str:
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
