"""Many games of Solo as one value, for Python users."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dealkit.arguments import Rng, assignments, checked_seed, seed_from, whole
from dealkit.errors import InputError, located
from dealkit.jit.kernel import Records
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
from dealkit.system.threads import Stop
from solo_sim.compiled.dealing import games_that_fit
from solo_sim.compiled.game import GAME
from solo_sim.compiled.notation import compiled_game, plain_game, plain_rules
from solo_sim.compiled.observation import ACTIONS, SIZE
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import OVER, PLAYING, SEATS
from solo_sim.game import Game, Prices, checked_view, tariff_from
from solo_sim.plain.game import Rules, View
from solo_sim.plain.settlement import DEFAULT_TARIFF, Tariff
from solo_sim.players.called import built_in_seating
from solo_sim.players.defaults import DEFAULT_EFFORT, LARGEST_EFFORT
from solo_sim.players.names import Names
from solo_sim.players.seating import GameConditions
from solo_sim.solving.search import new_search
from solo_sim.vector.rows import (
    ALL_LEGAL,
    deal_each,
    mask_each,
    observe_each,
    pay_each,
    play_each,
    play_each_out,
    solve_each,
)

GAMES_BETWEEN_SIGNALS = 10_000  # a thread that is in a kernel hears no Ctrl-C


class Games(ManyGames[Game]):
    """It never changes: `play` returns the next ones. Each array has a row for each game."""

    _tariff: Tariff
    _numbers: Numbers  # a deal's, or any other. The players' chance follows from it.

    def __init__(self, games: Iterable[Game]) -> None:
        listed = checked_games(games, Game)
        self._tariff = listed[0].tariff if listed else DEFAULT_TARIFF
        self._numbers = np.arange(1, len(listed) + 1)
        self._rows = new_rows(len(listed))
        for place, game in enumerate(listed):
            if game.tariff != self._tariff:
                raise InputError(f"games[{place}] has another tariff than games[0]")
            records_of(self._rows)[place] = compiled_game(game.state)

    @classmethod
    def deal(
        cls, numbers: Iterable[int], rules: str | Sequence[str] = (), tariff: Prices = None
    ) -> "Games":
        deals = checked_deals(numbers)
        conditions = GameConditions(Rules.parse(assignments(rules)), tariff_from(tariff))
        rows = new_rows(len(deals))
        deal_each(rows, conditions.terms, deals)
        return games_at(rows, conditions.tariff, deals)

    @classmethod
    def sample(cls, view: View, rng: Rng, count: int) -> "Games":
        """So many games that fit the view, as `Game.sample` draws one."""
        count = whole(count, MOST_SAMPLES)
        seed = seed_from(rng)
        rows = games_that_fit(checked_view(view), seed, count).view(np.int8).reshape(count, -1)
        return games_at(rows, dict(view.tariff), np.arange(seed, seed + count))

    @property
    def is_over(self) -> NDArray[np.bool_]:
        is_over: NDArray[np.bool_] = self._public("phase") == OVER
        return is_over

    @property
    def seat(self) -> Numbers:
        """Whose turn it is, from 1 to 4."""
        seats: Numbers = self._public("to_move") + 1
        return seats

    @property
    def pay(self) -> Numbers:
        """The cents of seats 1 to 4. They are 0 until a game is over."""
        pay = np.zeros((len(self), SEATS), np.int64)
        pay_each(self._rows, payments(self._tariff), pay)
        return pay

    def observations(self) -> Bits:
        """Those of the seats to move."""
        observations = np.zeros((len(self), SIZE), np.int8)
        observe_each(self._rows, observations)
        return observations

    def masks(self) -> Bits:
        masks = np.zeros((len(self), len(ACTIONS)), np.int8)
        mask_each(self._rows, masks)
        return masks

    def play(self, actions: ArrayLike) -> "Games":
        """The games after an action each. One that is over ignores its action."""
        chosen = checked_actions(actions, len(self))
        rows = self._rows.copy()
        place = play_each(rows, chosen)
        if place != ALL_LEGAL:
            refuse_strange_actions(chosen, len(ACTIONS), self.is_over)
            with located(f"games[{place}], action {chosen[place]}"):
                self[place].play(ACTIONS[chosen[place]])  # which raises, with the reason
        return games_at(rows, self._tariff, self._numbers)

    def play_out(self, players: Names, seed: int = 0, *, effort: int = DEFAULT_EFFORT) -> "Games":
        """The finished games. `players` names one built-in player, or those of seats 1 to 4."""
        seed = checked_seed(seed)
        overcalls = self._public("rules")["may_overcall"]
        if overcalls.any() and not overcalls.all():
            raise InputError("play_out needs games of the same rules")
        rules = plain_rules(bool(overcalls.any()))
        seating = built_in_seating(players, whole(effort, LARGEST_EFFORT), rules, self._tariff)
        rollouts = seating.rollouts(Stop())
        size = GAMES_BETWEEN_SIGNALS if rollouts is None else 1
        rows = self._rows.copy()
        for first in range(0, len(self), size):
            some = slice(first, first + size)
            play_each_out(rows[some], self._numbers[some], seed, seating.policies, rollouts)
        return games_at(rows, self._tariff, self._numbers)

    def tricks(self) -> Numbers:
        """The declarers' tricks of all six, with all cards open and nobody stopping."""
        has_no_trumps = self._public("phase") < PLAYING
        if has_no_trumps.any():
            place = has_no_trumps.argmax()
            raise InputError(f"games[{place}] can be solved only once its trumps are known")
        tricks = np.empty(len(self), np.int64)
        solve_each(self._rows, new_search(), tricks)
        return tricks

    def _public(self, field: str) -> NDArray[Any]:
        return records_of(self._rows)["public"][field]

    def _game_in(self, row: Bits) -> Game:
        return Game(plain_game(row.view(GAME)[0]), self._tariff)

    def _those_at(self, places: Numbers) -> Self:
        some = super()._those_at(places)
        some._numbers = self._numbers[places]
        return some


def new_rows(count: int) -> Bits:
    return np.zeros((count, GAME.itemsize), np.int8)


def records_of(rows: Bits) -> Records:
    records: Records = rows.view(GAME)[:, 0]
    return records


def games_at(rows: Bits, tariff: Tariff, numbers: Numbers) -> Games:
    """The rows are theirs from now on, and must not change."""
    games = object.__new__(Games)
    games._rows = rows
    games._tariff = tariff
    games._numbers = numbers
    return games
