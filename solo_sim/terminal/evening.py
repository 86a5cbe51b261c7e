"""An evening against three computer players. It takes text and returns text, and prints nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dealkit.batch.printout import PLAIN, Style
from dealkit.cards import SUITS
from dealkit.errors import InputError
from dealkit.system.threads import Stop
from solo_sim.advice.hand import what_is_known
from solo_sim.advice.text import advice_printout
from solo_sim.advice.weighing import advice_for, judge_decisions
from solo_sim.game import Game
from solo_sim.plain.cards import SEATS, Hands, deal_hands
from solo_sim.plain.game import DUTIES, View
from solo_sim.plain.moves import Move, parse_move
from solo_sim.plain.record import describe_play, format_record
from solo_sim.plain.words import move_with_symbol
from solo_sim.players.defaults import ADVICE_EFFORT
from solo_sim.players.refereed import RefereedGame
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.stand_ins import as_assumed
from solo_sim.players.styles import Player
from solo_sim.sheet.score import Score
from solo_sim.sheet.text import format_rows, game_row
from solo_sim.terminal.screen import (
    by_suit,
    describe_last_move,
    describe_own_hand,
    describe_view,
    format_menu,
    format_totals,
    review_printout,
)

YOU = "You"
PLACES = (YOU, "West", "North", "East")  # in playing order
HELP = "Type a move or its number; a for advice, s for the score, q to end the evening."
SUIT_LETTERS = "Here s is spades and h is hearts. For the score, type score."


class Evening:
    """The players, the score and the game in hand. Each game begins with `start_game`."""

    _refereed: RefereedGame
    _seating: Seating
    _hands: Hands
    deal: int | None  # its number, unless it was given as hands

    def __init__(
        self,
        opponents: Sequence[Player],
        conditions: GameConditions,
        first_seat: int = 1,
        style: Style = PLAIN,
    ) -> None:
        # Advice takes you to go on like the first opponent with a book, or else like steady.
        with_books = (player for player in opponents if player.book and not player.script)
        you = next(with_books, Player("steady"))
        self.players = dict(zip(PLACES, [you, *opponents], strict=True))
        self.conditions = conditions
        self.score = Score(PLACES, conditions.tariff)
        self.games_started = 0
        self.has_quit = False
        self._first_seat = first_seat
        self._style = style

    @property
    def game(self) -> Game:
        return self._refereed.game

    @property
    def seat(self) -> int:
        """Yours in the game in hand. Forehand passes to the left, so your number goes down."""
        return SEATS[(self._first_seat - self.games_started) % len(SEATS)]

    @property
    def names(self) -> dict[int, str]:
        return {seat: PLACES[(seat - self.seat) % len(PLACES)] for seat in SEATS}

    @property
    def is_playing(self) -> bool:
        """Whether the game in hand wants another move."""
        return not self.game.is_over and not self.has_quit

    @property
    def is_your_turn(self) -> bool:
        return self.game.seat == self.seat

    @property
    def prompt(self) -> str:
        return DUTIES[self.game.phase].capitalize()

    @property
    def only_move(self) -> str | None:
        """Your move if you have no choice."""
        first, *others = self.game.legal()
        return None if others else move_with_symbol(first)

    def greeting(self) -> str:
        opponents = ", ".join(f"{place}: {self.players[place].name}" for place in PLACES[1:])
        return f"{opponents}\n{HELP}"

    def totals(self) -> str:
        return format_totals(self.score.totals)

    def farewell(self) -> str:
        return f"\nThe evening's score\n{self.totals()}"

    def start_game(self, deal: int | Hands) -> str:
        """Pass the deal on by one place and deal the cards. Return who sits where."""
        self.games_started += 1
        if isinstance(deal, int):
            self.deal = deal
            self._hands = deal_hands(deal)
        else:
            self.deal = None
            self._hands = deal
        self._seating = Seating(
            [self.players[name] for name in self.names.values()], self.conditions
        )
        return f"\nGame {self.games_started}. {self._deal_cards()}"

    def start_again(self) -> str:
        """Deal the same cards to the same seats."""
        name = f"Deal {self.deal}" if self.deal else "The deal"
        return f"\n{name} again, which does not count.\n{self._deal_cards()}"

    def opponent_moves(self) -> str:
        """Let the opponent whose turn it is move. Return what happened."""
        return self._play(self._refereed.players_move())

    def situation(self) -> str:
        """What you see on your turn, with the legal moves by number."""
        lines = ["", describe_view(self._view(), self.names), format_menu(self._menu())]
        if self.game.phase == "trumps":
            lines.append(SUIT_LETTERS)
        return "\n".join(lines)

    def answer(self, text: str) -> str:
        """Carry out a line typed on your turn. Return the reply, which is empty after quitting."""
        text = text.strip()
        if self.game.phase == "trumps" and text.upper() in tuple(SUITS):
            text = f"trumps:{text}"
        match text.lower():
            case "a" | "advice":
                return self._advice()
            case "s" | "score":
                return self.totals()
            case "q" | "quit":
                self.has_quit = True
                return ""
            case "?" | "h" | "help":
                return HELP
        legal = self._menu()
        if move := _typed_move(text, legal, self._view().trumps):
            return self._play(move)
        return f"No: choose from {', '.join(map(move_with_symbol, legal))}.\n{HELP}"

    def review(self) -> str:
        """Of the finished game."""
        decisions = judge_decisions(self.game.state, self.seat, self._assumed())
        return review_printout(self.game.state, self.names, decisions).text(self._style)

    def record(self) -> str:
        return format_record(self.game.state, self.deal, self.names, self.conditions.tariff)

    def _deal_cards(self) -> str:
        self._refereed = RefereedGame(self._hands, self._seating, self.deal or 0, Stop())
        return ", ".join(f"seat {seat} ({name})" for seat, name in self.names.items()) + "."

    def _view(self) -> View:
        return self.game.view(self.seat)

    def _menu(self) -> list[Move]:
        """The legal moves, with cards in the order in which the hand is shown."""
        view = self._view()
        order = [str(card) for suit in by_suit(view.hand, view.trumps) for card in suit]
        return sorted(self.game.legal(), key=lambda m: order.index(m) if m in order else 0)

    def _play(self, move: Move) -> str:
        phase_before = self.game.phase
        self._refereed.play(move)
        story = describe_last_move(self.game.state, phase_before, self.names)
        return f"{story}\n\n{self._settle()}" if self.game.is_over else story

    def _settle(self) -> str:
        """Score the finished game, unless it was played before. Return its payments."""
        counts = len(self.score.games) < self.games_started
        score = self.score if counts else Score(PLACES, self.conditions.tariff)
        game = score.add(list(self.names.values()), self.game.state.outcome())
        so_far = "so far", self.score.totals, "" if counts else "without this game"
        rows = [("game", *game_row(game, score)), so_far]
        story = describe_play(self.game.state)
        if self.deal:
            story = f"That was deal {self.deal}. {story}"
        return f"{story}\n\n{format_rows(score, rows)}"

    def _assumed(self) -> Seating:
        """The table as the advice and the review take it to go on."""
        assumed = [as_assumed(player) for player in self._seating.players]
        return Seating(assumed, replace(self.conditions, effort=ADVICE_EFFORT))

    def _advice(self) -> str:
        seating = self._assumed()
        advice = advice_for(self.game.state, seating)
        known = " ".join(what_is_known(self.game.state, self.names))
        settings = {"players": [player.name for player in seating.players]}
        text = advice_printout(advice, [known], settings).text(self._style)
        view = self._view()  # again, as the advice has pushed it off a small screen
        return f"\n{text}\n\n{describe_own_hand(view)}"


def _typed_move(text: str, legal: Sequence[Move], trumps: str | None) -> Move | None:
    """The legal move that the text names or numbers, if there is one."""
    by_number = {str(number): move for number, move in enumerate(legal, 1)}
    if text in by_number:
        return by_number[text]
    # Asked for a call or for trumps, people name just the card or the suit.
    for written in text, f"call:{text}", f"trumps:{text}":
        with suppress(InputError):
            move = parse_move(written, trumps)
            if move in legal:
                return move
    return None
