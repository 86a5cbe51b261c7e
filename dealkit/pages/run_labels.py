"""What a page calls each run, and how it describes the run's deals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from dealkit.batch.saved_runs import SavedSettings

_ALWAYS_COMPARED = ("rules", "tariff")  # other settings are compared only among namesakes


def labels(runs: Sequence[SavedSettings]) -> Iterator[str]:
    """Each run's solver or players, with whatever else sets it apart from the others."""
    namesakes = defaultdict[str, list[SavedSettings]](list)
    for run in runs:
        namesakes[_name_of(run)].append(run)

    @cache
    def shared_among(name: str | None, setting: str) -> set[str]:
        return _shared_words(runs if name is None else namesakes[name], setting)

    for run in runs:
        name = _name_of(run)
        differences = []
        for setting, text in run[1:]:
            shared = shared_among(None if setting in _ALWAYS_COMPARED else name, setting)
            for word in text.split():
                if word not in shared:
                    differences.append(word if "=" in word else f"{setting} {word}")
        yield ", ".join([name, *differences])


def _name_of(run: SavedSettings) -> str:
    """The first setting names the solver or the players."""
    _, name = run[0]
    return name


def _shared_words(runs: Sequence[SavedSettings], setting: str) -> set[str]:
    texts = [dict(run).get(setting, "") for run in runs]
    return set.intersection(*(set(text.split()) for text in texts))


def describe_span(count: int, lowest: int, highest: int) -> str:
    if count == highest - lowest + 1:
        return f"{count:,}, from {lowest:,} to {highest:,}"
    return (
        f"{count:,} of those from {lowest:,} to {highest:,}. The intervals speak of all deals only"
        " if the others were not left out for their result."
    )
