"""What the two games' environments for reinforcement learning share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import index
from typing import Any, Self, TypeVar

from dealkit.arguments import Rng, whole
from dealkit.deals import FIRST_TUNING_DEAL, LAST_DEAL
from dealkit.errors import InputError

T = TypeVar("T")
Policy = Callable[[Any, Any], Any]  # from an observation and a mask to an action

RENDER_MODES = ["ansi", "human"]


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


class PolicyBot:
    """What the bots of `as_bot` share. All games use the one policy, which may be large."""

    def __init__(self, policy: Policy, name: str | None, version: str | None) -> None:
        if not callable(policy):
            raise InputError(
                f"{policy!r} is no policy: give a function of an observation and a mask"
            )
        own_name = getattr(policy, "__name__", "")
        self.name = name or (own_name if own_name.isidentifier() else "policy")
        self.policy = policy
        self.version = version

    def __deepcopy__(self, memo: object) -> Self:
        return self


def checked_action(action: Any, actions: int) -> int:
    try:
        number = index(action)
    except TypeError:
        number = -1
    if not 0 <= number < actions:
        raise InputError(f"{action!r} is no action: they are the numbers 0 to {actions - 1}")
    return number


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise RenderModeError(f"render_mode is {' or '.join(RENDER_MODES)}, not {mode!r}")
    return mode


def rendered(game: object, mode: str | None) -> str | None:
    if mode == "human":
        print(game)
    return str(game) if mode == "ansi" else None
