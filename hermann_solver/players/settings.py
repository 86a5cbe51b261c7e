"""Which of a run's settings make a difference to a player. A report asks, so no kernel is here."""

import re

# Any other player, and so any bot, takes the seed and no effort.
TAKING_EFFORT = ["expert"]
IGNORING_SEED = ["greedy", "points", "planner"]  # they never use their random state


def ignored_by(saved_name: str) -> set[str]:
    """The `ignored_by_kind` of a player in a saved run, whose files may be gone."""
    return ignored_by_kind(kind_in(saved_name), effort_in(saved_name))


def ignored_by_kind(kind: str, own_effort: int | None) -> set[str]:
    """The settings that make no difference to such a player's games."""
    ignored = set()
    if kind not in TAKING_EFFORT or own_effort is not None:
        ignored.add("effort")
    if kind in IGNORING_SEED:
        ignored.add("seed")
    return ignored


def kind_in(name: str) -> str:
    return re.split("[:@]", name)[0].strip().lower()


def effort_in(name: str) -> int | None:
    """In a name that was checked when it was given."""
    effort = re.search(r"@(\d{1,9})$", name)
    return int(effort[1]) if effort else None
