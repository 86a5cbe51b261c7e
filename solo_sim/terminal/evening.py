"""An evening against three computer players. It takes text and returns text, and prints nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dealkit.cards import SUITS
from dealkit.errors import InputError
from dealkit.system.threads import Stop
from solo_sim.advice.text import format_advice
from solo_sim.advice.weighing import advise
from solo_sim.plain.cards import SEATS, deal_hands
from solo_sim.plain.game import DUTIES, Game
from solo_sim.plain.moves import Move, parse_move
from solo_sim.plain.receipt import describe_play, format_receipt
from solo_sim.plain.settlement import settle
from solo_sim.plain.view import View, view_of
from solo_sim.players.names import ADVICE_EFFORT, as_assumed
from solo_sim.players.refereed import RefereedGame
from solo_sim.players.seating import House, Seating
from solo_sim.players.styles import Player
from solo_sim.terminal.screen import by_suit, describe_last_move, describe_view, format_score

YOU = "You"
PLACES = (YOU, "West", "North", "East")  # in playing order
HELP = "Type a move or its number. a gives advice, s shows the score, and q ends the evening."
SUIT_LETTERS = "Here s is spades and h is hearts. For the score, type score."


class Evening:
    """The players, the score and the game in hand. Each game begins with `start_game`."""

    _refereed: RefereedGame
    _seating: Seating
    _deal: int

    def __init__(self, opponents: Sequence[Player], house: House) -> None:
        # Advice takes you to go on as the book would, where there is one.
        you = next((player for player in opponents if player.book), Player("steady"))
        self.players = dict(zip(PLACES, [you, *opponents], strict=True))
        self.house = house
        self.score = dict.fromkeys(PLACES, 0)
        self.names = dict(zip(SEATS, PLACES, strict=True))
        self.games_started = 0
        self.has_quit = False

    @property
    def game(self) -> Game:
        return self._refereed.plain

    @property
    def is_playing(self) -> bool:
        """Whether the game in hand wants another move."""
        return self.game.phase != "over" and not self.has_quit

    @property
    def is_your_turn(self) -> bool:
        return self.names[self.game.to_move] == YOU

    @property
    def prompt(self) -> str:
        return DUTIES[self.game.phase].capitalize()

    @property
    def only_move(self) -> Move | None:
        """Your move if you have no choice."""
        first, *others = self.game.legal_moves()
        return None if others else first

    def greeting(self) -> str:
        opponents = ", ".join(f"{place}: {self.players[place].name}" for place in PLACES[1:])
        return f"{opponents}\n{HELP}"

    def farewell(self) -> str:
        return f"\nThe evening's score\n{format_score(self.score)}"

    def start_game(self, deal: int) -> str:
        """Pass the deal on by one place and deal the cards. Return who sits where."""
        self.names = {seat: PLACES[(self.games_started + seat - 1) % len(PLACES)] for seat in SEATS}
        self.games_started += 1
        self._deal = deal
        self._seating = Seating([self.players[self.names[seat]] for seat in SEATS], self.house)
        self._refereed = RefereedGame(deal_hands(deal), self._seating, deal, Stop())
        return f"\nGame {self.games_started}. " + ", ".join(map(self._label, SEATS)) + "."

    def opponent_moves(self) -> str:
        """Let the opponent whose turn it is move. Return what happened."""
        return self._play(self._refereed.players_move())

    def situation(self) -> str:
        """What you see on your turn, with the legal moves by number."""
        menu = "   ".join(f"[{number}] {move}" for number, move in enumerate(self._menu(), 1))
        lines = ["", describe_view(self._view(), self.names), menu]
        return "\n".join(lines + [SUIT_LETTERS] * (self.game.phase == "trumps"))

    def answer(self, text: str) -> str:
        """Carry out a line typed on your turn. Return the reply, which is empty after quitting."""
        text = text.strip()
        if self.game.phase == "trumps" and text.upper() in tuple(SUITS):
            text = f"trumps:{text}"
        match text.lower():
            case "a" | "advice":
                return self._advice()
            case "s" | "score":
                return format_score(self.score)
            case "q" | "quit":
                self.has_quit = True
                return ""
            case "?" | "h" | "help":
                return HELP
        legal = self._menu()
        if move := _typed_move(text, legal, self.game.trumps or None):
            return self._play(move)
        return f"No: choose from {' '.join(legal)}. {HELP}"

    def _view(self) -> View:
        return view_of(self.game, self.game.to_move, self.house.tariff)

    def _menu(self) -> list[Move]:
        """The legal moves, with cards in the order in which the hand is shown."""
        order = [str(card) for suit in by_suit(self._view()) for card in suit]
        return sorted(self.game.legal_moves(), key=lambda m: order.index(m) if m in order else 0)

    def _play(self, move: Move) -> str:
        phase_before = self.game.phase
        self._refereed.play(move)
        story = describe_last_move(self.game, phase_before, self.names)
        return f"{story}\n\n{self._settle()}" if self.game.phase == "over" else story

    def _settle(self) -> str:
        """Add the finished game to the score. Return its receipt and the new score."""
        outcome, tariff = self.game.outcome(), self.house.tariff
        for seat, cents in zip(SEATS, settle(outcome, tariff).pay, strict=True):
            self.score[self.names[seat]] += cents
        story = f"That was deal {self._deal}. {describe_play(self.game)}"
        receipt = format_receipt(outcome, tariff, self._label)
        return f"{story}\n{receipt}\n\n{format_score(self.score)}"

    def _advice(self) -> str:
        game, assumed = self._refereed.compiled, [as_assumed(p) for p in self._seating.players]
        seating = Seating(assumed, replace(self.house, effort=ADVICE_EFFORT))
        advice = advise(game["public"], game["hands"][self.game.to_move - 1], seating)
        return format_advice(advice, [player.name for player in assumed])

    def _label(self, seat: int) -> str:
        return f"seat {seat} ({self.names[seat]})"


def _typed_move(text: str, legal: Sequence[Move], trumps: str | None) -> Move | None:
    """The legal move that the text names or numbers, if there is one."""
    if numbered := {str(number): move for number, move in enumerate(legal, 1)}.get(text):
        return numbered
    # Asked for a call or for trumps, people name just the card or the suit.
    for written in text, f"call:{text}", f"trumps:{text}":
        with suppress(InputError):
            if (move := parse_move(written, trumps)) in legal:
                return move
    return None
