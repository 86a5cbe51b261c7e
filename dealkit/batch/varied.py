"""One batch from those that each value of a variation would be alone.

A game brings a job that plays every deal under each value, and a *change*: the summary of a later
value less the first. Its rows come deal by deal, and within a deal in the order of the values.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from dealkit.batch.batch import AnyBatch, are_picked
from dealkit.batch.glance import Glance, Grid, laid_out
from dealkit.batch.job import AnyJob, added
from dealkit.batch.settings import Settings, format_setting
from dealkit.batch.summary import Figures, FigureTable, Headline, Summary, Total
from dealkit.batch.variation import Variation
from dealkit.prose import listed


class Tallies(list[Any]):
    """They add up place by place."""

    def __add__(self, others: list[Any]) -> "Tallies":
        return Tallies(map(added, self, others))


class VariedTally(NamedTuple):
    runs: Tallies  # each value's, as it would be alone
    changes: Tallies  # each later value's, paired with the first


class Varied(NamedTuple):
    variation: Variation
    batches: Sequence[AnyBatch]  # this and the next are by value
    runs: Sequence[Any]  # the summaries
    changes: Sequence[Any]  # by later value
    deals: int

    def table(self) -> FigureTable:
        own_settings = _own_settings(self.batches)
        tables: list[list[FigureTable]] = [[run.table()] for run in self.runs]
        for of_value, change in zip(tables[1:], self.changes, strict=True):
            of_value.append(change.table())
        groups: list[tuple[Sequence[object], Figures]] = []
        for cells, of_value in zip(zip(*own_settings.values(), strict=True), tables, strict=True):
            for table in of_value:
                groups += [((*cells, *group), figures) for group, figures in table.groups]
        return FigureTable([*own_settings, *tables[0][0].grouped_by], groups)

    def as_json(self) -> dict[str, object]:
        first, *later = self.variation.values
        runs = [
            {**run.as_json(), "notes": batch.notes(run), "settings": batch.job.settings}
            for batch, run in zip(self.batches, self.runs, strict=True)
        ]
        differences = [
            {"a": value, "b": first, **change.as_json()}
            for value, change in zip(later, self.changes, strict=True)
        ]
        return {"deals": self.deals, "runs": runs, "differences": differences}

    def headline(self) -> Headline:
        """The answer is the differences."""
        each: list[Headline] = [change.headline() for change in self.changes]
        return Headline(
            shares=[share for headline in each for share in headline.shares],
            means=[mean for headline in each for mean in headline.means],
            unknown_share=max(headline.unknown_share for headline in each),
            padding=max(headline.padding for headline in each),
        )


def varied_batch(
    variation: Variation,
    batches: Sequence[AnyBatch],
    job: AnyJob,
    *,
    change: Callable[[Total[Any], Any, Any], Summary],  # of its total, and the two runs' summaries
    glance: Callable[[Varied], Glance],
    parts: Callable[[Any], VariedTally] = lambda tally: tally,
) -> AnyBatch:
    def summarise(total: Total[Any]) -> Varied:
        tally = parts(total.tally)
        runs = []
        for place, batch in enumerate(batches):
            rows = total.listed_rows[place :: len(batches)] if total.listed_rows else None
            runs.append(batch.summarise(total._replace(tally=tally.runs[place], listed_rows=rows)))
        changes = [
            change(total._replace(tally=paired), later, runs[0])
            for paired, later in zip(tally.changes, runs[1:], strict=True)
        ]
        return Varied(variation, batches, runs, changes, total.begun)

    first = batches[0]
    has_rates = len(first.deals) > 1 and not are_picked(first.deals)
    return replace(
        first,
        job=job,
        written_settings=merged_settings(
            [batch.written_settings for batch in batches], _as_one_text
        ),
        own_settings=_own_settings(batches),
        summarise=summarise,
        glance=glance if has_rates else _one_by_one,
        details=partial(_details, glance=glance if has_rates else None),
        notes=_notes,
    )


def merged_settings(
    each: Sequence[Settings], joined: Callable[[list[Any]], object] = list
) -> dict[str, object]:
    """Whatever differs between the values is `joined`, with None where one of them lacks it."""
    merged: dict[str, object] = {}
    for name, values in _by_name(each).items():
        if _are_alike(values):
            merged[name] = values[0]
        elif isinstance(values[0], Mapping):
            merged[name] = merged_settings(values, joined)
        else:
            merged[name] = joined(values)
    return merged


def _as_one_text(values: list[Any]) -> str:
    return " / ".join(str(_cell(value)) or "none" for value in values)


def _own_settings(batches: Sequence[AnyBatch]) -> dict[str, list[int | str]]:
    by_name = _by_name([batch.written_settings for batch in batches])
    return {
        name: list(map(_cell, values)) for name, values in by_name.items() if not _are_alike(values)
    }


def _by_name(each: Sequence[Settings]) -> dict[str, list[Any]]:
    names = max(each, key=len)
    return {name: [settings.get(name) for settings in each] for name in names}


def _are_alike(values: Sequence[object]) -> bool:
    return values.count(values[0]) == len(values)


def _cell(setting: object) -> int | str:
    if setting is None:
        return ""
    return setting if isinstance(setting, int) else format_setting(setting)


def _one_by_one(varied: Varied) -> Glance:
    """Where the deals give no rate, each value's own answer is all that there is to say."""
    answers: list[str] = []
    body: list[Grid | str] = []
    for label, batch, run in zip(varied.variation.labels, varied.batches, varied.runs, strict=True):
        glance = batch.glance(run)
        answers.append(f"{label}: {' '.join(glance.answer)}")
        if glance.body:
            body += [f"{label}:", *glance.body]
    return Glance(answers, body)


def _details(varied: Varied, glance: Callable[[Varied], Glance] | None) -> list[str]:
    paragraphs = []
    if glance and varied.deals:
        for part in glance(varied).body:
            paragraphs.append(laid_out(part, str) if isinstance(part, Grid) else part)
        paragraphs.append("Each difference is from the first value, and is paired by deal.")
    for label, batch, run in zip(varied.variation.labels, varied.batches, varied.runs, strict=True):
        paragraphs += [f"{label}:", *batch.details(run)]
    return paragraphs


def _notes(varied: Varied) -> list[str]:
    labels = varied.variation.labels
    holds_for = defaultdict[str, list[str]](list)
    for label, batch, run in zip(labels, varied.batches, varied.runs, strict=True):
        for note in batch.notes(run):
            holds_for[note].append(label)
    return [
        note if some == labels else f"{listed(some)}: {note}" for note, some in holds_for.items()
    ]
