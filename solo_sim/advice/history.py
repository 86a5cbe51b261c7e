"""Checking a game that is told from one seat, by finding a whole deal that could have led to it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scipy.optimize import linear_sum_assignment

from dealkit.cards import SUITS, Card, parse_card
from dealkit.errors import IllegalMoveError, InputError, located
from solo_sim.plain.cards import BASTA, HAND_SIZE, PACK, SEATS, SPADILLE, Hands, suit_of
from solo_sim.plain.game import DUTIES, TRICKS_TO_WIN, PlainGame, Rules, replay
from solo_sim.plain.moves import Move

Holders = dict[Card, set[int]]  # the seats that may have been dealt each card


class Told(NamedTuple):
    """What all four players know, and a list of moves does not say."""

    caller: int | None = None
    partner: int | None = None
    swept: bool = False


def imagine_game(
    hand: Sequence[Card], seat: int, moves: Sequence[Move], rules: Rules, told: Told
) -> PlainGame:
    """A game after these moves, with `seat` to move. The other hands are merely possible ones."""
    is_to_bid = len(moves) < seat and (rules.may_overcall or set(moves) <= {"pass"})
    if len(hand) < HAND_SIZE and not is_to_bid:
        raise InputError("?? serves only for a bid: for a later move, name all your cards")
    history = _History(hand, seat, rules, told)
    for number, move in enumerate(moves, 1):
        following = moves[number] if number < len(moves) else None
        with located(f"move {number}, {move}, is impossible"):
            history.hear(move, following)
        history.take_what_was_told()
    game = history.game
    if game.phase == "over":
        raise InputError("the game is over")
    if game.to_move != seat:
        turn = f"seat {game.to_move} is to {DUTIES[game.phase]}, not seat {seat}"
        raise InputError(f"{turn}: {_how_to_reach(seat, game, moves)}")
    _check_told(game, seat, told)
    return game


def _how_to_reach(seat: int, game: PlainGame, moves: Sequence[Move]) -> str:
    if game.phase == "bid" and game.to_move < seat:
        history = " ".join([*moves, *["pass"] * (seat - game.to_move)])
        return f'give the bids before yours, as in --history "{history}"'
    return "--history must have every move up to your turn, and no more"


class _History:
    def __init__(self, hand: Sequence[Card], seat: int, rules: Rules, told: Told) -> None:
        self.seat = seat
        self.rules = rules
        self.told = told
        others = set(SEATS) - {seat} if len(hand) == HAND_SIZE else set(SEATS)
        self.holders = {card: {seat} if card in hand else set(others) for card in PACK}
        self.moves: list[Move] = []
        self._imagine()

    def hear(self, move: Move, following: Move | None) -> None:
        game = self.game
        mover = game.to_move
        if game.phase == "over":
            raise InputError("the game is over")
        if game.phase == "card" and move in map(str, PACK):
            self._hear_card(parse_card(move))
        elif game.phase == "bid" and move == "knock":
            self._place([SPADILLE, BASTA], mover)
        elif game.phase == "call" and move.startswith(("call:A", "call:K")):
            self._hear_call(parse_card(move.removeprefix("call:")))
        self._imagine()
        try:
            self.game.play(move)
        except IllegalMoveError as error:  # its list of legal moves may show imagined cards
            duty = f"seat {mover} is to {DUTIES[game.phase]}, and may not say that"
            raise InputError(str(error) if mover == self.seat else duty) from None
        self.moves.append(move)
        if len(game.trick_winners) < len(self.game.trick_winners) == TRICKS_TO_WIN:
            is_swept = following in ("stop", "tou") if following else self.told.swept
            self._hear_sweep(is_swept)

    def take_what_was_told(self) -> None:
        game = self.game
        if game.phase == "call" and game.game == "verscheih":
            self._take("--caller", self.told.caller, SPADILLE)
        elif game.phase == "trumps" and game.called:
            self._take("--partner", self.told.partner, game.called)

    def _take(self, option: str, holder: int | None, card: Card) -> None:
        if holder:
            with located(f"{option} {holder} is impossible"):
                self._place([card], holder)
                self._imagine()
        elif len(self.holders[card]) > 1:
            raise InputError(f"the table knows which seat holds {card}: give it as {option}")

    def _hear_card(self, card: Card) -> None:
        game = self.game
        mover = game.to_move
        unplayed = [other for other in PACK if str(other) not in self.moves]
        if card not in unplayed:
            raise InputError(f"{card} has been played before")
        self._place([card], mover)
        led = suit_of(next(iter(game.trick), card), game.trumps)
        if suit_of(card, game.trumps) != led:
            for other in unplayed:
                if suit_of(other, game.trumps) == led:
                    self._rule_out(other, mover, "must follow suit")

    def _hear_call(self, card: Card) -> None:
        caller = self.game.to_move
        self._rule_out(card, caller, "cannot call it")
        if card.rank == "K":
            suits = "CDS" if self.game.game == "question" else SUITS
            with located("a King is called only by one who holds the Aces"):
                self._place([Card("A", suit) for suit in suits], caller)

    def _hear_sweep(self, is_swept: bool) -> None:
        """Narrow down a hidden partner's seat by whether one side took the first four tricks."""
        called = self.game.called
        if called is None:
            return
        fitting = set()
        for partner in self.holders[called]:
            hands = _some_deal(self.holders | {called: {partner}})
            if hands and (replay(hands, self.rules, self.moves).phase == "choice") == is_swept:
                fitting.add(partner)
        self.holders[called] = fitting or self.holders[called]
        self._imagine()

    def _place(self, cards: Iterable[Card], seat: int) -> None:
        for card in cards:
            if seat not in self.holders[card]:
                raise InputError(self._why_not(card, seat))
            self.holders[card] = {seat}

    def _why_not(self, card: Card, seat: int) -> str:
        if seat == self.seat:
            return f"seat {seat} is you, and {card} is not in your hand"
        if self.holders[card] == {self.seat}:
            return f"seat {seat} cannot hold {card}, which is in your hand"
        if len(self.holders[card]) == 1 and card in (SPADILLE, BASTA, self.game.called):
            return f"seat {seat} cannot hold {card}, which seat {min(self.holders[card])} must have"
        if card == self.game.called and seat == self.game.declarer:
            return f"seat {seat} called {card}, and so cannot hold it"
        return f"seat {seat} cannot hold {card}, having shown that it has none of that suit"

    def _rule_out(self, card: Card, seat: int, consequence: str) -> None:
        if self.holders[card] == {seat}:
            raise InputError(f"{card} can only be with seat {seat}, which {consequence}")
        self.holders[card].discard(seat)

    def _imagine(self) -> None:
        hands = _some_deal(self.holders)
        if hands is None:
            raise InputError("no deal fits: the seats have shown out of too many suits")
        self.game = replay(hands, self.rules, self.moves)


def _some_deal(holders: Holders) -> Hands | None:
    """A deal that gives each card to a possible holder, or None if there is none."""
    places = [seat for seat in SEATS for _ in range(HAND_SIZE)]
    misfits = [[seat not in holders[card] for seat in places] for card in PACK]
    _, chosen = linear_sum_assignment(misfits)
    seats = {card: places[place] for card, place in zip(PACK, chosen, strict=True)}
    if any(seats[card] not in holders[card] for card in PACK):
        return None
    return {seat: [card for card in PACK if seats[card] == seat] for seat in SEATS}


def _check_told(game: PlainGame, seat: int, told: Told) -> None:
    if told.caller and (game.phase == "bid" or told.caller != game.declarer):
        raise InputError(f"--caller {told.caller} does not fit the bids")
    if told.partner and not game.knows_partner(seat):
        raise InputError("--partner: in a Question it is secret until the called card is played")
    if told.partner and told.partner != game.partner:
        raise InputError(f"--partner {told.partner} does not fit the moves")
    if told.swept and game.phase != "choice" and game.ending != "tou":
        raise InputError("--swept does not fit the moves: no side has just taken the first four")
