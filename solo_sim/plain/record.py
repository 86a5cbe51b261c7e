"""A finished game trick by trick, and as a file that `solo replay` reads."""

from collections.abc import Mapping

from dealkit import __version__
from dealkit.cards import Card
from dealkit.variants import format_assignments
from solo_sim.plain.cards import CARDS_BY_NAME, SEATS
from solo_sim.plain.game import TRICKS_TO_WIN, Game
from solo_sim.plain.settlement import Tariff, format_tariff

Trick = list[tuple[int, Card]]  # each card with its seat, in the order played


def tricks_of(game: Game) -> list[Trick]:
    """Those begun so far."""
    cards = [(seat, CARDS_BY_NAME[move]) for seat, move in game.moves if move in CARDS_BY_NAME]
    return [cards[start : start + len(SEATS)] for start in range(0, len(cards), len(SEATS))]


def cards_played(game: Game) -> list[Card]:
    return [card for trick in tricks_of(game) for _, card in trick]


def format_record(game: Game, deal: int, names: Mapping[int, str], tariff: Tariff) -> str:
    hands = [f"# Seat {s}, {names[s]}: {' '.join(map(str, game.dealt[s]))}" for s in SEATS]
    said = [move for _, move in game.moves if move not in CARDS_BY_NAME]
    choice = [said.pop()] if game.ending != "plain" else []
    tricks = [
        f"{' '.join(str(card) for _, card in trick)}    # led by {names[trick[0][0]]}"
        for trick in tricks_of(game)
    ]
    tricks[TRICKS_TO_WIN:TRICKS_TO_WIN] = choice
    settings = [
        f"deal: {deal}",
        f"rules: {format_assignments(game.rules._asdict())}",
        f"tariff: {format_tariff(tariff)}",
        f"version: {__version__}",
    ]
    return "\n".join([*hands, "", " ".join(said), *tricks, "", *settings, ""])
