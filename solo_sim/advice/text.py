"""Advice as a printed table."""

from collections.abc import Sequence

from dealkit.stats.formatting import format_estimate, format_table
from solo_sim.advice.weighing import Advice, Option


def format_advice(advice: Advice, assumed: Sequence[str]) -> str:
    rows = (
        (
            option.move,
            format_estimate(option.pay),
            format_estimate(option.behind) if place else "",
            _remarks(advice, option),
        )
        for place, option in enumerate(advice.options)
    )
    lines = [
        format_table(["Move", "Cents", "Behind the best", ""], rows),
        f"\nFrom {advice.options[0].pay.n:,} deals that fit what you know, with 95% intervals.",
        f"It assumes that seats 1 to 4 go on as {', '.join(assumed)}.",
    ]
    if not advice.is_explained:
        lines.append(
            "Those players would seldom or never have bid like this, so it takes the hands that"
            " come closest."
        )
    return "\n".join(lines)


def _remarks(advice: Advice, option: Option) -> str:
    remarks = [f"then {option.then}"] if option.then else []
    return "; ".join(remarks + ["too close to call"] * advice.is_too_close(option))
