"""Solo as a PettingZoo environment, in which the seats act in turn. It needs the extra `rl`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import assignments
from dealkit.episodes import (
    RENDER_MODES,
    checked_action,
    checked_render_mode,
    deal_for_reset,
    needing_the_extra,
    rendered,
)
from dealkit.errors import InputError
from solo_sim.compiled.game import GAME, new_game
from solo_sim.compiled.notation import written_moves
from solo_sim.compiled.observation import (
    ACTIONS,
    ILLEGAL,
    SIZE,
    SLICES,
    act,
    as_bytes,
    observe,
    start_deal,
)
from solo_sim.game import Game, Prices, tariff_from
from solo_sim.plain.cards import SEATS, deal_hands
from solo_sim.plain.game import Rules, replay
from solo_sim.players.seating import House

with needing_the_extra():
    from gymnasium import spaces
    from pettingzoo import AECEnv

__all__ = ["ACTIONS", "AGENTS", "SLICES", "SoloEnv", "env"]

AGENTS = tuple(f"seat_{seat}" for seat in SEATS)
_PLACES = {agent: place for place, agent in enumerate(AGENTS)}


class SoloEnv(AECEnv):  # type: ignore[misc]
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
        self.deal = 0  # it gives away every card, and so is in no observation or info
        self._house = House(Rules.parse(assignments(rules)), tariff_from(tariff))
        self._state, self._terms = as_bytes(new_game()), as_bytes(self._house.terms)
        self._payments, self._rng = self._house.payments, np.random.default_rng()
        self._is_over = True

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start `options["deal"]`, or the deal numbered `seed`, or else a random tuning deal."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.deal = deal_for_reset(seed, options, self._rng)
        start_deal(self._state, self._terms, self.deal)
        self.agents, self.agent_selection, self._is_over = list(AGENTS), AGENTS[0], False
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        bits, mask = np.zeros(SIZE, np.int8), np.zeros(len(ACTIONS), np.int8)
        observe(self._state, _PLACES[agent], bits, mask)
        return {"observation": bits, "action_mask": mask}

    def step(self, action: Any) -> None:
        if self._is_over:
            if not self.agents:
                raise InputError("call reset before step")
            self._was_dead_step(action)
            return
        after = act(self._state, checked_action(action, len(ACTIONS)))
        if after == ILLEGAL:
            self.game.play(ACTIONS[action])  # which raises, with the reason
        elif after < len(AGENTS):
            self.agent_selection = AGENTS[after]
        else:
            pay = self._payments[after - len(AGENTS)].tolist()
            self.rewards = dict(zip(AGENTS, pay, strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(AGENTS, True)
            self.agent_selection, self._is_over = AGENTS[0], True
        if self.render_mode == "human":
            self.render()

    @property
    def game(self) -> Game:
        """The game so far, with every card. Its `view()` is what the observation shows."""
        if not self.deal:
            raise InputError("call reset first")
        moves = written_moves(self._state.view(GAME)[0]["public"])
        return Game(replay(deal_hands(self.deal), self._house.rules, moves), self._house.tariff)

    def render(self) -> str | None:
        return rendered(self.game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this of whatever renders."""


env = SoloEnv  # the name by which PettingZoo's users make one
