"""What the two games' environments for reinforcement learning share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from operator import index
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import Rng, whole
from dealkit.deals import FIRST_TUNING_DEAL, LAST_DEAL
from dealkit.errors import InputError
from dealkit.many import Bits, Numbers, no_action

T = TypeVar("T")

RENDER_MODES = ["ansi", "human"]
MOST_ENVIRONMENTS = 10**6

# In place of an action: only observe, begin the game that was started, or begin a tuning deal.
WAIT, BEGIN, RESTART = -1, -2, -3

ENDINGS = ("", "win", "dead end", "repetition", "settlement", "illegal action", "max_steps")
RUNNING, WIN, DEAD_END, REPETITION, SETTLEMENT, ILLEGAL_ACTION, CUT_OFF = range(len(ENDINGS))


class Steps(NamedTuple):
    """A row for each game that has taken one."""

    observations: Bits
    masks: Bits
    rewards: NDArray[np.float64]
    endings: Numbers


class Episodes(ABC):
    """Games that change in place, as a learner plays them. Each has a *place*, from 0."""

    observation_size: ClassVar[int]
    actions: ClassVar[int]  # how many there are

    @property
    @abstractmethod
    def deals(self) -> Numbers:
        """0 for a game that was given."""

    @abstractmethod
    def start(
        self, place: int, seed: int | None, options: Mapping[str, Any] | None, rng: Rng
    ) -> None:
        """Lay out the game of a reset, whose first step is then BEGIN."""

    @abstractmethod
    def _step(self, places: Numbers, actions: Numbers, steps: Steps) -> None: ...

    @property
    @abstractmethod
    def games(self) -> Any:
        """A copy of them, as `Games`."""

    @abstractmethod
    def picture(self, place: int) -> str:
        """What an environment renders."""

    def step(self, places: Numbers, actions: Numbers) -> Steps:
        steps = Steps(
            observations=np.zeros((len(places), self.observation_size), np.int8),
            masks=np.zeros((len(places), self.actions), np.int8),
            rewards=np.empty(len(places)),
            endings=np.empty(len(places), np.int64),
        )
        self._step(places, actions, steps)
        return steps


def info_of(mask: Bits, ending: int) -> dict[str, Any]:
    """A single environment's."""
    return {
        "action_mask": mask,
        "is_illegal": ending == ILLEGAL_ACTION,
        "ended_by": ENDINGS[ending],
    }


class RenderModeError(InputError, TypeError):
    """Stable-Baselines3 asks for `rgb_array`, and does without only after a TypeError."""


@contextmanager
def needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"the environments need {error.name}: install hermann-solo with its extra, rl"
        raise ModuleNotFoundError(message, name=error.name) from None


def game_for_reset(options: Mapping[str, Any] | None, game_class: type[T]) -> T | None:
    """The game that the options give, if any. Raises InputError for an option of no use."""
    # PettingZoo's own test of an environment passes {"options": 1}.
    if not options or options == {"options": 1}:
        return None
    unknown = [name for name in options if name not in ("deal", "game")]
    if unknown:
        raise InputError(f"unknown option {unknown[0]!r} of reset: it takes deal or game")
    if "game" not in options:
        return None
    game = options["game"]
    if "deal" in options or not isinstance(game, game_class):
        raise InputError(
            "the option game takes a Game of this package's api, and no deal beside it"
        )
    return game


def deal_for_reset(seed: int | None, options: Mapping[str, Any] | None, rng: Rng) -> int:
    """The deal that is named, or else the seed if that is a deal's number, or a tuning deal."""
    if options and "deal" in options:
        return whole(options["deal"], LAST_DEAL)
    if seed and seed <= LAST_DEAL:
        return int(seed)
    return FIRST_TUNING_DEAL + int(rng.random() * (LAST_DEAL - FIRST_TUNING_DEAL))


def checked_action(action: Any, actions: int) -> int:
    try:
        number = index(action)
    except TypeError:
        number = -1
    if not 0 <= number < actions:
        raise InputError(no_action(action, actions))
    return number


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise RenderModeError(f"render_mode is {' or '.join(RENDER_MODES)}, not {mode!r}")
    return mode


def rendered(game: object, mode: str | None) -> str | None:
    if mode == "human":
        print(game)
    return str(game) if mode == "ansi" else None
