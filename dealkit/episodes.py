"""What the two games' environments for reinforcement learning share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from operator import index
from typing import Any

from dealkit.arguments import Rng, whole
from dealkit.deals import FIRST_TUNING_DEAL, LAST_DEAL
from dealkit.errors import InputError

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


def deal_for_reset(seed: int | None, options: Mapping[str, Any] | None, rng: Rng) -> int:
    """The deal that is named, or else the seed if that is a deal's number, or a tuning deal."""
    # PettingZoo's own test of an environment passes {"options": 1}.
    for name in (options or {}).keys() - {"deal"} if options != {"options": 1} else ():
        raise InputError(f"unknown option {name!r} of reset: it takes deal")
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
