"""The option `vary`: one rule or price, and the values that it is to take."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dealkit.arguments import several, whole
from dealkit.batch.declarations import Names, Option, Topic
from dealkit.errors import InputError, located
from dealkit.prose import listed
from dealkit.spelling import spelled
from dealkit.variants import Choices, parse_variants

MOST_VALUES = 12

Value = str | int  # of a rule, or of a price
GivenVariation = str | Mapping[str, Iterable[Value]] | None


class Variation(NamedTuple):
    key: str
    values: Sequence[Value]  # the others are compared with the first

    @property
    def labels(self) -> list[str]:
        return [f"{self.key}={value}" for value in self.values]

    def refuse_a_fixed_value(self, variants: Sequence[str], choices: Choices) -> None:
        if self.key in parse_variants(variants, choices):
            raise InputError(
                f"{spelled('rules')} fixes {self.key}, which {spelled('vary')} varies:"
                " give it in only one of them"
            )


class Prices(NamedTuple):
    usual: Mapping[str, int] = {}
    highest: int = 0


def vary_option(
    help: str, choices: Choices, prices: Prices | None = None
) -> Option[GivenVariation, Variation | None]:
    prices = prices or Prices()
    examples = {f"{rule}={','.join(values)}": "a rule" for rule, values in choices.items()}
    examples |= {f"{key}={usual},{2 * usual}": "a price" for key, usual in prices.usual.items()}
    return Option(
        partial(_variation, choices=choices, prices=prices, examples=list(examples)),
        help,
        metavar="KEY=A,B",
        topic=Topic.RULES,
        names=Names(None, examples),
    )


def _variation(given: object, choices: Choices, prices: Prices, examples: list[str]) -> Variation:
    key, written = _key_and_values(given, examples[0])
    values: list[Value]
    if key in choices:
        values = [parse_variants([f"{key}={each}"], choices)[key] for each in written]
    elif key in prices.usual:
        with located(key):
            values = [_price(each, prices.highest) for each in written]
    else:
        keys = listed([*choices, *prices.usual], "or")
        raise InputError(f"{key!r} cannot be varied: give {keys}")
    if len(values) < 2:
        example = next(each for each in examples if each.startswith(f"{key}="))
        raise InputError(f"give two values or more, as in {example}")
    if len(values) > MOST_VALUES:
        raise InputError(f"give at most {MOST_VALUES} values")
    for value in values:
        if values.count(value) > 1:
            raise InputError(f"{key}={value} is given twice")
    return Variation(key, values)


def _key_and_values(given: object, example: str) -> tuple[str, list[object]]:
    if isinstance(given, Mapping) and given:
        count = len(given)
        key, values = next(iter(given.items()))
    elif isinstance(given, str) and given.strip():
        count = given.count("=")
        key, _, values = given.partition("=")
    else:
        raise InputError(f"{given!r} is not a key with its values, such as {example}")
    if count > 1:
        raise InputError(f"name one key, once, as in {example}")
    if isinstance(values, str):
        values = re.findall(r"[^\s,;]+", values)
    if isinstance(values, set | frozenset):
        raise InputError("give the values as a list, since the first is the one to compare with")
    return str(key).strip().lower(), several(values)


def _price(written: object, highest: int) -> int:
    if re.match(r"0\d", str(written)):
        raise InputError("a comma separates two values: write a price without one")
    return whole(written, highest, 0)
