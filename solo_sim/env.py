"""Solo for reinforcement learning: four seats for PettingZoo, or one for Gymnasium.

It needs the extra `rl`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import assignments, whole
from dealkit.bots.policies import Policy, PolicyBot
from dealkit.bots.sources import Bot
from dealkit.episodes import (
    BEGIN,
    MOST_ENVIRONMENTS,
    RENDER_MODES,
    RUNNING,
    checked_action,
    checked_render_mode,
    info_of,
    needing_the_extra,
    rendered,
)
from dealkit.errors import InputError
from dealkit.many import Bits
from solo_sim.compiled.dealing import game_that_fits
from solo_sim.compiled.observation import ACTIONS, SIZE, SLICES, write_observation
from solo_sim.game import Game, Prices, checked_view, tariff_from
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules, View
from solo_sim.players.defaults import DEFAULT_EFFORT
from solo_sim.players.names import Names, checked_names, parse_players
from solo_sim.players.seating import GameConditions
from solo_sim.vector.episodes import SoloEpisodes, Tables
from solo_sim.vector.steps import ILLEGAL, IS_OVER

with needing_the_extra():
    from gymnasium import Env, Space, register, spaces
    from pettingzoo import AECEnv

    from dealkit.vector_env import VectorEnvironment

__all__ = [
    "ACTIONS",
    "AGENTS",
    "SLICES",
    "SoloEnv",
    "SoloVectorEnv",
    "TableEnv",
    "as_bot",
    "encode",
    "env",
]

AGENTS = tuple(f"seat_{seat}" for seat in SEATS)
Info = dict[str, Any]

_PLACES = {agent: place for place, agent in enumerate(AGENTS)}


class _WithOneTable:
    """What both single environments show of their game."""

    _tables: Tables
    _has_begun = False
    render_mode: str | None

    @property
    def game(self) -> Game:
        """The game so far, with every card. Its `view()` is what the observation shows."""
        if not self._has_begun:
            raise InputError("call reset first")
        return self._tables.games[0]

    @property
    def deal(self) -> int:
        """It gives away every card, and so is in no observation or info."""
        return int(self._tables.deals[0])

    def render(self) -> Any:
        return rendered(self.game, self.render_mode)


class TableEnv(_WithOneTable, AECEnv):  # type: ignore[misc]
    """An action is a place in `ACTIONS`, and an illegal one raises InputError.

    The reward is a seat's pay in cents, at the end of the game.
    """

    metadata = {"name": "solo_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Sequence[str] = (),
        *,
        tariff: Prices = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        sizes = {"observation": SIZE, "action_mask": len(ACTIONS)}
        self.observation_spaces = {
            agent: spaces.Dict({key: spaces.Box(0, 1, (n,), np.int8) for key, n in sizes.items()})
            for agent in AGENTS
        }
        self.action_spaces: dict[str, Any] = {a: spaces.Discrete(len(ACTIONS)) for a in AGENTS}
        conditions = _conditions(rules, tariff)
        self._tables = Tables(1, conditions)
        self._rng = np.random.default_rng()
        self._payments = conditions.payments
        self._is_over = True

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the option `game` or `deal`, or the deal numbered `seed`, or a tuning deal."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        given = self._tables.lay_out(0, seed, options, self._rng)
        self._has_begun = True
        self.agents = list(AGENTS)
        self._is_over = False
        self.agent_selection = AGENTS[given.seat - 1] if given else AGENTS[0]
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        bits, mask = self._tables.observe_first(_PLACES[agent])
        return {"observation": bits, "action_mask": mask}

    def step(self, action: Any) -> None:
        if self._is_over:
            if not self.agents:
                raise InputError("call reset before step")
            self._was_dead_step(action)
            return
        after = self._tables.act_first(checked_action(action, len(ACTIONS)))
        if after == ILLEGAL:
            self.game.play(ACTIONS[action])  # which raises, with the reason
        elif after < IS_OVER:
            self.agent_selection = AGENTS[after]
        else:
            pay = self._payments[after - IS_OVER].tolist()
            self.rewards = dict(zip(AGENTS, pay, strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(AGENTS, True)
            self.agent_selection = AGENTS[0]
            self._is_over = True
        if self.render_mode == "human":
            self.render()

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this of whatever renders."""


env = TableEnv  # the name by which PettingZoo's users make one


class SoloEnv(_WithOneTable, Env[Bits, Any]):
    """One seat, drawn at each reset, against three built-in players.

    The reward is the seat's pay in cents, at the end. An illegal action ends the game with the
    worst pay there is. `opponents` is one name, or three in their order after the learner.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Sequence[str] = (),
        *,
        opponents: Names = "master",
        tariff: Prices = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._tables = self._episodes = _new_episodes(1, rules, opponents, tariff)
        self.observation_space, self.action_space = _spaces()
        self._mask = np.zeros(len(ACTIONS), np.int8)
        self._is_over = True

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Bits, Info]:
        """As for PettingZoo. In a given game, the learner has the seat that is to move."""
        super().reset(seed=seed)
        self._episodes.start(0, seed, options, self.np_random)
        self._has_begun = True
        bits, _, _, _, info = self._go_on(BEGIN)
        return bits, info

    def step(self, action: Any) -> tuple[Bits, float, bool, bool, Info]:
        if self._is_over:
            raise InputError("no game is in progress: call reset before step")
        return self._go_on(checked_action(action, len(ACTIONS)))

    def _go_on(self, action: int) -> tuple[Bits, float, bool, bool, Info]:
        bits, self._mask, pay, ending = self._episodes.step_one(action)
        self._is_over = ending != RUNNING
        if self.render_mode == "human":
            self.render()
        return bits, pay, self._is_over, False, info_of(self._mask.copy(), ending)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask again, under the name by which learning libraries ask for it."""
        return self._mask.astype(np.bool_)

    @property
    def seat(self) -> int:
        return int(self._episodes.seats[0])


class SoloVectorEnv(VectorEnvironment):
    """Many of `SoloEnv`, with its arguments. `gymnasium.make_vec` makes it."""

    def __init__(
        self,
        num_envs: int,
        rules: str | Sequence[str] = (),
        *,
        opponents: Names = "master",
        tariff: Prices = None,
        autoreset_mode: Any = "NextStep",
        render_mode: str | None = None,
    ) -> None:
        episodes = _new_episodes(whole(num_envs, MOST_ENVIRONMENTS), rules, opponents, tariff)
        super().__init__(episodes, _spaces(), autoreset_mode, render_mode)


def encode(view: View) -> Bits:
    """The observation that the environments give for this view."""
    bits = np.zeros(SIZE, np.int8)
    write_observation(game_that_fits(checked_view(view), 0), view.seat - 1, bits)
    return bits


def as_bot(
    policy: Policy, name: str | None = None, version: str | None = None, *, batched: bool = False
) -> Bot:
    """A player for any batch, from `policy(observation, mask)`.

    A `batched` policy takes a row for each of many games, and returns as many actions.
    """
    return _Bot(policy, name, version, batched)


class _Bot(PolicyBot):
    def choose(self, view: View, legal: list[str]) -> str:
        mask = np.array([action in legal for action in ACTIONS], np.int8)
        return ACTIONS[self.action(encode(view), mask)]


def _conditions(rules: str | Sequence[str], tariff: Prices) -> GameConditions:
    return GameConditions(Rules.parse(assignments(rules)), tariff_from(tariff), DEFAULT_EFFORT)


def _new_episodes(
    count: int, rules: str | Sequence[str], opponents: Names, tariff: Prices
) -> SoloEpisodes:
    conditions = _conditions(rules, tariff)
    names = checked_names(opponents)
    others = parse_players(
        names, conditions.rules, conditions.tariff, seats=len(SEATS) - 1, option="opponents"
    )
    if any(player.script for player in others):
        raise InputError("the opponents are built-in players: a bot needs the PettingZoo env()")
    return SoloEpisodes(count, conditions, others)


def _spaces() -> tuple[Space[Any], Space[Any]]:
    return spaces.Box(0, 1, (SIZE,), np.int8), spaces.Discrete(len(ACTIONS))


register(
    "Solo-v0", entry_point="solo_sim.env:SoloEnv", vector_entry_point="solo_sim.env:SoloVectorEnv"
)
