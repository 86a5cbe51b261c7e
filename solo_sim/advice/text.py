"""Advice in one sentence, and as a printed table."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from textwrap import wrap

from dealkit.prose import counted, listed
from dealkit.stats.formatting import format_estimate, format_interval, format_table
from dealkit.stats.intervals import Estimate
from solo_sim.advice.weighing import Advice, Option
from solo_sim.plain.moves import Move
from solo_sim.plain.words import move_as_noun, move_as_order

WIDTH = 80
UNEXPLAINED = (
    "Those players would seldom or never have bid like this, so it takes the hands that"
    " come closest."
)


def advice_in_a_sentence(advice: Advice) -> str:
    """The move, what it gains over the next best, and how sure that is."""
    best, *others = advice.options
    order = _order(best)
    if not others:
        return f"{order}: you have no other move, and can expect {in_cents(best.pay)}."
    equals = [option for option in others if option.is_tied_at_both_tables]
    rivals = [option for option in others if option not in equals]
    if not rivals:
        deals = counted(best.pay.n, "deal")
        return f"{order}, or any other move: they all paid the same in each of {deals}."
    if equals:
        alternatives = " or ".join(move_as_noun(option.move) for option in equals)
        order += f" (or, for the same pay, {alternatives})"
    rival = next((option for option in rivals if not option.is_clearly_worse), rivals[0])
    if rival.is_tied:
        return f"{order}: {_how_the_tie_is_broken(rival)}."
    if rival.rivals_the_best:
        sureness = "which is too close to call"
    elif rival.depends_on_the_table:
        sureness = "but that depends on the table: it does not hold against other sound players"
    elif rival.is_clearly_worse:
        sureness = "which is a clear lead"
    else:
        sureness = "which hardly matters"
    gain = f"it gains {in_cents(rival.behind)} over {move_as_noun(rival.move)}"
    return f"{order}: {gain}, {sureness}."


def _how_the_tie_is_broken(rival: Option) -> str:
    gain = in_cents(rival.behind_at_another_table)
    reason = (
        f"it pays the same as {move_as_noun(rival.move)} at this table, but gains {gain} against"
        " other sound players"
    )
    return reason if rival.loses_the_tie else f"{reason}, which is too close to call"


def in_cents(figure: Estimate) -> str:
    return f"{figure.value:,.2f} cents ({format_interval(figure)})"


def _order(best: Option) -> str:
    order = move_as_order(best.move)
    if best.then.startswith("call:"):
        order += f" and {move_as_order(best.then.split()[0])}"
    # A bid that loses money can only be best because passing lets a dearer game be played.
    if best.move.startswith(("question", "solo")) and (best.pay.value or 0) < 0:
        order += ", not for the hand's sake but to shut out a better game"
    return order[0].upper() + order[1:]


def format_advice(
    advice: Advice, assumed: Sequence[str], known: Sequence[str], write: Callable[[Move], str] = str
) -> str:
    """The table of every move, each in the form that `write` gives it, and then the reasons."""
    shares = [option.won.scaled(100) for option in advice.options]
    margin = max(ceil(((share.high or 0) - (share.low or 0)) / 2) for share in shares)
    wins = [
        f"{share.value:.0f}% after {write(option.move)}"
        for share, option in zip(shares, advice.options, strict=True)
    ]
    footer = [
        f"From {advice.options[0].pay.n:,} deals that fit what you know, with 95% intervals.",
        f"It assumes that seats 1 to 4 go on as {', '.join(assumed)}.",
    ]
    if any(option.then for option in advice.options):
        footer.append('But your own next move, after "then", is the best one found.')
    if not advice.is_explained:
        footer.append(UNEXPLAINED)
    table = format_table(["Move", "Cents", "Behind the best", ""], _rows(advice, write))
    reasons = " ".join([f"Your side wins {listed(wins)} (each ± {margin}).", *known])
    return "\n".join([table, "", *wrap(reasons, WIDTH), *footer])


def _rows(advice: Advice, write: Callable[[Move], str]) -> Iterator[Sequence[str]]:
    for place, option in enumerate(advice.options):
        remarks = []
        if option.then:
            ways = (" ".join(map(write, way.split())) for way in option.then.split(", or "))
            remarks.append(f"then {', or '.join(ways)}")
        if advice.is_too_close(option):
            remarks.append("too close to call")
        if option.depends_on_the_table:
            remarks.append("depends on the table")
        if option.loses_the_tie:
            remarks.append("worse against others")
        first, *others = remarks or [""]
        behind = format_estimate(option.behind) if place else ""
        yield write(option.move), format_estimate(option.pay), behind, first
        for remark in others:  # two would not fit 80 columns
            yield "", "", "", remark
