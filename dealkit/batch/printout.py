"""The outcome of a batch as text: plain, for a terminal, or for a notebook."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from dealkit.batch.batch import AnyBatch
from dealkit.batch.glance import Glance, Grid, laid_out
from dealkit.batch.run import Outcome
from dealkit.batch.settings import Settings, format_setting
from dealkit.prose import counted, wrapped
from dealkit.spelling import spelled

_BRACKETS = re.compile(r"\(-?[\d.,]+\sto\s-?[\d.,]+\)")
_MARGIN = re.compile(r"± +[\d.,]*\d")
_INTERVAL = re.compile(f"({_BRACKETS.pattern}|{_MARGIN.pattern})")
_NO_BREAK = "\0"  # in place of a space, while a paragraph is wrapped


class Style(NamedTuple):
    """What becomes of each kind of text."""

    plain: Callable[[str], str] = str
    strong: Callable[[str], str] = str
    quiet: Callable[[str], str] = str
    shown: Callable[[str], str] = str  # in the characters that the console has


PLAIN = Style()
_HTML = Style(
    plain=escape,
    strong=lambda text: f"<b>{escape(text)}</b>",
    quiet=lambda text: f'<span style="opacity:.65">{escape(text)}</span>',
)


class Printout(NamedTuple):
    answer: Sequence[str]
    body: Sequence[Grid | str]
    footer: str

    def text(self, style: Style = PLAIN) -> str:
        answer = "\n".join(map(_wrapped_between_intervals, self.answer))
        paragraphs = [_with_quiet_intervals(answer, style.strong, style.quiet)]
        for part in self.body:
            text = laid_out(part, style.shown) if isinstance(part, Grid) else part
            paragraphs.append(_with_quiet_intervals(text, style.plain, style.quiet))
        return style.shown("\n\n".join([*paragraphs, style.quiet(self.footer)]))

    def html(self) -> str:
        return f'<pre style="line-height:1.25">{self.text(_HTML)}</pre>'


def printout_of(batch: AnyBatch, outcome: Outcome) -> Printout:
    total = outcome.total
    if total.finished:
        glance = batch.glance(outcome.summary)
    else:
        glance = Glance(["The run was stopped before it had a result."])
    notes = list(outcome.notes)
    if outcome.is_interrupted:
        notes.insert(
            0,
            f"Interrupted: {total.finished:,} deals were finished, and {total.unfinished:,} more"
            " were begun and are unknown.",
        )
    if batch.options.details:
        settings = {"deals": outcome.deal_numbers, **batch.written_settings}
        body = [*batch.details(outcome.summary), *map(wrapped, notes)]
        return Printout(glance.answer, body, "\n".join(_lines(settings)))

    footer = wrapped(
        f"{_deals_in_words(outcome)}{legend(glance)} {spelled('details', True)} has more."
    )
    unusual = unusual_settings(batch.written_settings, batch.default_settings)
    remarks = [wrapped(" ".join(notes))] if notes else []
    return Printout(glance.answer, [*glance.body, *remarks], "\n".join([footer, *unusual]))


def _deals_in_words(outcome: Outcome) -> str:
    deals = outcome.deals
    if len(deals) == 1 and isinstance(deals[0], int):
        return f"Deal {deals[0]}."
    if not isinstance(deals, range):
        return f"{counted(len(deals), 'picked deal')}."
    if outcome.is_interrupted:
        return f"{counted(outcome.total.begun, 'deal')}, from deal {deals[0]:,}."
    return f"Deals {deals[0]:,} to {deals[-1]:,}."


def legend(glance: Glance) -> str:
    text = Printout(glance.answer, glance.body, "").text()
    marks = {"Brackets": _BRACKETS.search(text), "±": _MARGIN.search(text)}
    used = [mark for mark, is_used in marks.items() if is_used]
    if not used:
        return " The range is a 95% interval." if "% to " in text else ""
    return f" {' and '.join(used)}: 95% intervals."


def unusual_settings(settings: Settings, defaults: Settings) -> list[str]:
    """A line for each that has a default, and differs from it."""
    unusual = {}
    for name, default in defaults.items():
        value = settings.get(name, default)
        if isinstance(value, Mapping) and isinstance(default, Mapping):
            value = {key: part for key, part in value.items() if part != default[key]} or default
        if value != default:
            unusual[name] = value
    return _lines(unusual)


def _lines(settings: Settings) -> list[str]:
    return [f"{name}: {format_setting(value)}" for name, value in settings.items()]


def _wrapped_between_intervals(sentence: str) -> str:
    joined = _BRACKETS.sub(lambda interval: interval[0].replace(" ", _NO_BREAK), sentence)
    return wrapped(joined).replace(_NO_BREAK, " ")


def _with_quiet_intervals(
    text: str, otherwise: Callable[[str], str], quiet: Callable[[str], str]
) -> str:
    parts = _INTERVAL.split(text)
    return "".join(quiet(part) if at % 2 else otherwise(part) for at, part in enumerate(parts))
