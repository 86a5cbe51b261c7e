"""Games of Hermann as a learner plays them: with rewards, and an end at a repetition."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import Rng, seed_from
from dealkit.episodes import (
    BEGIN,
    CUT_OFF,
    DEAD_END,
    ILLEGAL_ACTION,
    REPETITION,
    RESTART,
    RUNNING,
    WAIT,
    WIN,
    Episodes,
    Steps,
    deal_for_reset,
    game_for_reset,
)
from dealkit.errors import InputError
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.splitmix import GOLDEN, two_hashes
from dealkit.jit.tuning_deals import next_random_state, tuning_deal
from dealkit.many import Bits, Numbers
from hermann_solver.compiled.board import CARDS
from hermann_solver.compiled.observation import ACTIONS, SIZE, act, write_mask, write_observation
from hermann_solver.compiled.turns import Turn, Turns, kind_of, new_turns, record_in, start_deal
from hermann_solver.game import Game, turn_of
from hermann_solver.plain.position import COLUMNS, Rules
from hermann_solver.plain.position_file import format_position
from hermann_solver.vector.games import Games, games_at

FIRST_TRAIL = 64


class Terms(NamedTuple):
    """Those on which every episode is played."""

    pays_for_cards: bool  # or else for a win
    ends_on_repeat: bool
    max_steps: int


# An episode's *trail* has a hash of each position that can still come again.
EPISODE = np.dtype(
    [(name, np.int64) for name in (*Terms._fields, "deal", "random_state", "steps", "trail_length")]
)


class HermannEpisodes(Episodes):
    observation_size = SIZE
    actions = ACTIONS

    def __init__(self, count: int, rules: Rules, terms: Terms) -> None:
        self.rules = rules
        self._turns = new_turns(count, rules)
        self._episodes = np.zeros((count, EPISODE.itemsize // 8), np.int64)
        self._episodes[:, : len(terms)] = terms
        self._trails = np.empty((count, FIRST_TRAIL), np.int64)
        self._steps_with_room = 0

    @property
    def deals(self) -> Numbers:
        return self._field("deal")

    def start(
        self, place: int, seed: int | None, options: Mapping[str, Any] | None, rng: Rng
    ) -> None:
        given = game_for_reset(options, Game)
        if given is None:
            deal = deal_for_reset(seed, options, rng)
            start_deal(Turn(self._turns[place]), deal)
        elif given.rules == self.rules and given.legal():
            deal = 0
            self._turns[place] = turn_of(given)
        else:
            raise InputError("the game must have this environment's rules, and a move left")
        self._episodes[place, _DEAL] = deal
        self._episodes[place, _RANDOM_STATE] = seed_from(rng)

    def start_games(self, games: Games) -> None:
        """One for each place."""
        self._turns[:] = games._rows

    def step_one(self, action: int) -> tuple[Bits, Bits, float, int]:
        """Of the first game alone: its observation, mask, reward and ending."""
        self._make_room()
        observation = np.zeros(SIZE, np.int8)
        mask = np.zeros(ACTIONS, np.int8)
        reward, ending = _step_first(
            self._turns, self._episodes, self._trails, action, observation, mask
        )
        return observation, mask, reward, ending

    @property
    def games(self) -> Games:
        return games_at(self._turns.copy())

    def picture(self, place: int) -> str:
        return format_position(games_at(self._turns)[place].view())

    def _step(self, places: Numbers, actions: Numbers, steps: Steps) -> None:
        self._make_room()
        _step_each(self._turns, self._episodes, self._trails, places, actions, *steps)

    def _field(self, name: str) -> Numbers:
        numbers: Numbers = self._episodes.view(EPISODE)[name][:, 0]
        return numbers

    def _make_room(self) -> None:
        """A step makes a trail longer by one at most."""
        if not self._steps_with_room:
            longest = int(self._field("trail_length").max())
            if 2 * longest > self._trails.shape[1]:
                self._trails = np.hstack([self._trails, self._trails])
            self._steps_with_room = self._trails.shape[1] - longest
        self._steps_with_room -= 1


_DEAL, _RANDOM_STATE = len(Terms._fields), len(Terms._fields) + 1


@kernel
def _step_each(
    turns: Turns,
    episodes: Numbers,
    trails: Numbers,
    places: Numbers,
    actions: Numbers,
    observations: Bits,
    masks: Bits,
    rewards: NDArray[np.float64],
    endings: Numbers,
) -> None:
    for at in range(len(places)):
        place = places[at]
        rewards[at], endings[at] = _step(
            turns[place], episodes[place], trails[place], actions[at], observations[at], masks[at]
        )


@kernel
def _step_first(
    turns: Turns, episodes: Numbers, trails: Numbers, action: int, observation: Bits, mask: Bits
) -> tuple[float, int]:
    return _step(turns[0], episodes[0], trails[0], action, observation, mask)


@kernel
def _step(
    turn: Turn, numbers: Numbers, trail: Numbers, action: int, observation: Bits, mask: Bits
) -> tuple[float, int]:
    episode, reward, ending = numbers.view(EPISODE)[0], 0, RUNNING
    if action == RESTART:
        episode["random_state"] = next_random_state(episode["random_state"])
        episode["deal"] = tuning_deal(episode["random_state"])
        start_deal(turn, episode["deal"])
    if action in (RESTART, BEGIN):
        episode["steps"] = episode["trail_length"] = 0
        _is_repeated(turn, episode, trail)
    elif action != WAIT:
        reward, ending = _take_action(turn, episode, trail, action)
    write_observation(turn, observation)
    write_mask(turn, mask)
    return float(reward), ending


@inline
def _take_action(turn: Turn, episode: Record, trail: Numbers, action: int) -> tuple[int, int]:
    record = record_in(turn)
    piled, hidden = record["real"]["piled"], record["hidden"]
    if not act(turn, action):
        return 0, ILLEGAL_ACTION
    episode["steps"] += 1
    gain, is_won = record["real"]["piled"] - piled, record["real"]["piled"] == CARDS
    reward = gain if episode["pays_for_cards"] else int(is_won)
    if not record["count"]:
        return reward, WIN if is_won else DEAD_END
    if gain or record["hidden"] != hidden:  # no earlier position can follow
        episode["trail_length"] = 0
    if _is_repeated(turn, episode, trail):
        return reward, REPETITION
    return reward, CUT_OFF if episode["steps"] >= episode["max_steps"] else RUNNING


@inline
def _is_repeated(turn: Turn, episode: Record, trail: Numbers) -> bool:
    """Add the position to the trail. One that differs only in its suits is the same."""
    if not episode["ends_on_repeat"]:
        return False
    real, total = record_in(turn)["real"], np.uint64(0)
    for index in range(COLUMNS):
        word = np.uint64(0)
        for place in range(real["face_down"][index], real["sizes"][index]):
            word = (word + np.uint64(kind_of(real["columns"][index, place]))) * GOLDEN
        total += two_hashes(int(np.int64(word)), index)[0]
    is_repeated = False
    for at in range(episode["trail_length"]):
        is_repeated |= trail[at] == np.int64(total)
    trail[episode["trail_length"]] = np.int64(total)
    episode["trail_length"] += 1
    return is_repeated
