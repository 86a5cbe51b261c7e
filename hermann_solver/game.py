"""A game of Hermann as a value, for Python users."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple, Self

from dealkit.arguments import Rng, assignments, checked_seed, seed_from, switch, whole
from dealkit.cards import Card
from dealkit.deals import LAST_DEAL
from dealkit.errors import IllegalMoveError, InputError
from dealkit.pages.notebook import with_red_cards
from hermann_solver.compiled.turns import plain_move, record_of, take_turn, turn_at, written_move
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_move
from hermann_solver.plain.position import PACK, UNSEEN, Position, Rules
from hermann_solver.plain.position_file import format_position, parse_position
from hermann_solver.solving.defaults import DEFAULT_SOLVER, default_budget
from hermann_solver.solving.names import checked_budget, parse_solver
from hermann_solver.solving.solve import Method, solve

View = Position  # with `??` for every hidden card

# A position, or an earlier trail and the move made since. Real cards are only worked out on demand.
_Trail = Position | tuple["_Trail", int]


class Verdict(NamedTuple):
    result: str  # won, lost or unknown
    moves: list[str]  # of a win
    positions: int  # that were searched


class Game:
    """A position with every card known. It never changes: `play` returns the next one."""

    __slots__ = ("_legal", "_listed", "_trail", "_turn")

    def __init__(self, position: Position) -> None:
        if position.has_unseen_cards:
            raise InputError("some cards are unseen: Game.sample makes a game that fits a view")
        self._turn, count = turn_at(position)
        self._listed: list[int] = self._turn[:count].tolist()
        self._legal = list(map(written_move, self._listed))
        self._trail: _Trail = position.copy()

    @classmethod
    def deal(cls, number: float, rules: str | Sequence[str] = ()) -> Self:
        """The start of a numbered deal. `rules` is a list such as `["pile=runs"]`."""
        return cls(engine.lay_out(whole(number, LAST_DEAL), Rules.parse(assignments(rules))))

    @classmethod
    def parse(cls, text: str, rules: str | Sequence[str] = ()) -> Self:
        """The game in the text of a position file, which is what `str(game)` gives."""
        return cls(parse_view(text, rules))

    @classmethod
    def sample(cls, view: View, rng: Rng) -> Self:
        """A game that fits the view. Every order of its unseen cards is as likely as any other."""
        shuffler = Random(seed_from(rng))
        cards = sorted(checked_view(view).unseen_cards(), key=lambda _: shuffler.random())
        return cls(with_cards_in(view, cards))

    @property
    def rules(self) -> Rules:
        return self._position().rules

    @property
    def piled(self) -> int:
        """The number of cards on the pile."""
        return int(record_of(self._turn)["piled"])

    @property
    def is_won(self) -> bool:
        return not self._legal and self.piled == len(PACK)

    def legal(self) -> list[str]:
        """Every legal move, such as `5D:7-6`, `QH:9-pile` or `deal`."""
        return self._legal.copy()

    def play(self, move: str) -> Self:
        """The game after a move. Raises InputError, with the reason, if it is not legal."""
        try:
            listed = self._listed[self._legal.index(move)]
        except ValueError:
            listed = None
        if listed is None:
            return self.play(self._respelled(move))
        after = object.__new__(type(self))
        turn = self._turn.copy()
        after._turn = turn
        after._listed = turn[: take_turn(turn, listed)].tolist()
        after._legal = list(map(written_move, after._listed))
        after._trail = self._trail, listed
        return after

    def view(self) -> View:
        """What a player sees, and what a bot's `choose` gets."""
        return self._position().as_seen()

    def position(self) -> Position:
        """The same fields as a view, with every card."""
        return self._position().copy()

    def solve(
        self,
        budget: float | None = None,
        *,
        solver: str = DEFAULT_SOLVER,
        shorten: bool = False,
        seed: int = 0,
    ) -> Verdict:
        """Whether the game can be won with every card known, within a budget of positions."""
        found = solve(self._position(), checked_method(solver, self.rules, budget, seed, shorten))
        return Verdict(found.result, found.moves.split(), found.positions)

    def __str__(self) -> str:
        return format_position(self._position())

    def __repr__(self) -> str:
        return f'Game.parse("""\n{self}\n""")'

    def _repr_html_(self) -> str:
        return with_red_cards(f"Hermann, with {self.piled} of {len(PACK)} cards piled\n\n{self}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._position(),)

    def _position(self) -> Position:
        """By the plain engine, which so checks every move. It is shared, and not to be changed."""
        trail = self._trail
        line = []
        while isinstance(trail, tuple):
            trail, listed = trail
            line.append(plain_move(listed))
        position = engine.replay(trail, reversed(line)) if line else trail
        self._trail = position
        return position

    def _respelled(self, text: object) -> str:
        move = parse_move(str(text).strip())
        if reason := engine.refusal(self._position(), move):
            raise IllegalMoveError(f"{move} is illegal: {reason}")
        return str(move)


def parse_view(text: str, rules: str | Sequence[str] = ()) -> View:
    """The position in a text that may have `??` for unseen cards."""
    if not isinstance(text, str):
        raise InputError(f"{text!r} is not the text of a position")
    return parse_position(text, assignments(rules))


def checked_method(
    solver: str, rules: Rules, budget: float | None, seed: int, shorten: bool
) -> Method:
    """The method for a Python user's arguments."""
    chosen = parse_solver(solver)
    limit = checked_budget(budget) or default_budget(chosen, rules)
    return Method(chosen, limit, checked_seed(seed), switch(shorten))


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise InputError(f"a view is needed, as from game.view(), and not a {type(view).__name__}")
    return view


def with_cards_in(view: View, cards: list[Card]) -> Position:
    """A copy with these cards, from the last on, in place of the unseen ones."""
    position = view.copy()
    for hidden in (position.stock, *(column.down for column in position.columns)):
        hidden[:] = [cards.pop() if card == UNSEEN else card for card in hidden]
    return position
