"""Which deals a batch runs, and under which rules."""

from collections.abc import Sequence
from os import PathLike

from dealkit.arguments import as_path, whole
from dealkit.batch.options import BatchOptions, NamedDeals
from dealkit.batch.variation import Variation
from dealkit.deals import LAST_DEAL, check_list_length, in_deal_order, parse_deal_range
from dealkit.errors import InputError
from dealkit.spelling import spelled
from hermann_solver.batches.options import DEFAULT_DEALS
from hermann_solver.game import Game
from hermann_solver.plain.position import VARIANTS, Rules
from hermann_solver.plain.starts import GivenPosition, Start, common_rules, label, parse_start


def deals_and_rules(options: BatchOptions, varied: str = "") -> tuple[Sequence[Start], Rules]:
    """Those that are named, or else those that the options choose."""
    if options.named_deals is None:
        listed, variants = options.listed(VARIANTS, varied=varied)
        return listed or options.consecutive(DEFAULT_DEALS), Rules.parse(variants)
    starts = _starts(options.named_deals, options.rules)
    return starts, common_rules(() if isinstance(starts, range) else starts, options.rules)


def deals_and_varied_rules(
    options: BatchOptions, variation: Variation
) -> tuple[Sequence[Start], list[Rules]]:
    variation.refuse_a_fixed_value(options.rules, VARIANTS)
    starts, rules = deals_and_rules(options, variation.key)
    if not isinstance(starts, range) and not all(isinstance(start, int) for start in starts):
        raise InputError(
            f"{spelled('vary')} needs numbered deals, since a position has rules of its own"
        )
    return starts, [rules._replace(**{variation.key: str(value)}) for value in variation.values]


def _starts(named: NamedDeals, variants: Sequence[str]) -> Sequence[Start]:
    """Each comes once. Numbers alone are put in order. Among games and files, none moves."""
    if isinstance(named, range):
        return in_deal_order(named)
    parts = [_starts_of(given, place, variants) for place, given in enumerate(named, 1)]
    if len(parts) == 1 and isinstance(parts[0], range):
        return in_deal_order(parts[0])
    check_list_length(sum(map(len, parts)))
    starts = {label(start): start for part in parts for start in part}.values()
    numbers = [start for start in starts if isinstance(start, int)]
    return in_deal_order(numbers) if len(numbers) == len(starts) else list(starts)


def _starts_of(given: object, place: int, variants: Sequence[str]) -> Sequence[Start]:
    if isinstance(given, Game):
        if variants and given.rules != Rules.parse(variants):
            raise InputError(f"game {place} has other rules than those given")
        return [GivenPosition(f"game {place}", given.position())]
    if isinstance(given, PathLike):
        given = str(as_path(given))
    if isinstance(given, str):
        as_path(given)  # refuses what no file can be named
        return parse_deal_range(given) or [parse_start(given, variants)]
    return [whole(given, LAST_DEAL)]
