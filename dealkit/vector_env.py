"""Gymnasium's vector environment, for the episodes of either game. It needs the extra `rl`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dealkit.arguments import checked_seed
from dealkit.episodes import (
    BEGIN,
    CUT_OFF,
    ENDINGS,
    ILLEGAL_ACTION,
    RENDER_MODES,
    RESTART,
    RUNNING,
    WAIT,
    Episodes,
    Steps,
    checked_render_mode,
)
from dealkit.errors import InputError
from dealkit.many import Bits, checked_actions, refuse_strange_actions

Info = dict[str, Any]
Flags = NDArray[np.bool_]

_ENDINGS = np.array(ENDINGS, object)


class VectorEnvironment(VectorEnv[Any, Any, Any]):
    """Each of its games goes as in the single environment. A step is one call of a kernel."""

    def __init__(
        self,
        episodes: Episodes,
        spaces: tuple[Space[Any], Space[Any]],
        autoreset_mode: AutoresetMode | str,
        render_mode: str | None,
    ) -> None:
        self._mode = _checked_mode(autoreset_mode)
        self.metadata = {"autoreset_mode": self._mode, "render_modes": RENDER_MODES}
        self.render_mode = checked_render_mode(render_mode)
        self.num_envs = len(episodes.deals)
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes = episodes
        self._everyone = np.arange(self.num_envs)
        self._rngs: dict[int, np.random.Generator] = {}
        self._has_ended = np.ones(self.num_envs, np.bool_)
        self._masks = np.zeros((self.num_envs, episodes.actions), np.int8)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Bits, Info]:
        """A seed starts the deals numbered from it on. The options are the single environment's."""
        options = dict(options or {})
        is_reset = self._checked_reset_mask(options.pop("reset_mask", None))
        seeds = self._checked_seeds(seed)
        actions = np.where(is_reset, RESTART, WAIT)
        for place in np.flatnonzero(is_reset).tolist():
            own_seed = seeds[place]
            rng = self._rngs.get(place) if own_seed is None else None
            if rng is None or options:
                rng = rng or np.random.default_rng(own_seed)
                self._episodes.start(place, own_seed, options, rng)
                self._rngs[place] = rng
                actions[place] = BEGIN
        super().reset(seed=seeds[0])
        self._has_ended = self._has_ended & ~is_reset
        return self._shown(self._episodes.step(self._everyone, actions))

    def step(self, actions: Any) -> tuple[Bits, NDArray[np.float64], Flags, Flags, Info]:
        chosen = checked_actions(actions, self.num_envs)
        if not self._rngs:
            raise InputError("no game is in progress: call reset before step")
        if self._mode == AutoresetMode.DISABLED and self._has_ended.any():
            raise InputError(f"games[{self._has_ended.argmax()}] has ended: reset it before step")
        refuse_strange_actions(chosen, self._episodes.actions, self._has_ended)
        chosen[self._has_ended] = RESTART
        steps = self._episodes.step(self._everyone, chosen)
        self._has_ended = steps.endings != RUNNING
        is_cut_off = steps.endings == CUT_OFF
        is_over = self._has_ended & ~is_cut_off
        if self._mode == AutoresetMode.SAME_STEP and self._has_ended.any():
            observations, info = self._restart_at_once(steps)
        else:
            observations, info = self._shown(steps)
        return observations, steps.rewards, is_over, is_cut_off, info

    def action_masks(self) -> Flags:
        """The masks again, under the name by which learning libraries ask for them."""
        return self._masks.astype(np.bool_)

    @property
    def games(self) -> Any:
        """The `Games` so far. They give away every card, so keep them from a learner."""
        if not self._rngs:
            raise InputError("call reset first")
        return self._episodes.games

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        texts = tuple(map(self._episodes.picture, range(self.num_envs)))
        if self.render_mode == "ansi":
            return texts
        print(*texts, sep="\n\n")
        return None

    def _shown(self, steps: Steps) -> tuple[Bits, Info]:
        self._masks = steps.masks
        if self.render_mode == "human":
            self.render()
        return steps.observations, _info(steps, np.ones(self.num_envs, np.bool_))

    def _restart_at_once(self, last: Steps) -> tuple[Bits, Info]:
        has_ended = self._has_ended
        places = np.flatnonzero(has_ended)
        first = self._episodes.step(places, np.full(len(places), RESTART))
        final_observations = np.full(self.num_envs, None, object)
        for place in places.tolist():
            final_observations[place] = last.observations[place].copy()
        final_info = _info(last._replace(masks=last.masks.copy()), has_ended)
        last.observations[places] = first.observations
        last.masks[places] = first.masks
        last.endings[places] = RUNNING
        self._has_ended = np.zeros(self.num_envs, np.bool_)
        observations, info = self._shown(last)
        finals = {"final_obs": final_observations, "final_info": final_info}
        return observations, info | _with_flags(finals, has_ended)

    def _checked_reset_mask(self, mask: object) -> Flags:
        if mask is None:
            return np.ones(self.num_envs, np.bool_)
        flags = np.asarray(mask)
        if flags.dtype != np.bool_ or flags.shape != (self.num_envs,):
            raise InputError(f"reset_mask is an array of {self.num_envs} booleans")
        if not self._rngs and not flags.all():
            raise InputError("the first reset must start every game")
        return flags

    def _checked_seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence | np.ndarray):
            first = checked_seed(seed)
            return range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"give one seed, or {self.num_envs}, and not {len(seed)}")
        return [None if one is None else checked_seed(one) for one in seed]


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        modes = ", ".join(known.value for known in AutoresetMode)
        raise InputError(f"autoreset_mode is one of {modes}, and not {mode!r}") from None


def _info(steps: Steps, is_meant: Flags) -> Info:
    entries = {
        "action_mask": steps.masks,
        "is_illegal": steps.endings == ILLEGAL_ACTION,
        "ended_by": _ENDINGS[steps.endings],
    }
    return _with_flags(entries, is_meant)


def _with_flags(entries: Info, is_meant: Flags) -> Info:
    """Gymnasium says beside each entry for which games it holds."""
    return entries | {f"_{name}": is_meant.copy() for name in entries}
