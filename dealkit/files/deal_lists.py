"""The deal numbers in a file: a plain list, or the `deal` column of a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dealkit.cards import fold, words
from dealkit.deals import (
    LAST_DEAL,
    RANGE_MARK,
    check_list_length,
    in_deal_order,
    parse_deal_number,
    parse_deal_range,
)
from dealkit.errors import InputError, located
from dealkit.files.spreadsheets import WITH_COMMAS
from dealkit.files.tables import CsvTable, DealTable, open_table
from dealkit.spelling import spelled
from dealkit.variants import Choices, format_assignments, parse_variants

RuleValues = frozenset[tuple[str, str]]  # every rule, with its value


class DealList(NamedTuple):
    deals: Sequence[int]
    variants: Sequence[str]  # as `--rule` takes them


def read_deal_list(
    path: Path,
    variants: Sequence[str],
    choices: Choices,
    question: Mapping[str, str] | None = None,
    varied: str = "",
) -> DealList:
    """The deals, with the variants to run them under: those given, or those of a `rules` column.

    Raises InputError if the two disagree, or if the variants do not choose among several.
    `question` has the run's settings that change a deal's cards. Every row must agree with those.
    The rule that is `varied` tells no rows apart.
    """
    wanted = frozenset(parse_variants(variants, choices).items())
    fixed = {name: values for name, values in choices.items() if name != varied}
    table = open_table(path)
    with located(path):
        by_rules = _deals_by_rules(table, question or {})
        if set(by_rules) <= {""}:
            return DealList(in_deal_order(by_rules[""]), variants)
        found = defaultdict[RuleValues, set[int]](set)
        for cell, deals in by_rules.items():
            with located("rules"):
                named = parse_variants(words(cell), choices)
            found[_completed(named, fixed)] |= deals
        rules = _choose_rules(list(found), wanted, fixed)
        return DealList(in_deal_order(found[rules]), _written(rules).split())


def _choose_rules(found: list[RuleValues], wanted: RuleValues, choices: Choices) -> RuleValues:
    exact = _completed(dict(wanted), choices)
    if wanted and exact in found:
        return exact
    fitting = [rules for rules in found if wanted <= rules]
    if not fitting:
        raise InputError(
            f"its column rules has no row with {_written(wanted)}."
            " To run these deals under other rules, delete that column"
        )
    if len(fitting) > 1:
        raise InputError(
            f"its rows have {len(fitting)} different sets of rules, and a run has one."
            f" Choose the rows with {spelled('rules')},"
            f" as in {spelled('rules', _written(fitting[0]).split())}"
        )
    return fitting[0]


def _completed(named: dict[str, str], choices: Choices) -> RuleValues:
    return frozenset((name, named.get(name, values[0])) for name, values in choices.items())


def _written(rules: RuleValues) -> str:
    return format_assignments(dict(sorted(rules)))


def _deals_by_rules(table: DealTable, question: Mapping[str, str]) -> dict[str, set[int]]:
    if not table.names:
        if not isinstance(table, CsvTable):
            raise InputError("it has no column named deal")
        return {"": _listed_deals(table.text)}
    deals = defaultdict[str, set[int]](set)
    for batch in table.batches():
        for rules, cells in batch.groups(["rules", *question], partial(_rules_of, question)):
            deals[rules].update(cells.wholes("deal", range(1, LAST_DEAL + 1)).tolist())
            check_list_length(len(deals[rules]))
    return deals


def _rules_of(question: Mapping[str, str], row: Mapping[str, str]) -> str:
    for name in question:
        if name in row and fold(row[name]) != fold(question[name]):
            raise InputError(
                f"its column {name} says that these numbers stood for other cards."
                " Ask the same what-if question, or delete that column"
            )
    return row.get("rules", "")


def _listed_deals(text: str) -> set[int]:
    deals: set[int] = set()
    for part in _parts(text):
        check_list_length(len(deals) + len(part))
        deals.update(part)
    return deals


def _parts(text: str) -> Iterator[Sequence[int]]:
    for number, line in enumerate(text.splitlines(), 1):
        with located(f"line {number}"):
            without_comment = line.partition("#")[0]
            with_plain_ranges = re.sub(RANGE_MARK, "-", without_comment)
            for item in re.split(r"[\s;]+", with_plain_ranges):
                yield from _parts_of_item(item.strip(",").strip('"'))


def _parts_of_item(text: str) -> list[Sequence[int]]:
    """The deals of a text without spaces, in which commas separate either deals or thousands."""
    if re.fullmatch(f"(({WITH_COMMAS}|[0-9]+)-)?{WITH_COMMAS}", text):
        if ",0" not in text:
            raise InputError(
                f"{text} is ambiguous: write one deal without commas, or several with spaces"
            )
        parts = [text]
    else:
        parts = words(text)
        if bad := next((part for part in parts if not part[0].isdigit()), None):
            raise InputError(f"{bad!r} is not a deal number, and the file has no column named deal")
        if len(parts) > 1 and any(part.startswith("0") for part in parts):
            raise InputError(f"{text} is ambiguous: put a space between deals")
        if any(re.search(r"e\+", part, re.I) for part in parts):
            raise InputError(f"{text} has lost digits in a spreadsheet: format it as a number")
    return [parse_deal_range(part) or [parse_deal_number(part)] for part in parts]
