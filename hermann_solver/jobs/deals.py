"""Which deals a batch runs, and under which rules."""

from collections.abc import Sequence

from dealkit.batch.options import Options
from hermann_solver.plain.position import VARIANTS, Rules
from hermann_solver.plain.starts import Start, common_rules

DEFAULT_DEALS = 200


def deals_and_rules(
    options: Options, named: Sequence[Start], variants: Sequence[str]
) -> tuple[Sequence[Start], Rules]:
    """Those that are named, or else those that the options choose."""
    if not named:
        listed, variants = options.listed(variants, VARIANTS)
        return listed or options.consecutive(DEFAULT_DEALS), Rules.parse(variants)
    options.check_beside_named_deals()
    return named, common_rules(() if isinstance(named, range) else named, variants)
