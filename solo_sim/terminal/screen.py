"""The evening's text: what a player sees of a game, and of the score."""

from collections.abc import Mapping, Sequence

from dealkit.batch.glance import Glance, Grid
from dealkit.batch.printout import Printout, legend
from dealkit.cards import SUIT_NAMES, Card, card_with_symbol
from dealkit.prose import counted
from dealkit.stats.formatting import format_table
from solo_sim.advice.text import in_cents
from solo_sim.advice.weighing import Decision
from solo_sim.plain.cards import SEATS, SPADILLE, TRUMP, height, suit_of
from solo_sim.plain.game import PlainGame, View
from solo_sim.plain.moves import Move
from solo_sim.plain.record import tricks_of
from solo_sim.plain.words import move_with_symbol

Names = Mapping[int, str]  # by seat

_MOVES_ON_A_LINE = 6


def describe_view(view: View, names: Names) -> str:
    """The contract, the tricks and the hand."""
    lines = []
    if view.game and view.declarer:
        story = f"{view.game.title()} by {names[view.declarer]}"
        if view.trumps:
            story += f" in {SUIT_NAMES[view.trumps]}"
        if view.called:
            story += f", calling {card_with_symbol(view.called)}"
        if view.partner:
            story += f" ({names[view.partner]})"
        lines.append(story)
    if view.trick_winners:
        taken = (f"{names[seat]} {view.trick_winners.count(seat)}" for seat in SEATS)
        lines.append("Tricks:     " + ", ".join(taken))
    if view.trick:
        played = view.moves[-len(view.trick) :]
        cards = (f"{names[seat]} {move_with_symbol(move)}" for seat, move in played)
        lines.append("This trick: " + ", ".join(cards))
    return "\n".join([*lines, describe_own_hand(view)])


def describe_own_hand(view: View) -> str:
    return f"Your hand:  {format_hand(view.hand, view.trumps)}"


def format_menu(moves: Sequence[Move]) -> str:
    items = [f"[{number}] {move_with_symbol(move)}" for number, move in enumerate(moves, 1)]
    starts = range(0, len(items), _MOVES_ON_A_LINE)
    return "\n".join("   ".join(items[start : start + _MOVES_ON_A_LINE]) for start in starts)


def describe_last_move(game: PlainGame, phase_before: str, names: Names) -> str:
    """The move, and what it has shown to everyone."""
    seat, move = game.moves[-1]
    lines = [f"  {names[seat]:5}  {move_with_symbol(move)}"]
    if phase_before == "card" and not game.trick:
        lines.append(f"Trick {len(game.trick_winners)}: {names[game.trick_winners[-1]]}.")
    if game.phase == "choice":
        lines.append("One side has taken the first four tricks.")
    elif game.phase == "call" and game.game == "verscheih":
        caller = names[game.to_move]
        lines.append(f"All pass, so the holder of {card_with_symbol(SPADILLE)} calls: {caller}.")
    elif game.phase == "trumps":
        lines.append(f"The partner, who names trumps: {names[game.to_move]}.")
    return "\n".join(lines)


def format_totals(totals: Mapping[str, int]) -> str:
    return format_table(["Score", *totals], [["Cents", *map("{:+}".format, totals.values())]])


def format_hand(hand: Sequence[Card], trumps: str | None) -> str:
    return " | ".join(" ".join(map(card_with_symbol, suit)) for suit in by_suit(hand, trumps))


def by_suit(hand: Sequence[Card], trumps: str | None) -> list[list[Card]]:
    """The hand in suits: trumps first, and each suit from the top."""
    named = trumps or ""
    cards = sorted(hand, key=lambda card: -height(card, named))
    suits = ([card for card in cards if suit_of(card, named) == suit] for suit in (TRUMP, *"CDHS"))
    return [suit for suit in suits if suit]


_MOST_SHOWN = 3
_OCCASIONS = {"bid": "Your bid", "call": "Your call", "trumps": "Trumps", "choice": "After trick 4"}


def review_printout(game: PlainGame, names: Names, decisions: Sequence[Decision]) -> Printout:
    answer = _costs(decisions)
    footer = f"Judged by what you knew then.{legend(Glance(answer))}"
    return Printout(answer, [_hands(game, names), _tricks(game, names)], footer)


def _hands(game: PlainGame, names: Names) -> str:
    roles = {game.partner: "partner", game.declarer: "declarer"}
    return "\n".join(
        f"{names[seat]:5}  {roles.get(seat, 'defender'):8}  {format_hand(hand, game.trumps)}"
        for seat, hand in game.dealt.items()
    )


def _tricks(game: PlainGame, names: Names) -> Grid:
    rows = []
    tricks = zip(tricks_of(game), game.trick_winners, strict=True)
    for number, (trick, winner) in enumerate(tricks, 1):
        cards = (card_with_symbol(card) for _, card in sorted(trick))
        rows.append((str(number), names[trick[0][0]], *cards, names[winner]))
    return Grid(["Trick", "Led by", *(names[seat] for seat in SEATS), "Taken by"], rows)


def _costs(decisions: Sequence[Decision]) -> list[str]:
    if not decisions:
        return ["You never had a choice."]
    costly = [decision for decision in decisions if decision.made.is_clearly_worse]
    choices = counted(len(decisions), "choice")
    if not costly:
        lines = [f"No move was clearly better than yours, in {choices}."]
    elif len(costly) > _MOST_SHOWN:
        lines = [f"{len(costly)} of your {choices} cost something. The dearest:"]
    else:
        lines = [f"{len(costly)} of your {choices} cost something:"]
    for phase, trick, made, best in costly[:_MOST_SHOWN]:
        lines.append(
            f"  {_OCCASIONS.get(phase, f'Trick {trick}')}: {move_with_symbol(made.move)} cost"
            f" {in_cents(made.behind)}; {move_with_symbol(best.move)} was best."
        )
    if depending := sum(decision.made.depends_on_the_table for decision in decisions):
        lines.append(f"At {counted(depending, 'choice')} the best move depends on the table.")
    return lines
