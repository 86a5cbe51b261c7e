"""Hermann as a Gymnasium environment. It needs the extra `rl`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import assignments, switch, whole
from dealkit.bots.policies import Policy, PolicyBot
from dealkit.bots.sources import Bot
from dealkit.episodes import (
    BEGIN,
    CUT_OFF,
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
from hermann_solver.compiled.observation import ACTIONS, PARTS, SLICES, action_of
from hermann_solver.compiled.turns import listed_moves, turn_at, written_move
from hermann_solver.game import Game, View, checked_view, turn_of
from hermann_solver.plain.position import Rules
from hermann_solver.players.limits import LONGEST_GAME
from hermann_solver.vector.episodes import HermannEpisodes, Terms
from hermann_solver.vector.games import Games, games_at

with needing_the_extra():
    import gymnasium

    from dealkit.vector_env import VectorEnvironment

__all__ = ["ACTIONS", "SLICES", "HermannEnv", "HermannVectorEnv", "as_bot", "encode"]

Info = dict[str, Any]


class HermannEnv(gymnasium.Env[Bits, Any]):
    """`info["action_mask"]` has the legal actions. Any other action resigns the game.

    `reward` is `piled`, for the cards that a move piles, or `won`, for 1 at a win. With
    `ends_on_repeat`, a game ends when a position comes again, as it does in `simulate`. After
    `max_steps` moves it is truncated.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Sequence[str] = (),
        *,
        reward: str = "piled",
        ends_on_repeat: bool = True,
        max_steps: int = LONGEST_GAME,
        render_mode: str | None = None,
    ) -> None:
        self._episodes = _new_episodes(1, rules, reward, ends_on_repeat, max_steps)
        self.rules = self._episodes.rules
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space, self.action_space = _spaces()
        self._has_begun = False
        self._has_ended = True

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Bits, Info]:
        """Start the option `game` or `deal`, or the deal numbered `seed`, or a tuning deal."""
        super().reset(seed=seed)
        self._episodes.start(0, seed, options, self.np_random)
        self._has_begun = True
        observation, _, _, _, info = self._go_on(BEGIN)
        return observation, info

    def step(self, action: Any) -> tuple[Bits, float, bool, bool, Info]:
        action = checked_action(action, ACTIONS)
        if self._has_ended:
            raise InputError("no game is in progress: call reset before step")
        return self._go_on(action)

    def _go_on(self, action: int) -> tuple[Bits, float, bool, bool, Info]:
        observation, mask, reward, ending = self._episodes.step_one(action)
        self._has_ended = ending != RUNNING
        if self.render_mode == "human":
            self.render()
        is_cut_off = ending == CUT_OFF
        is_over = self._has_ended and not is_cut_off
        return observation, reward, is_over, is_cut_off, info_of(mask, ending)

    def moves(self) -> dict[int, str]:
        """Each legal action, with its move as it is written."""
        return _moves_by_action(self.game)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask again, under the name by which learning libraries ask for it."""
        return self._games().masks().astype(np.bool_).reshape(ACTIONS)

    @property
    def deal(self) -> int:
        """It gives away every card, and so is in no observation or info."""
        return int(self._episodes.deals[0])

    @property
    def game(self) -> Game:
        """The game so far, with every card. Its `view()` is what the observation shows."""
        return self._games()[0]

    def _games(self) -> Games:
        if not self._has_begun:
            raise InputError("call reset first")
        return self._episodes.games

    def render(self) -> Any:
        self._games()
        return rendered(self._episodes.picture(0), self.render_mode)


class HermannVectorEnv(VectorEnvironment):
    """Many of `HermannEnv`, with its arguments. `gymnasium.make_vec` makes it."""

    def __init__(
        self,
        num_envs: int,
        rules: str | Sequence[str] = (),
        *,
        reward: str = "piled",
        ends_on_repeat: bool = True,
        max_steps: int = LONGEST_GAME,
        autoreset_mode: Any = "NextStep",
        render_mode: str | None = None,
    ) -> None:
        count = whole(num_envs, MOST_ENVIRONMENTS)
        episodes = _new_episodes(count, rules, reward, ends_on_repeat, max_steps)
        super().__init__(episodes, _spaces(), autoreset_mode, render_mode)


def encode(view: View) -> Bits:
    """The observation that the environment gives for this view."""
    observation: Bits = _games_for(view).observations()[0]
    return observation


def as_bot(
    policy: Policy, name: str | None = None, version: str | None = None, *, batched: bool = False
) -> Bot:
    """A player for any batch, from `policy(observation, mask)`. An illegal action resigns.

    A `batched` policy takes a row for each of many games, and returns as many actions.
    """
    return _Bot(policy, name, version, batched)


class _Bot(PolicyBot):
    def choose(self, view: View, legal: list[str]) -> str | None:
        games = _games_for(view)
        action = self.action(games.observations()[0], games.masks()[0])
        return _moves_by_action(games[0]).get(action)


def _games_for(view: View) -> Games:
    """An observation only counts the unseen cards, so they may lie in any order."""
    return games_at(turn_at(checked_view(view))[None])


def _moves_by_action(game: Game) -> dict[int, str]:
    return {action_of(move): written_move(move) for move in listed_moves(turn_of(game))}


def _new_episodes(
    count: int, rules: str | Sequence[str], reward: str, ends_on_repeat: bool, max_steps: int
) -> HermannEpisodes:
    if reward not in ("piled", "won"):
        raise InputError(f"reward is piled or won, not {reward!r}")
    terms = Terms(reward == "piled", switch(ends_on_repeat), whole(max_steps, 10**9))
    return HermannEpisodes(count, Rules.parse(assignments(rules)), terms)


def _spaces() -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    sizes, highest = zip(*PARTS.values(), strict=True)
    highest_of_each = np.repeat(highest, sizes).astype(np.int8)
    observations = gymnasium.spaces.Box(0, highest_of_each, dtype=np.int8)
    return observations, gymnasium.spaces.Discrete(ACTIONS)


gymnasium.register(
    "Hermann-v0",
    entry_point="hermann_solver.env:HermannEnv",
    vector_entry_point="hermann_solver.env:HermannVectorEnv",
)
