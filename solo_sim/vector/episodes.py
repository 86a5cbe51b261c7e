"""Games of Solo as learners play them: in all four seats, or in one among built-in players."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dealkit.arguments import Rng, seed_from
from dealkit.episodes import (
    ILLEGAL_ACTION,
    SETTLEMENT,
    Episodes,
    Steps,
    deal_for_reset,
    game_for_reset,
)
from dealkit.errors import InputError
from dealkit.many import Bits, Numbers
from dealkit.system.threads import Stop
from solo_sim.compiled.notation import compiled_game
from solo_sim.compiled.observation import ACTIONS, SIZE
from solo_sim.compiled.public_state import SEATS, Seat
from solo_sim.game import Game
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.styles import Player
from solo_sim.vector.games import Games, games_at, new_rows, records_of
from solo_sim.vector.steps import (
    DEAL,
    RANDOM_STATE,
    SEAT,
    act_first,
    observe_first,
    start_deal,
    step_each,
    step_first,
)


class Tables:
    """Games that change in place, with a learner in every seat."""

    def __init__(self, count: int, conditions: GameConditions) -> None:
        self._conditions = conditions
        self._terms = np.frombuffer(bytearray(conditions.terms.tobytes()), np.int8)
        self._rows = new_rows(count)
        self._episodes = np.zeros((count, SEAT + 1), np.int64)

    @property
    def deals(self) -> Numbers:
        return self._episodes[:, DEAL]

    @property
    def games(self) -> Games:
        return games_at(self._rows.copy(), self._conditions.tariff, self.deals.copy())

    def lay_out(
        self, place: int, seed: int | None, options: Mapping[str, Any] | None, rng: Rng
    ) -> Game | None:
        """The game of a reset. Return it, if the options have given it."""
        given = game_for_reset(options, Game)
        if given is None:
            deal = deal_for_reset(seed, options, rng)
            start_deal(self._rows[place], self._terms, deal)
        else:
            state = given.state
            fits = state.rules == self._conditions.rules and given.tariff == self._conditions.tariff
            if not fits or given.is_over:
                raise InputError(
                    "the game must have this environment's rules and tariff, and a move left"
                )
            deal = 0
            records_of(self._rows)[place] = compiled_game(state)
        self._episodes[place, DEAL] = deal
        return given

    def act_first(self, action: int) -> int:
        """In the first game. Return the next seat from 0, or ILLEGAL, or IS_OVER plus its cell."""
        return act_first(self._rows, action)

    def observe_first(self, seat: Seat) -> tuple[Bits, Bits]:
        observation = np.zeros(SIZE, np.int8)
        mask = np.zeros(len(ACTIONS), np.int8)
        observe_first(self._rows, seat, observation, mask)
        return observation, mask


class SoloEpisodes(Tables, Episodes):
    """The learner has one seat, which is drawn for each game."""

    observation_size = SIZE
    actions = len(ACTIONS)

    def __init__(self, count: int, conditions: GameConditions, others: Sequence[Player]) -> None:
        super().__init__(count, conditions)
        in_order = [others[0], *others]  # the learner's own is never asked
        seatings = (
            Seating(in_order[-seat:] + in_order[:-seat], conditions) for seat in range(SEATS)
        )
        self._opponents = tuple((each.policies, each.rollouts(Stop())) for each in seatings)
        self._payments = conditions.payments
        self._worst_pay = float(self._payments.min())
        self._first_seat = 0

    @property
    def seats(self) -> Numbers:
        return self._episodes[:, SEAT] + 1

    def start(
        self, place: int, seed: int | None, options: Mapping[str, Any] | None, rng: Rng
    ) -> None:
        """In a given game, the learner has the seat that is to move."""
        given = self.lay_out(place, seed, options, rng)
        random_state = seed_from(rng)
        seat = given.seat - 1 if given else random_state % SEATS
        self._episodes[place, RANDOM_STATE] = random_state
        self._episodes[place, SEAT] = seat
        if place == 0:
            self._first_seat = seat

    def step_one(self, action: int) -> tuple[Bits, Bits, float, int]:
        """Of the first game alone: its observation, mask, reward and ending."""
        observation = np.zeros(SIZE, np.int8)
        mask = np.zeros(len(ACTIONS), np.int8)
        policies, rollouts = self._opponents[self._first_seat]
        ending, cell = step_first(
            self._rows, self._episodes, policies, rollouts, action, observation, mask
        )
        reward = 0.0
        if ending == SETTLEMENT:
            reward = float(self._payments[cell, self._first_seat])
        elif ending == ILLEGAL_ACTION:
            reward = self._worst_pay
        return observation, mask, reward, ending

    def picture(self, place: int) -> str:
        return str(games_at(self._rows, self._conditions.tariff, self.deals)[place])

    def _step(self, places: Numbers, actions: Numbers, steps: Steps) -> None:
        tables = self._rows, self._episodes, self._terms, self._payments, self._opponents
        step_each(*tables, places, actions, *steps)
        steps.rewards[steps.endings == ILLEGAL_ACTION] = self._worst_pay
