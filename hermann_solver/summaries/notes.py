"""What a reader of the figures should know."""

from collections.abc import Sequence

from dealkit.batch.notes import on_picked_deals
from dealkit.prose import listed
from dealkit.spelling import spelled
from hermann_solver.summaries.compare import Comparison
from hermann_solver.summaries.simulate import Playing
from hermann_solver.summaries.solve import Solving


def on_solving(summary: Solving) -> list[str]:
    notes = on_picked_deals(summary.is_picked, summary.deals)
    if summary.out_of_budget:
        has_all = len(summary.first_out_of_budget) == summary.out_of_budget
        notes.append(_how_to_retry(summary.first_out_of_budget if has_all else []))
    return notes


def on_playing(summary: Playing) -> list[str]:
    return on_picked_deals(summary.is_picked, summary.deals)


def on_comparing(summary: Comparison) -> list[str]:
    notes = on_picked_deals(summary.is_picked, summary.deals)
    if summary.out_of_budget:
        notes.append(_how_to_retry([]))
    return notes


def _how_to_retry(deals: Sequence[object]) -> str:
    larger = f"a larger {spelled('budget')}"
    if deals:
        return (
            f"To retry what is unknown, solve just {listed(list(map(str, deals)))} with {larger}."
        )
    return (
        f"To retry just the unknown deals, keep the run in a {spelled('store')},"
        f" and run it again with {larger}."
    )
