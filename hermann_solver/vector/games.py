"""Many games of Hermann as one value, for Python users."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dealkit.arguments import Rng, assignments, seed_from, whole
from dealkit.errors import InputError
from dealkit.jit.kernel import kernel
from dealkit.many import (
    MOST_SAMPLES,
    Bits,
    ManyGames,
    Numbers,
    checked_actions,
    checked_deals,
    checked_games,
    refuse_strange_actions,
)
from hermann_solver.compiled.board import CARDS
from hermann_solver.compiled.observation import ACTIONS, SIZE, act, write_mask, write_observation
from hermann_solver.compiled.turns import (
    Turn,
    Turns,
    fill_in,
    new_turns,
    record_in,
    records_of,
    start_deal,
    unfinished_turn,
)
from hermann_solver.game import Game, View, checked_view, game_at, turn_of
from hermann_solver.plain.position import Rules

_ALL_LEGAL = -1


class Games(ManyGames[Game]):
    """It never changes: `play` returns the next ones. Each array has a row for each game."""

    def __init__(self, games: Iterable[Game]) -> None:
        listed = checked_games(games, Game)
        self._rows = new_turns(len(listed), Rules())
        for row, game in zip(self._rows, listed, strict=True):
            row[:] = turn_of(game)

    @classmethod
    def deal(cls, numbers: Iterable[int], rules: str | Sequence[str] = ()) -> "Games":
        deals = checked_deals(numbers)
        turns = new_turns(len(deals), Rules.parse(assignments(rules)))
        _start_each(turns, deals)
        return games_at(turns)

    @classmethod
    def sample(cls, view: View, rng: Rng, count: int) -> "Games":
        """So many games that fit the view, as `Game.sample` draws one."""
        turns = np.tile(unfinished_turn(checked_view(view)), (whole(count, MOST_SAMPLES), 1))
        _fill_each(turns, seed_from(rng))
        return games_at(turns)

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """Whether no move is left."""
        is_over: NDArray[np.bool_] = records_of(self._rows)["count"] == 0
        return is_over

    @property
    def piled(self) -> Numbers:
        piled: Numbers = records_of(self._rows)["real"]["piled"].copy()
        return piled

    @property
    def is_won(self) -> NDArray[np.bool_]:
        is_won: NDArray[np.bool_] = self.piled == CARDS
        return is_won

    def observations(self) -> Bits:
        observations = np.zeros((len(self), SIZE), np.int8)
        _observe_each(self._rows, observations)
        return observations

    def masks(self) -> Bits:
        masks = np.zeros((len(self), ACTIONS), np.int8)
        _mask_each(self._rows, masks)
        return masks

    def play(self, actions: ArrayLike) -> "Games":
        """The games after an action each. One that is over ignores its action."""
        chosen = checked_actions(actions, len(self))
        refuse_strange_actions(chosen, ACTIONS, self.is_over)
        turns = self._rows.copy()
        place = _play_each(turns, chosen)
        if place != _ALL_LEGAL:
            legal = " ".join(map(str, np.flatnonzero(self[[place]].masks())))
            raise InputError(
                f"games[{place}]: action {chosen[place]} is illegal: choose from {legal}"
            )
        return games_at(turns)

    def _game_in(self, row: Turns) -> Game:
        return game_at(Turn(row.copy()))


def games_at(turns: Turns) -> Games:
    """The turns are theirs from now on, and must not change."""
    games = object.__new__(Games)
    games._rows = turns
    return games


@kernel
def _start_each(turns: Turns, deals: Numbers) -> None:
    for place in range(len(turns)):
        start_deal(turns[place], deals[place])


@kernel
def _fill_each(turns: Turns, seed: int) -> None:
    for place in range(len(turns)):
        fill_in(turns[place], seed + place)


@kernel
def _observe_each(turns: Turns, observations: Bits) -> None:
    for place in range(len(turns)):
        write_observation(turns[place], observations[place])


@kernel
def _mask_each(turns: Turns, masks: Bits) -> None:
    for place in range(len(turns)):
        write_mask(turns[place], masks[place])


@kernel
def _play_each(turns: Turns, actions: Numbers) -> int:
    """Return the place of the first illegal action."""
    for place in range(len(turns)):
        if record_in(turns[place])["count"] and not act(turns[place], actions[place]):
            return place
    return _ALL_LEGAL
