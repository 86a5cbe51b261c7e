"""The rule book: one game, from the first bid to the last card."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from dealkit.cards import SUITS, Card
from dealkit.errors import IllegalMoveError
from dealkit.variants import parse_variants
from solo_sim.plain.cards import (
    BASTA,
    CARDS_BY_NAME,
    SEATS,
    SPADILLE,
    Hands,
    following,
    matadors,
    winning_card,
)
from solo_sim.plain.moves import Move
from solo_sim.plain.settlement import Outcome, Tariff

VARIANTS = {"bidding": ("first", "overcall")}
BID_HEIGHTS = {"question": 1, "knock": 2, "solo:C": 3, "solo:D": 3, "solo:S": 3, "solo:H": 4}
TRICKS, TRICKS_TO_WIN = 6, 4
DUTIES = {
    "bid": "bid",
    "call": "call a card",
    "trumps": "name trumps",
    "card": "play a card",
    "choice": "choose stop or Tou",
}
_NAMES = {card: name for name, card in CARDS_BY_NAME.items()}


class Rules(NamedTuple):
    bidding: str = "first"

    @classmethod
    def parse(cls, assignments: Iterable[str]) -> Self:
        return cls(**parse_variants(assignments, VARIANTS))

    @property
    def may_overcall(self) -> bool:
        return self.bidding == "overcall"


class PlainGame:
    def __init__(self, hands: Hands, rules: Rules) -> None:
        self.rules = rules
        self.dealt = hands
        self.hands = {seat: list(hand) for seat, hand in hands.items()}
        self.phase = "bid"  # then call, trumps, card, choice and over
        self.to_move = 1
        self.moves: list[tuple[int, Move]] = []  # each with its seat
        self.bid: Move | None = None  # the highest so far
        self.game = "verscheih"
        self.declarer = self._holder(SPADILLE)
        self.partner: int | None = None
        self.called: Card | None = None
        self.trumps = ""
        self.trick: dict[Card, int] = {}  # each card with its seat, in the order played
        self.trick_winners: list[int] = []
        self.ending = "plain"
        self._legal: list[Move] | None = None  # once they have been asked for

    def copy(self) -> Self:
        """It shares the lists and dictionaries, which a move replaces and never changes."""
        copied = object.__new__(type(self))
        copied.__dict__ = self.__dict__.copy()
        return copied

    def legal_moves(self) -> list[Move]:
        if self._legal is None:
            self._legal = self._find_legal_moves()
        return self._legal.copy()

    def _find_legal_moves(self) -> list[Move]:
        match self.phase:
            case "card":
                cards = following(self.hands[self.to_move], list(self.trick), self.trumps)
                return [_NAMES[card] for card in cards]
            case "bid":
                return ["pass", *filter(self._may_bid, BID_HEIGHTS)]
            case "call":
                return [f"call:{card}" for card in self._callable(self.game)]
            case "trumps":
                assert self.called
                return [f"trumps:{suit}" for suit in SUITS if suit != self.called.suit]
            case "choice":
                return ["stop", "tou"]
        return []

    def play(self, move: Move) -> None:
        legal = self._legal or self._find_legal_moves()
        if not legal:
            raise IllegalMoveError("the game is over")
        if move not in legal:
            raise IllegalMoveError(f"seat {self.to_move} {self._duty(move)}: {' '.join(legal)}")
        self.moves = [*self.moves, (self.to_move, move)]
        self._legal = None
        match self.phase:
            case "card":
                self._play_card(CARDS_BY_NAME[move])
            case "bid":
                self._hear_bid(move)
            case "call":
                self._hear_call(CARDS_BY_NAME[move.removeprefix("call:")])
            case "trumps":
                self._start_play(move.removeprefix("trumps:"))
            case "choice":
                self._hear_choice(move)

    @property
    def declarers(self) -> list[int]:
        return [seat for seat in (self.declarer, self.partner) if seat]

    def knows_partner(self, seat: int) -> bool:
        """Whether the seat knows who holds the called card, which a Question keeps secret."""
        if self.partner is None or self.partner == seat:
            return True
        return self.game != "question" or self.called not in self.hands[self.partner]

    @property
    def tricks(self) -> int:
        """The declarers' tricks."""
        return sum(winner in self.declarers for winner in self.trick_winners)

    @property
    def ending_by(self) -> str | None:
        if self.ending == "plain":
            return None
        return "declarers" if self.trick_winners[0] in self.declarers else "defenders"

    def outcome(self) -> Outcome:
        if self.ending != "tou":
            won = self.tricks >= TRICKS_TO_WIN
        elif self.ending_by == "declarers":
            won = self.tricks == TRICKS
        else:
            won = self.tricks > 0
        has_matadors = all(self._holder(card) in self.declarers for card in matadors(self.trumps))
        return Outcome(
            game=self.game,
            trumps=self.trumps,
            declarer=self.declarer,
            partner=self.partner,
            won=won,
            ending=self.ending,
            matadors=has_matadors,
        )

    def _holder(self, card: Card) -> int:
        return next(seat for seat, hand in self.dealt.items() if card in hand)

    def _may_bid(self, bid: Move) -> bool:
        if self.bid and BID_HEIGHTS[bid] <= BID_HEIGHTS[self.bid]:
            return False
        if bid == "knock":
            return SPADILLE in self.hands[self.to_move] and BASTA in self.hands[self.to_move]
        return bid != "question" or bool(self._callable("question"))

    def _callable(self, game: str) -> list[Card]:
        suits = "CDS" if game == "question" else SUITS
        for rank in "AK":
            cards = [CARDS_BY_NAME[rank + suit] for suit in suits]
            if lacking := [card for card in cards if card not in self.hands[self.to_move]]:
                return lacking
        return []

    def _duty(self, move: Move) -> str:
        if self.phase == "card" and move in map(str, self.hands[self.to_move]):
            return "must follow suit, with one of"
        return f"is to {DUTIES[self.phase]}, and may {'play' if self.phase == 'card' else 'say'}"

    def _hear_bid(self, move: Move) -> None:
        if move != "pass":
            self.bid = move
            self.declarer = self.to_move
            self.game = "large" if move == "knock" else move.partition(":")[0]
        if self.to_move != SEATS[-1] and (move == "pass" or self.rules.may_overcall):
            self.to_move += 1
        elif self.bid and self.game == "solo":
            self._start_play(self.bid[-1])
        else:
            self.phase = "call"
            self.to_move = self.declarer

    def _hear_call(self, card: Card) -> None:
        self.called = card
        self.partner = self._holder(card)
        if self.game == "question":
            self._start_play("H")
        else:
            self.phase = "trumps"
            self.to_move = self.partner

    def _hear_choice(self, move: Move) -> None:
        if move == "stop":
            self.ending = "first"
            self.phase = "over"
        else:
            self.ending = "tou"
            self.phase = "card"

    def _start_play(self, trumps: str) -> None:
        self.trumps = trumps
        self.phase = "card"
        self.to_move = SEATS[0]

    def _play_card(self, card: Card) -> None:
        hand = self.hands[self.to_move].copy()
        hand.remove(card)
        self.hands = {**self.hands, self.to_move: hand}
        self.trick = {**self.trick, card: self.to_move}
        if len(self.trick) < len(SEATS):
            self.to_move = self.to_move % len(SEATS) + 1
            return
        self.to_move = self.trick[winning_card(list(self.trick), self.trumps)]
        self.trick_winners = [*self.trick_winners, self.to_move]
        self.trick = {}
        if len(self.trick_winners) == TRICKS:
            self.phase = "over"
        elif len(self.trick_winners) == TRICKS_TO_WIN and self.tricks in (0, TRICKS_TO_WIN):
            self.phase = "choice"


def replay(hands: Hands, rules: Rules, moves: Iterable[Move]) -> PlainGame:
    game = PlainGame(hands, rules)
    for number, move in enumerate(moves, 1):
        try:
            game.play(move)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}, {move}, is illegal: {error}") from None
    return game


class View(NamedTuple):
    seat: int
    hand: tuple[Card, ...]
    phase: str  # bid, call, trumps, card, choice or over
    moves: tuple[tuple[int, Move], ...]  # each with its seat
    game: str | None  # this and the declarer are None until the bidding is over
    declarer: int | None
    partner: int | None  # once this seat knows who holds the called card
    called: Card | None
    trumps: str | None
    trick: tuple[Card, ...]
    trick_winners: tuple[int, ...]
    rules: Rules
    tariff: Tariff


def view_of(game: PlainGame, seat: int, tariff: Tariff) -> View:
    is_bidding_over = game.phase != "bid"
    return View(
        seat=seat,
        hand=tuple(game.hands[seat]),
        phase=game.phase,
        moves=tuple(game.moves),
        game=game.game if is_bidding_over else None,
        declarer=game.declarer if is_bidding_over else None,
        partner=game.partner if game.knows_partner(seat) else None,
        called=game.called,
        trumps=game.trumps or None,
        trick=tuple(game.trick),
        trick_winners=tuple(game.trick_winners),
        rules=game.rules,
        tariff=dict(tariff),
    )
