"""Which of a run's settings make a difference to a player. A report asks, so no kernel is here."""

import re

# A player takes the seed if its moves depend on the random state.
SETTINGS_TAKEN: dict[str, set[str]] = {
    "random": {"seed"},
    "greedy": set(),
    "points": set(),
    "planner": set(),
    "expert": {"effort", "seed"},
}
_TAKEN_BY_A_BOT = {"seed"}


def ignored_by(saved_name: str) -> set[str]:
    """The `ignored_by_kind` of a player in a saved run, whose files may be gone."""
    return ignored_by_kind(kind_in(saved_name), effort_in(saved_name))


def ignored_by_kind(kind: str, own_effort: int | None) -> set[str]:
    """The settings that make no difference to such a player's games."""
    ignored = {"effort", "seed"} - SETTINGS_TAKEN.get(kind, _TAKEN_BY_A_BOT)
    if own_effort is not None:
        ignored.add("effort")
    return ignored


def kind_in(name: str) -> str:
    return re.split("[:@]", name)[0].strip().lower()


def effort_in(name: str) -> int | None:
    """In a name that was checked when it was given."""
    effort = re.search(r"@(\d{1,9})$", name)
    return int(effort[1]) if effort else None
