"""A game of Hermann as a value, for Python users."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self, TypeVar

from dealkit.arguments import Rng, assignments, checked_seed, seed_from, switch, whole
from dealkit.deals import LAST_DEAL
from dealkit.errors import IllegalMoveError, InputError
from dealkit.files.named_numbers import NameAndNumbers
from dealkit.pages.notebook import with_red_cards
from hermann_solver.compiled.replay import plain_position
from hermann_solver.compiled.turns import (
    Turn,
    hash_of_turn,
    listed_moves,
    new_turns,
    real_of,
    start_deal,
    take_turn,
    turn_at,
    written_move,
)
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_move
from hermann_solver.plain.position import PACK, Position, Rules
from hermann_solver.plain.position_file import format_position, parse_position
from hermann_solver.solving.defaults import DEFAULT_SOLVER, default_budget
from hermann_solver.solving.names import checked_budget, parse_solver
from hermann_solver.solving.solve import Method, solve

SomeGame = TypeVar("SomeGame", bound="Game")
View = Position  # with `??` for every hidden card


class Verdict(NamedTuple):
    result: str  # won, lost or unknown
    moves: list[str]  # of a win
    positions: int  # that were searched


class Game:
    """A position with every card known. It never changes: `play` returns the next one."""

    __slots__ = ("_legal", "_listed", "_turn")

    def __init__(self, position: Position) -> None:
        if position.has_unseen_cards:
            raise InputError("some cards are unseen: Game.sample makes a game that fits a view")
        turn = turn_at(position)
        self._take(turn, listed_moves(turn))

    def _take(self, turn: Turn, listed: list[int]) -> None:
        self._turn = turn
        self._listed = listed
        self._legal = list(map(written_move, listed))

    @classmethod
    def deal(cls, number: float, rules: str | Sequence[str] = ()) -> Self:
        """The start of a numbered deal. `rules` is a list such as `["pile=runs"]`."""
        deal = whole(number, LAST_DEAL)
        [turn] = new_turns(1, Rules.parse(assignments(rules)))
        start_deal(turn, deal)
        return game_at(turn, cls)

    @classmethod
    def parse(cls, text: str, rules: str | Sequence[str] = ()) -> Self:
        """The game in the text of a position file, which is what `str(game)` gives."""
        return cls(parse_view(text, rules))

    @classmethod
    def sample(cls, view: View, rng: Rng) -> Self:
        """A game that fits the view. Every order of its unseen cards is as likely as any other."""
        seed = seed_from(rng)
        return game_at(turn_at(checked_view(view), seed), cls)

    @property
    def rules(self) -> Rules:
        return self.view().rules

    @property
    def piled(self) -> int:
        """The number of cards on the pile."""
        return int(real_of(self._turn)["piled"])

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
        after._take(turn, turn[: take_turn(turn, listed)].tolist())
        return after

    def view(self) -> View:
        """What a player sees, and what a bot's `choose` gets."""
        return plain_position(real_of(self._turn), as_seen=True)

    def position(self) -> Position:
        """The same fields as a view, with every card."""
        return plain_position(real_of(self._turn))

    def solve(
        self,
        budget: float | None = None,
        *,
        solver: str | NameAndNumbers = DEFAULT_SOLVER,
        shorten: bool = False,
        seed: int = 0,
    ) -> Verdict:
        """Whether the game can be won with every card known, within a budget of positions."""
        found = solve(self.position(), checked_method(solver, self.rules, budget, seed, shorten))
        return Verdict(found.result, found.moves.split(), found.positions)

    def __str__(self) -> str:
        return format_position(self.position())

    def __repr__(self) -> str:
        return f'Game.parse("""\n{self}\n""")'

    def _repr_html_(self) -> str:
        return with_red_cards(f"Hermann, with {self.piled} of {len(PACK)} cards piled\n\n{self}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and hash(self) == hash(other) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash_of_turn(self._turn)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.position(),)

    def _respelled(self, text: object) -> str:
        move = parse_move(str(text).strip())
        if reason := engine.refusal(self.position(), move):
            raise IllegalMoveError(f"{move} is illegal: {reason}")
        return str(move)


def game_at(turn: Turn, game_class: type[SomeGame] = Game) -> SomeGame:  # type: ignore[assignment]
    """The turn is the game's from now on, and must not change."""
    game = object.__new__(game_class)
    game._take(turn, listed_moves(turn))
    return game


def turn_of(game: Game) -> Turn:
    """It is shared, and not to be changed."""
    return game._turn


def parse_view(text: str, rules: str | Sequence[str] = ()) -> View:
    """The position in a text that may have `??` for unseen cards."""
    if not isinstance(text, str):
        raise InputError(f"{text!r} is not the text of a position")
    return parse_position(text, assignments(rules))


def checked_method(
    solver: object, rules: Rules, budget: float | None, seed: int, shorten: bool
) -> Method:
    """The method for a Python user's arguments."""
    chosen = parse_solver(solver)
    limit = checked_budget(budget) or default_budget(chosen, rules)
    return Method(chosen, limit, checked_seed(seed), switch(shorten))


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise InputError(f"a view is needed, as from game.view(), and not a {type(view).__name__}")
    return view
