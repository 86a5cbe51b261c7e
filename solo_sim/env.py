"""Solo for reinforcement learning: four seats for PettingZoo, or one for Gymnasium.

It needs the extra `rl`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import as_text, assignments, several
from dealkit.bots.sources import Bot
from dealkit.episodes import (
    RENDER_MODES,
    Policy,
    PolicyBot,
    checked_action,
    checked_render_mode,
    deal_for_reset,
    game_for_reset,
    needing_the_extra,
    rendered,
)
from dealkit.errors import InputError
from dealkit.jit.arrays import Integers
from dealkit.system.threads import Stop
from solo_sim.compiled.dealing import game_that_fits
from solo_sim.compiled.game import GAME, new_game
from solo_sim.compiled.notation import compiled_game, written_moves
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
from solo_sim.game import Game, Prices, checked_view, tariff_from
from solo_sim.plain.cards import SEATS, deal_hands
from solo_sim.plain.game import Rules, View, replay
from solo_sim.players.defaults import DEFAULT_EFFORT
from solo_sim.players.learner_seat import NO_ACTION, act_and_play_on
from solo_sim.players.names import parse_players
from solo_sim.players.seating import GameConditions, Seating

with needing_the_extra():
    from gymnasium import Env, register, spaces
    from pettingzoo import AECEnv

__all__ = ["ACTIONS", "AGENTS", "SLICES", "SoloEnv", "TableEnv", "as_bot", "encode", "env"]

AGENTS = tuple(f"seat_{seat}" for seat in SEATS)
Bits = NDArray[np.int8]
Info = dict[str, Any]

_PLACES = {agent: place for place, agent in enumerate(AGENTS)}


class _Episode:
    """The game that an environment is at."""

    def __init__(self, rules: str | Sequence[str], tariff: Prices) -> None:
        self.conditions = GameConditions(
            Rules.parse(assignments(rules)), tariff_from(tariff), DEFAULT_EFFORT
        )
        self.state = as_bytes(new_game())
        self._terms = as_bytes(self.conditions.terms)
        self.deal = 0
        self.given: Game | None = None

    def start(self, seed: int | None, options: Info | None, rng: np.random.Generator) -> None:
        if given := game_for_reset(options, Game):
            fits = (
                given.state.rules == self.conditions.rules
                and given.tariff == self.conditions.tariff
            )
            if not fits or given.is_over:
                raise InputError(
                    "the game must have this environment's rules and tariff, and a move left"
                )
            self.deal = 0
            self.state = as_bytes(compiled_game(given.state))
        else:
            self.deal = deal_for_reset(seed, options, rng)
            start_deal(self.state, self._terms, self.deal)
        self.given = given

    @property
    def game(self) -> Game:
        if not (self.deal or self.given):
            raise InputError("call reset first")
        hands = self.given.state.dealt if self.given else deal_hands(self.deal)
        moves = written_moves(self.state.view(GAME)[0]["public"])
        return Game(replay(hands, self.conditions.rules, moves), self.conditions.tariff)


class _WithEpisode:
    """What both environments show of their episode."""

    _episode: _Episode
    render_mode: str | None

    @property
    def game(self) -> Game:
        """The game so far, with every card. Its `view()` is what the observation shows."""
        return self._episode.game

    @property
    def deal(self) -> int:
        """It gives away every card, and so is in no observation or info."""
        return self._episode.deal

    def render(self) -> Any:
        return rendered(self.game, self.render_mode)


class TableEnv(_WithEpisode, AECEnv):  # type: ignore[misc]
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
        self._episode = _Episode(rules, tariff)
        self._rng = np.random.default_rng()
        self._payments = self._episode.conditions.payments
        self._is_over = True

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the option `game` or `deal`, or the deal numbered `seed`, or a tuning deal."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episode.start(seed, options, self._rng)
        self.agents = list(AGENTS)
        self._is_over = False
        given = self._episode.given
        self.agent_selection = AGENTS[given.seat - 1] if given else AGENTS[0]
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        bits, mask = _observed(self._episode.state, _PLACES[agent])
        return {"observation": bits, "action_mask": mask}

    def step(self, action: Any) -> None:
        if self._is_over:
            if not self.agents:
                raise InputError("call reset before step")
            self._was_dead_step(action)
            return
        after = act(self._episode.state, checked_action(action, len(ACTIONS)))
        if after == ILLEGAL:
            self.game.play(ACTIONS[action])  # which raises, with the reason
        elif after < len(AGENTS):
            self.agent_selection = AGENTS[after]
        else:
            pay = self._payments[after - len(AGENTS)].tolist()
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


class SoloEnv(_WithEpisode, Env[Bits, Any]):
    """One seat, drawn at each reset, against three built-in players.

    The reward is the seat's pay in cents, at the end. An illegal action ends the game with the
    worst pay there is. `opponents` is one name, or three in their order after the learner.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Sequence[str] = (),
        *,
        opponents: str | Sequence[str] = "master",
        tariff: Prices = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._episode = _Episode(rules, tariff)
        self.observation_space = spaces.Box(0, 1, (SIZE,), np.int8)
        self.action_space = spaces.Discrete(len(ACTIONS))
        given: list[object] = several(opponents)
        names = [as_text(name, "master") for name in given]
        conditions = self._episode.conditions
        others = parse_players(
            names, conditions.rules, conditions.tariff, seats=len(SEATS) - 1, option="opponents"
        )
        if any(player.script for player in others):
            raise InputError("the opponents are built-in players: a bot needs the PettingZoo env()")
        in_order = [others[0], *others]  # the learner's own is never asked
        seatings = (
            Seating(in_order[-seat:] + in_order[:-seat], conditions) for seat in range(len(SEATS))
        )
        self._opponents = [(seating.policies, seating.rollouts(Stop())) for seating in seatings]
        self._payments = conditions.payments
        self._mask = np.zeros(len(ACTIONS), np.int8)
        self._place = 0
        self._random_state = 0
        self._is_over = True

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Bits, Info]:
        """As for PettingZoo. In a given game, the learner has the seat that is to move."""
        super().reset(seed=seed)
        self._episode.start(seed, options, self.np_random)
        self._random_state = int(self.np_random.random() * 2**53)
        self._is_over = False
        given = self._episode.given
        self._place = given.seat - 1 if given else self._random_state % len(SEATS)
        bits, _, _, _, info = self._go_on(NO_ACTION)
        return bits, info

    def step(self, action: Any) -> tuple[Bits, float, bool, bool, Info]:
        if self._is_over:
            raise InputError("no game is in progress: call reset before step")
        return self._go_on(checked_action(action, len(ACTIONS)))

    def _go_on(self, action: int) -> tuple[Bits, float, bool, bool, Info]:
        bits = np.zeros(SIZE, np.int8)
        self._mask = np.zeros(len(ACTIONS), np.int8)
        place = self._place
        policies, rollouts = self._opponents[place]
        after = act_and_play_on(
            self._episode.state,
            action,
            place,
            policies,
            rollouts,
            self._random_state,
            bits,
            self._mask,
        )
        self._is_over = after != place
        if after == ILLEGAL:
            pay = self._payments.min()
        elif self._is_over:
            pay = self._payments[after - len(SEATS), place]
        else:
            pay = 0
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._mask.copy(), "is_illegal": after == ILLEGAL}
        return bits, float(pay), self._is_over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask again, under the name by which learning libraries ask for it."""
        return self._mask.astype(np.bool_)

    @property
    def seat(self) -> int:
        return self._place + 1


def encode(view: View) -> Bits:
    """The observation that the environments give for this view."""
    game = game_that_fits(checked_view(view), 0)
    bits, _ = _observed(as_bytes(game), view.seat - 1)
    return bits


def as_bot(policy: Policy, name: str | None = None, version: str | None = None) -> Bot:
    """A player for any batch, from `policy(observation, mask)`."""
    return _Bot(policy, name, version)


class _Bot(PolicyBot):
    def choose(self, view: View, legal: list[str]) -> str:
        mask = np.array([action in legal for action in ACTIONS], np.int8)
        return ACTIONS[checked_action(self.policy(encode(view), mask), len(ACTIONS))]


def _observed(state: Integers, place: int) -> tuple[Bits, Bits]:
    bits = np.zeros(SIZE, np.int8)
    mask = np.zeros(len(ACTIONS), np.int8)
    observe(state, place, bits, mask)
    return bits, mask


register("Solo-v0", "solo_sim.env:SoloEnv")
