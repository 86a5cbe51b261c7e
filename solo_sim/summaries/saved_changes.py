"""A saved run in which a rule or a price varies. Its values are *terms*: all rules and prices."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dealkit.batch.saved_runs import SavedSettings
from dealkit.jit.arrays import Integers
from dealkit.variants import format_assignments
from solo_sim.compiled.outcomes import CELLS
from solo_sim.jobs.change_tally import change_tally, parts_of
from solo_sim.plain.game import VARIANTS
from solo_sim.plain.settlement import Tariff, parse_tariff
from solo_sim.summaries.changes import Change, change_of
from solo_sim.summaries.figures import figures_of

_OF_EACH_VALUE = ("rules", "tariff", "contents")


def shared(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in _OF_EACH_VALUE}


def terms_in_store(settings: Mapping[str, Any]) -> tuple[str, ...]:
    """There, the rule or price that varies is a list."""
    merged = {**settings["rules"], **settings["tariff"]}
    [key] = (key for key, value in merged.items() if isinstance(value, list))
    return tuple(format_assignments(merged | {key: value}) for value in merged[key])


def terms_in_file(settings: SavedSettings) -> str:
    texts = dict(settings)
    return f"{texts['rules']} {format_assignments(parse_tariff(texts['tariff']))}"


def varied_tally(terms: Sequence[str], cells: Sequence[Integers]) -> Integers:
    """From each value's cell in each deal."""
    first, *later = zip(cells, map(_tariff_in, terms), strict=True)
    counts = [np.bincount(own, minlength=CELLS).astype(object) for own in cells]
    return np.concatenate([*counts, *(change_tally(*each, *first) for each in later)])


def changes_in(tally: Integers, terms: Sequence[str]) -> list[Change]:
    runs, changes = parts_of(tally, len(terms))
    first, *later = (
        figures_of(own[:CELLS], _tariff_in(text)).seats
        for own, text in zip(runs, terms, strict=True)
    )
    return [change_of(paired, seats, first) for paired, seats in zip(changes, later, strict=True)]


def labels_of(terms: Sequence[str]) -> list[str]:
    """What sets each apart from the others."""
    common = set.intersection(*(set(text.split()) for text in terms))
    return [" ".join(word for word in text.split() if word not in common) for text in terms]


def _tariff_in(terms: str) -> Tariff:
    prices = (word for word in terms.split() if word.partition("=")[0] not in VARIANTS)
    return parse_tariff(" ".join(prices))
