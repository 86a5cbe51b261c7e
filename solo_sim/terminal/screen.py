"""The evening's text: what a player sees of a game, and of the score."""

from collections.abc import Mapping

import click

from dealkit.cards import SUIT_NAMES, Card
from dealkit.stats.formatting import format_table
from solo_sim.plain.cards import SEATS, TRUMP, height, suit_of
from solo_sim.plain.game import Game
from solo_sim.plain.view import View

Names = Mapping[int, str]  # by seat


def describe_view(view: View, names: Names) -> str:
    """The contract, the tricks and the hand."""
    lines = []
    if view.game and view.declarer:
        story = f"{view.game.title()} by {names[view.declarer]}"
        story += f" in {SUIT_NAMES[view.trumps]}" if view.trumps else ""
        story += f", calling {view.called}" if view.called else ""
        lines.append(story + (f" ({names[view.partner]})" if view.partner else ""))
    if view.trick_winners:
        taken = (f"{names[seat]} {view.trick_winners.count(seat)}" for seat in SEATS)
        lines.append("Tricks:    " + ", ".join(taken))
    if view.trick:
        lines.append("This trick: " + " ".join(map(str, view.trick)))
    suits = " | ".join(" ".join(map(_coloured, suit)) for suit in by_suit(view))
    return "\n".join([*lines, f"Your hand: {suits}"])


def describe_last_move(game: Game, phase_before: str, names: Names) -> str:
    """The move, and what it has shown to everyone."""
    seat, move = game.moves[-1]
    lines = [f"  {names[seat]:5}  {move}"]
    if phase_before == "card" and not game.trick:
        lines.append(f"Trick {len(game.trick_winners)}: {names[game.trick_winners[-1]]}.")
    if game.phase == "choice":
        lines.append("One side has taken the first four tricks.")
    elif game.phase == "call" and game.game == "verscheih":
        lines.append(f"All pass, so the holder of QC calls: {names[game.to_move]}.")
    elif game.phase == "trumps":
        lines.append(f"The partner, who names trumps: {names[game.to_move]}.")
    return "\n".join(lines)


def format_score(score: Mapping[str, int]) -> str:
    return format_table(["Score", *score], [["Cents", *map("{:+}".format, score.values())]])


def by_suit(view: View) -> list[list[Card]]:
    """The hand in suits: trumps first, and each suit from the top."""
    trumps = view.trumps or ""
    cards = sorted(view.hand, key=lambda card: -height(card, trumps))
    suits = ([card for card in cards if suit_of(card, trumps) == suit] for suit in (TRUMP, *"CDHS"))
    return [suit for suit in suits if suit]


def _coloured(card: Card) -> str:
    return click.style(str(card), fg="red" if card.is_red else None, bold=True)
