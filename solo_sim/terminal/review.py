"""The review of a game, which fits one screen: the hands, the tricks and the costly moves."""

from collections.abc import Sequence

from dealkit.cards import card_with_symbol
from dealkit.stats.formatting import counted, format_table
from solo_sim.advice.review import Decision
from solo_sim.advice.text import in_cents
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Game
from solo_sim.plain.record import tricks_of
from solo_sim.plain.words import move_with_symbol
from solo_sim.terminal.screen import Names, format_hand

_MOST_SHOWN = 3
_OCCASIONS = {"bid": "Your bid", "call": "Your call", "trumps": "Trumps", "choice": "After trick 4"}


def format_review(game: Game, names: Names, decisions: Sequence[Decision]) -> str:
    return "\n\n".join([_hands(game, names), _tricks(game, names), _costs(decisions)])


def _hands(game: Game, names: Names) -> str:
    roles = {game.partner: "partner", game.declarer: "declarer"}
    return "\n".join(
        f"{names[seat]:5}  {roles.get(seat, 'defender'):8}  {format_hand(hand, game.trumps)}"
        for seat, hand in game.dealt.items()
    )


def _tricks(game: Game, names: Names) -> str:
    rows = []
    for number, (trick, winner) in enumerate(
        zip(tricks_of(game), game.trick_winners, strict=True), 1
    ):
        cards = (card_with_symbol(card) for _, card in sorted(trick))
        rows.append((number, names[trick[0][0]], *cards, names[winner]))
    return format_table(["Trick", "Led by", *(names[seat] for seat in SEATS), "Taken by"], rows)


def _costs(decisions: Sequence[Decision]) -> str:
    if not decisions:
        return "You never had a choice."
    costly = [decision for decision in decisions if not decision.made.rivals_the_best]
    choices = counted(len(decisions), "choice")
    if not costly:
        return f"By what you knew then, no move was clearly better than yours ({choices})."
    lines = [
        f"  {_OCCASIONS.get(phase, f'Trick {trick}')}: {move_with_symbol(made.move)} cost"
        f" {in_cents(made.behind)}; {move_with_symbol(best.move)} was best."
        for phase, trick, made, best in costly[:_MOST_SHOWN]
    ]
    heading = f"By what you knew then, {len(costly)} of your {choices} cost something"
    heading += ". The dearest:" if costly[_MOST_SHOWN:] else ":"
    return "\n".join(
        [heading, *lines, "Costs are means over the deals that fit, with 95% intervals."]
    )
