"""An evening in the terminal, against three computer players."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import click

from dealkit.cards import SUIT_NAMES, SUITS, Card
from dealkit.errors import InputError
from dealkit.stats.formatting import format_table
from dealkit.system.threads import Stop
from solo_sim.advice.text import format_advice
from solo_sim.advice.weighing import advise
from solo_sim.plain.cards import SEATS, TRUMP, deal_hands, height, suit_of
from solo_sim.plain.game import DUTIES, Game
from solo_sim.plain.moves import Move, parse_move
from solo_sim.plain.receipt import describe_play, format_receipt
from solo_sim.plain.settlement import settle
from solo_sim.plain.view import View, view_of
from solo_sim.players.names import ADVICE_EFFORT, as_assumed
from solo_sim.players.refereed import RefereedGame
from solo_sim.players.seating import House, Seating
from solo_sim.players.styles import Player

PLACES = ("You", "West", "North", "East")  # in playing order
HELP = "Type a move or its number. a gives advice, s shows the score, and q ends the evening."
SUIT_LETTERS = "Here s is spades and h is hearts. For the score, type score."


class Evening:
    def __init__(self, opponents: Sequence[Player], house: House) -> None:
        # Advice takes you to go on as the book would, where there is one.
        you = next((player for player in opponents if player.book), Player("steady"))
        self.players = dict(zip(PLACES, [you, *opponents], strict=True))
        self.house = house
        self.score = dict.fromkeys(PLACES, 0)
        self.names = dict(zip(SEATS, PLACES, strict=True))

    def run(self, deals: Iterable[int]) -> None:
        click.echo(", ".join(f"{place}: {self.players[place].name}" for place in PLACES[1:]))
        click.echo(HELP)
        try:
            for count, deal in enumerate(deals):
                if count and not click.confirm("\nAnother deal?", default=True):
                    break
                self.names = {seat: PLACES[(count + seat - 1) % len(PLACES)] for seat in SEATS}
                click.echo(f"\nGame {count + 1}. " + ", ".join(map(self._label, SEATS)) + ".")
                if not self._play(deal):
                    break
        except click.Abort as abort:
            if not isinstance(abort.__context__, EOFError):  # the end of input is no interruption
                raise
        finally:
            click.echo(f"\nThe evening's score\n{self._score_table()}")

    def _play(self, deal: int) -> bool:
        """One game. Tell whether it was played to its end."""
        seating = Seating([self.players[self.names[seat]] for seat in SEATS], self.house)
        refereed = RefereedGame(deal_hands(deal), seating, deal, Stop())
        game = refereed.plain
        while game.phase != "over":
            is_yours = self.names[game.to_move] == PLACES[0]
            move = self._ask(refereed, seating) if is_yours else refereed.players_move()
            if move is None:
                return False
            before = game.phase
            refereed.play(move)
            click.echo("\n".join(self._narrate(game, before)))
        self._settle(game, deal)
        return True

    def _ask(self, refereed: RefereedGame, seating: Seating) -> Move | None:
        game = refereed.plain
        view = view_of(game, game.to_move, self.house.tariff)
        order = [str(card) for suit in _by_suit(view) for card in suit]
        legal = sorted(game.legal_moves(), key=lambda m: order.index(m) if m in order else 0)
        click.echo(f"\n{self._situation(view)}")
        click.echo("   ".join(f"[{number}] {move}" for number, move in enumerate(legal, 1)))
        if game.phase == "trumps":
            click.echo(SUIT_LETTERS)
        while True:
            only = legal[0] if len(legal) == 1 else None
            text = click.prompt(DUTIES[game.phase].capitalize(), only).strip()
            if game.phase == "trumps" and text.upper() in tuple(SUITS):
                text = f"trumps:{text}"
            match text.lower():
                case "a" | "advice":
                    click.echo(_advice(refereed, seating))
                case "s" | "score":
                    click.echo(self._score_table())
                case "q" | "quit":
                    return None
                case "?" | "h" | "help":
                    click.echo(HELP)
                case _:
                    if move := _typed_move(text, legal):
                        return move
                    click.echo(f"No: choose from {' '.join(legal)}. {HELP}")

    def _situation(self, view: View) -> str:
        lines = []
        if view.game and view.declarer:
            story = f"{view.game.title()} by {self.names[view.declarer]}"
            story += f" in {SUIT_NAMES[view.trumps]}" if view.trumps else ""
            story += f", calling {view.called}" if view.called else ""
            lines.append(story + (f" ({self.names[view.partner]})" if view.partner else ""))
        if view.trick_winners:
            taken = (f"{self.names[seat]} {view.trick_winners.count(seat)}" for seat in SEATS)
            lines.append("Tricks:    " + ", ".join(taken))
        if view.trick:
            lines.append("This trick: " + " ".join(map(str, view.trick)))
        suits = " | ".join(" ".join(map(_coloured, suit)) for suit in _by_suit(view))
        return "\n".join([*lines, f"Your hand: {suits}"])

    def _narrate(self, game: Game, phase_before: str) -> list[str]:
        seat, move = game.moves[-1]
        lines = [f"  {self.names[seat]:5}  {move}"]
        if phase_before == "card" and not game.trick:
            lines.append(f"Trick {len(game.trick_winners)}: {self.names[game.trick_winners[-1]]}.")
        if game.phase == "choice":
            lines.append("One side has taken the first four tricks.")
        elif game.phase == "call" and game.game == "verscheih":
            lines.append(f"All pass, so the holder of QC calls: {self.names[game.to_move]}.")
        elif game.phase == "trumps":
            lines.append(f"The partner, who names trumps: {self.names[game.to_move]}.")
        return lines

    def _settle(self, game: Game, deal: int) -> None:
        outcome, tariff = game.outcome(), self.house.tariff
        for seat, cents in zip(SEATS, settle(outcome, tariff).pay, strict=True):
            self.score[self.names[seat]] += cents
        receipt = format_receipt(outcome, tariff, self._label)
        click.echo(f"\nThat was deal {deal}. {describe_play(game)}\n{receipt}")
        click.echo(f"\n{self._score_table()}")

    def _label(self, seat: int) -> str:
        return f"seat {seat} ({self.names[seat]})"

    def _score_table(self) -> str:
        return format_table(
            ["Score", *PLACES], [["Cents", *map("{:+}".format, self.score.values())]]
        )


def _advice(refereed: RefereedGame, seating: Seating) -> str:
    public, assumed = refereed.compiled["public"], [as_assumed(p) for p in seating.players]
    hand = refereed.compiled["hands"][public["to_move"]]
    advice = advise(public, hand, Seating(assumed, replace(seating.house, effort=ADVICE_EFFORT)))
    return format_advice(advice, [player.name for player in assumed])


def _typed_move(text: str, legal: Sequence[Move]) -> Move | None:
    if numbered := {str(number): move for number, move in enumerate(legal, 1)}.get(text):
        return numbered
    # Asked for a call or for trumps, people name just the card or the suit.
    for written in text, f"call:{text}", f"trumps:{text}":
        with suppress(InputError):
            if (move := parse_move(written)) in legal:
                return move
    return None


def _by_suit(view: View) -> list[list[Card]]:
    """Trumps first, and each suit from the top."""
    trumps = view.trumps or ""
    cards = sorted(view.hand, key=lambda card: -height(card, trumps))
    suits = ([card for card in cards if suit_of(card, trumps) == suit] for suit in (TRUMP, *"CDHS"))
    return [suit for suit in suits if suit]


def _coloured(card: Card) -> str:
    return click.style(str(card), fg="red" if card.is_red else None, bold=True)
