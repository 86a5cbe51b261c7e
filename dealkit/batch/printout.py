"""The outcome of a batch as text."""

from dealkit.batch.batch import AnyBatch
from dealkit.batch.run import Outcome
from dealkit.batch.settings import format_setting
from dealkit.prose import wrapped


def printout(batch: AnyBatch, outcome: Outcome) -> str:
    paragraphs = batch.paragraphs(outcome.summary)
    paragraphs += map(wrapped, outcome.notes)
    if outcome.is_interrupted:
        paragraphs.append(
            f"Interrupted: {outcome.total.finished:,} deals were finished, and"
            f" {outcome.total.unfinished:,} more were begun and are unknown."
        )
    settings = {"deals": outcome.deal_numbers, **batch.written_settings}
    lines = (f"{name}: {format_setting(value)}" for name, value in settings.items())
    return "\n\n".join([*paragraphs, "\n".join(lines)])
