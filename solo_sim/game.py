"""A game of Solo as a value, for Python users."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple, Self

from dealkit.arguments import File, Rng, as_path, assignments, seed_from, several, whole
from dealkit.deals import LAST_DEAL
from dealkit.errors import IllegalMoveError, InputError, located
from dealkit.pages.notebook import with_red_cards
from dealkit.variants import format_assignments
from solo_sim.compiled.dealing import game_that_fits
from solo_sim.compiled.notation import plain_game
from solo_sim.plain.cards import SEATS, deal_hands, format_hands, parse_hands
from solo_sim.plain.game import DUTIES, PlainGame, Rules, View, replay, view_of
from solo_sim.plain.moves import Move, parse_line, parse_move
from solo_sim.plain.record import cards_played
from solo_sim.plain.settlement import (
    DEFAULT_TARIFF,
    Tariff,
    format_tariff,
    parse_tariff,
    read_tariff,
    settle,
)
from solo_sim.solving.analysis import analyse

Prices = File | Mapping[str, int] | None  # a tariff's file, or the prices that differ

_LABELLED = re.compile(r"^\s*(moves|rules|tariff):(.*)", re.MULTILINE)


class Solution(NamedTuple):
    tricks: int  # of all six, with those already taken
    leads: dict[Move, int]  # the same after each card that may be played next
    line: list[Move]  # the cards still to come, at best play


class Game:
    """A deal with its moves so far. It never changes: `play` returns the next one."""

    __slots__ = ("_state", "_tariff")

    def __init__(self, state: PlainGame, tariff: Tariff = DEFAULT_TARIFF) -> None:
        self._state = state
        self._tariff = dict(tariff)

    @classmethod
    def deal(cls, number: float, rules: str | Sequence[str] = (), tariff: Prices = None) -> Self:
        """The start of a numbered deal. `rules` is a list such as `["bidding=overcall"]`."""
        hands = deal_hands(whole(number, LAST_DEAL))
        return cls(PlainGame(hands, Rules.parse(assignments(rules))), tariff_from(tariff))

    @classmethod
    def parse(cls, text: str, rules: str | Sequence[str] = (), tariff: Prices = None) -> Self:
        """Four hands with `/` between them, or all that `str(game)` gives."""
        if not isinstance(text, str):
            raise InputError(f"{text!r} is not the text of a game")
        lines = {"moves": "", "rules": "", "tariff": ""}
        for label, rest in _LABELLED.findall(text):
            lines[label] += rest + "\n"
        hands = parse_hands(_LABELLED.sub("", text).strip())
        variants = Rules.parse([*assignments(rules), *lines["rules"].split()])
        prices = parse_tariff(lines["tariff"]) if tariff is None else tariff_from(tariff)
        return cls(replay(hands, variants, parse_line(lines["moves"])), prices)

    @classmethod
    def sample(cls, view: View, rng: Rng) -> Self:
        """A game that fits the view. All deals in which its moves are legal are equally likely."""
        game = game_that_fits(checked_view(view), seed_from(rng))
        return cls(plain_game(game), dict(view.tariff))

    @property
    def tariff(self) -> dict[str, int]:
        """A copy of the prices."""
        return self._tariff.copy()

    @property
    def state(self) -> PlainGame:
        """A copy of the plain engine's game."""
        return deepcopy(self._state)

    @property
    def seat(self) -> int:
        """Whose turn it is, from 1 to 4."""
        return self._state.to_move

    @property
    def phase(self) -> str:
        """`bid`, `call`, `trumps`, `card`, `choice` or `over`."""
        return self._state.phase

    @property
    def is_over(self) -> bool:
        return self._state.phase == "over"

    @property
    def moves(self) -> list[Move]:
        return [move for _, move in self._state.moves]

    @property
    def hands(self) -> dict[int, list[str]]:
        """The cards that each seat still holds."""
        return {seat: list(map(str, hand)) for seat, hand in self._state.hands.items()}

    @property
    def declarers(self) -> list[int]:
        """The declarer and any partner, as far as the game has come. A view may not know them."""
        return [] if self.phase == "bid" else self._state.declarers

    @property
    def pay(self) -> list[int] | None:
        """The cents of seats 1 to 4, or None until the game is over."""
        return settle(self._state.outcome(), self._tariff).pay if self.is_over else None

    def legal(self) -> list[Move]:
        """Every legal move, such as `pass`, `call:AS`, `7H` or `tou`."""
        return self._state.legal_moves()

    def play(self, move: Move) -> Self:
        """The game after a move. Raises InputError, with the reason, if it is not legal."""
        state = self._state.copy()
        try:
            state.play(move)
        except IllegalMoveError:
            move = parse_move(str(move), state.trumps or None)
        else:
            return self._with(state)
        with located(f"{move} is illegal"):
            state.play(move)
        return self._with(state)

    def _with(self, state: PlainGame) -> Self:
        after = object.__new__(type(self))
        after._state = state
        after._tariff = self._tariff
        return after

    def view(self, seat: int | None = None) -> View:
        """What a seat knows, by default the one to move. It is what a bot's `choose` gets."""
        viewer = self.seat if seat is None else whole(seat, len(SEATS))
        return view_of(self._state, viewer, self._tariff)

    def solve(self, side: int | Iterable[int] | None = None) -> Solution:
        """The declarers' tricks, or those of `side`, with all cards open and nobody stopping."""
        state = self._state
        if not state.trumps:
            raise InputError("a game can be solved only once its trumps are known")
        seats = state.declarers if side is None else [whole(s, len(SEATS)) for s in several(side)]
        played = cards_played(state)
        tricks, leads, line = analyse(state.dealt, state.trumps, set(seats), played)
        cards = [str(card) for trick in line for card in trick.cards]
        return Solution(tricks, {str(c): n for c, n in leads.items()}, cards[len(played) :])

    def __str__(self) -> str:
        state = self._state
        lines = [format_hands(state.dealt)]
        if state.rules != Rules():
            lines.append(f"rules: {format_assignments(state.rules._asdict())}")
        if self._tariff != DEFAULT_TARIFF:
            lines.append(f"tariff: {format_tariff(self._tariff)}")
        if state.moves:
            lines.append(f"moves: {' '.join(self.moves)}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"Game.parse({str(self)!r})"

    def _repr_html_(self) -> str:
        lines = [f"Seat {seat}: {' '.join(hand)}" for seat, hand in self.hands.items()]
        lines += [f"\nMoves: {' '.join(self.moves) or 'none'}"]
        if pay := self.pay:
            lines.append(f"Pay: {' '.join(map('{:+}'.format, pay))}")
        else:
            lines.append(f"Seat {self.seat} is to {DUTIES[self.phase]}: {' '.join(self.legal())}")
        return with_red_cards("\n".join(lines))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


def tariff_from(prices: Prices) -> Tariff:
    if isinstance(prices, Mapping):
        return parse_tariff(format_assignments(prices))
    with located("tariff"):
        file = None if prices is None else as_path(prices)
    return read_tariff(file)


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise InputError(f"a view is needed, as from game.view(), and not a {type(view).__name__}")
    return view
