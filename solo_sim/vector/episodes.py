"""Games of Solo as learners play them: in all four seats, or in one among built-in players."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import Rng, seed_from
from dealkit.episodes import (
    BEGIN,
    ILLEGAL_ACTION,
    RESTART,
    RUNNING,
    SETTLEMENT,
    WAIT,
    Episodes,
    Steps,
    deal_for_reset,
    game_for_reset,
)
from dealkit.errors import InputError
from dealkit.jit.kernel import kernel
from dealkit.jit.tuning_deals import next_random_state, tuning_deal
from dealkit.many import Bits, Numbers
from dealkit.system.threads import Stop
from solo_sim.compiled.dealing import TERMS, deal_to_fit
from solo_sim.compiled.game import GAME
from solo_sim.compiled.notation import compiled_game
from solo_sim.compiled.observation import ACTIONS, SIZE, act, write_mask, write_observation
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import NOBODY, OVER, SEATS, Seat
from solo_sim.game import Game
from solo_sim.players.policies import Policies
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import GameConditions, Seating, play_on, turn_bit
from solo_sim.players.styles import Player
from solo_sim.vector.games import Games, games_at, new_rows, records_of

ILLEGAL, IS_OVER = -1, SEATS  # in place of the next seat
_DEAL, _RANDOM_STATE, _SEAT = range(3)  # what an episode has beside its game

Opponents = tuple[Policies, Rollouts | None]


class Tables:
    """Games that change in place, with a learner in every seat."""

    def __init__(self, count: int, conditions: GameConditions) -> None:
        self._conditions = conditions
        self._terms = np.frombuffer(bytearray(conditions.terms.tobytes()), np.int8)
        self._rows = new_rows(count)
        self._episodes = np.zeros((count, _SEAT + 1), np.int64)

    @property
    def deals(self) -> Numbers:
        return self._episodes[:, _DEAL]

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
            _start_deal(self._rows[place], self._terms, deal)
        else:
            state = given.state
            fits = state.rules == self._conditions.rules and given.tariff == self._conditions.tariff
            if not fits or given.is_over:
                raise InputError(
                    "the game must have this environment's rules and tariff, and a move left"
                )
            deal = 0
            records_of(self._rows)[place] = compiled_game(state)
        self._episodes[place, _DEAL] = deal
        return given

    def act_first(self, action: int) -> int:
        """In the first game. Return the next seat from 0, or ILLEGAL, or IS_OVER plus its cell."""
        return _act_first(self._rows, action)

    def observe_first(self, seat: Seat) -> tuple[Bits, Bits]:
        observation = np.zeros(SIZE, np.int8)
        mask = np.zeros(len(ACTIONS), np.int8)
        _observe_first(self._rows, seat, observation, mask)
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
        return self._episodes[:, _SEAT] + 1

    def start(
        self, place: int, seed: int | None, options: Mapping[str, Any] | None, rng: Rng
    ) -> None:
        """In a given game, the learner has the seat that is to move."""
        given = self.lay_out(place, seed, options, rng)
        random_state = seed_from(rng)
        seat = given.seat - 1 if given else random_state % SEATS
        self._episodes[place, _RANDOM_STATE] = random_state
        self._episodes[place, _SEAT] = seat
        if place == 0:
            self._first_seat = seat

    def step_one(self, action: int) -> tuple[Bits, Bits, float, int]:
        """Of the first game alone: its observation, mask, reward and ending."""
        observation = np.zeros(SIZE, np.int8)
        mask = np.zeros(len(ACTIONS), np.int8)
        policies, rollouts = self._opponents[self._first_seat]
        ending, cell = _step_first(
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
        _step_each(*tables, places, actions, *steps)
        steps.rewards[steps.endings == ILLEGAL_ACTION] = self._worst_pay


@kernel
def _start_deal(row: Bits, terms: Bits, deal: int) -> None:
    deal_to_fit(row.view(GAME)[0], terms.view(TERMS)[0], deal)


@kernel
def _act_first(rows: Bits, action: int) -> int:
    game = rows[0].view(GAME)[0]
    if not act(game, action):
        return ILLEGAL
    public = game["public"]
    return IS_OVER + cell_of(game) if public["phase"] == OVER else int(public["to_move"])


@kernel
def _observe_first(rows: Bits, seat: Seat, observation: Bits, mask: Bits) -> None:
    game = rows[0].view(GAME)[0]
    write_observation(game, seat, observation)
    if seat == game["public"]["to_move"]:
        write_mask(game, mask)


@kernel
def _step_each(
    rows: Bits,
    episodes: Numbers,
    terms: Bits,
    payments: Numbers,
    opponents: tuple[Opponents, ...],
    places: Numbers,
    actions: Numbers,
    observations: Bits,
    masks: Bits,
    rewards: NDArray[np.float64],
    endings: Numbers,
) -> None:
    for at in range(len(places)):
        row, episode, action = rows[places[at]], episodes[places[at]], actions[at]
        if action == RESTART:
            random_state = episode[_RANDOM_STATE] = next_random_state(episode[_RANDOM_STATE])
            episode[_DEAL], episode[_SEAT] = tuning_deal(random_state), random_state % SEATS
            _start_deal(row, terms, episode[_DEAL])
            action = BEGIN
        policies, rollouts = opponents[episode[_SEAT]]
        endings[at], cell = _step(
            row, episode, policies, rollouts, action, observations[at], masks[at]
        )
        rewards[at] = payments[cell, episode[_SEAT]] if endings[at] == SETTLEMENT else 0


@kernel
def _step_first(
    rows: Bits,
    episodes: Numbers,
    policies: Policies,
    rollouts: Rollouts | None,
    action: int,
    observation: Bits,
    mask: Bits,
) -> tuple[int, int]:
    return _step(rows[0], episodes[0], policies, rollouts, action, observation, mask)


@kernel
def _step(
    row: Bits,
    episode: Numbers,
    policies: Policies,
    rollouts: Rollouts | None,
    action: int,
    observation: Bits,
    mask: Bits,
) -> tuple[int, int]:
    """Let the others answer, and observe. Return the ending, and a settled game's cell."""
    game, seat, ending = row.view(GAME)[0], episode[_SEAT], RUNNING
    if action >= 0 and not act(game, action):
        ending = ILLEGAL_ACTION
    elif action != WAIT:
        own_turns = (1 << turn_bit(seat + 1, 0)) - (1 << turn_bit(seat, 0))
        play_on(game, policies, rollouts, np.uint64(episode[_RANDOM_STATE]), NOBODY, own_turns)
        ending = SETTLEMENT if game["public"]["phase"] == OVER else RUNNING
    write_observation(game, seat, observation)
    write_mask(game, mask)
    return ending, cell_of(game) if ending == SETTLEMENT else 0
