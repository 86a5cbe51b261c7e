"""A run's *settings*: all that its results depend on, besides the deals."""

from collections.abc import Mapping

from dealkit import __version__
from dealkit.jit.digests import digest_of_results
from dealkit.variants import format_assignments

Settings = Mapping[str, object]


def full_settings(choices: Settings, is_picked: bool, engine: str) -> Settings:
    """`engine` is the module that makes the results. A report looks from `rules` to `version`."""
    code = digest_of_results(engine)
    return {**choices, "picked": is_picked, "code": code, "version": __version__}


def format_setting(value: object) -> str:
    if isinstance(value, Mapping):
        return format_assignments(value)
    return ",".join(value) if isinstance(value, list) else str(value)
