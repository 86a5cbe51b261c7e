"""What the two `Games` classes share: many games as one value, with a row of an array for each."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from operator import index
from typing import Any, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dealkit.arguments import whole
from dealkit.deals import LAST_DEAL
from dealkit.errors import InputError, located
from dealkit.prose import counted

SomeGame = TypeVar("SomeGame")
Numbers = NDArray[np.int64]
Bits = NDArray[np.int8]

MOST_SAMPLES = 10**7


class ManyGames(Sequence[SomeGame]):
    _rows: NDArray[Any]

    @abstractmethod
    def _game_in(self, row: NDArray[Any]) -> SomeGame: ...

    def _those_at(self, places: Numbers) -> Self:
        some = copy(self)
        some._rows = self._rows[places]
        return some

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, which: int) -> SomeGame: ...

    @overload
    def __getitem__(self, which: slice | Sequence[int] | NDArray[Any]) -> Self: ...

    def __getitem__(self, which: Any) -> SomeGame | Self:
        """One game, or those of a slice, a mask or a list of places."""
        if isinstance(which, int | np.integer):
            return self._game_in(self._rows[index(which)])
        return self._those_at(np.arange(len(self))[which].reshape(-1))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<Games: {counted(len(self), 'game')}>"


def checked_games(games: object, game_class: type[SomeGame]) -> list[SomeGame]:
    if not isinstance(games, Iterable) or isinstance(games, str):
        raise InputError("Games takes a list of games, or use Games.deal or Games.sample")
    listed = list(games)
    for place, game in enumerate(listed):
        if not isinstance(game, game_class):
            raise InputError(f"games[{place}] is {game!r}, and no Game of this package's api")
    return listed


def checked_deals(deals: object) -> Numbers:
    if not isinstance(deals, Iterable) or isinstance(deals, str):
        raise InputError(f"give the numbers of the deals, as in range(1, 1025), and not {deals!r}")
    if isinstance(deals, range) and deals:
        for end in deals[0], deals[-1]:
            whole(end, LAST_DEAL)
        return deal_array(deals)
    numbers = []
    for place, deal in enumerate(deals.tolist() if isinstance(deals, np.ndarray) else deals):
        with located(f"deals[{place}]"):
            numbers.append(whole(deal, LAST_DEAL))
    return deal_array(numbers)


def deal_array(deals: Sequence[int] | Numbers) -> Numbers:
    if isinstance(deals, range):  # far quicker than going through it
        return np.arange(deals.start, deals.stop, deals.step)
    return np.ascontiguousarray(deals, np.int64)


def checked_actions(actions: ArrayLike, games: int) -> Numbers:
    """A copy, with a whole number for each game. It may still be no action."""
    try:
        given = np.asarray(actions)
    except ValueError:
        given = np.array(None)
    if given.shape != (games,):
        raise InputError(
            f"give one action for each of the {counted(games, 'game')}: the shape must be"
            f" {(games,)}, and not {given.shape}"
        )
    if games and given.dtype.kind not in "iu":
        raise InputError(f"actions are whole numbers, and not of the type {given.dtype}")
    return given.astype(np.int64)


def refuse_strange_actions(actions: Numbers, count: int, ignored: NDArray[np.bool_] | None) -> None:
    """`count` is the number of actions that there are."""
    is_strange = actions.view(np.uint64) >= count
    if ignored is not None:
        is_strange &= ~ignored
    if is_strange.any():
        place = int(is_strange.argmax())
        raise InputError(f"games[{place}]: {no_action(int(actions[place]), count)}")


def no_action(action: object, count: int) -> str:
    return f"{action!r} is no action: they are the numbers 0 to {count - 1}"
