"""Which entry of a comparison is better, in words. No other code says so."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from dealkit.prose import listed
from dealkit.stats.brief import factor_in_words, in_words
from dealkit.stats.intervals import Estimate
from dealkit.stats.significance import LEVEL, holm


class Measure(NamedTuple):
    """How a lead is worded."""

    lead: str  # a sentence with {better}, {worse}, {size} and {interval}
    unit: str = ""  # of the size, as `in_words` takes it
    scale: int = 1
    is_logarithm: bool = False  # so that the size is a factor
    superlative: str = "is best"
    respect: str = ""  # in which two are not told apart, if they are compared in several


class Pair(NamedTuple):
    a: str
    b: str
    difference: Estimate  # A less B
    p: float
    measure: Measure

    @property
    def leader(self) -> str | None:
        """The entry that the interval puts ahead, if it misses zero."""
        if (self.difference.low or 0) > 0:
            return self.a
        return self.b if (self.difference.high or 0) < 0 else None

    @property
    def winner(self) -> str | None:
        """The leader, if the test bears it out."""
        return self.leader if self.p < LEVEL else None

    def seen_from(self, name: str) -> "Pair":
        """With this one of its entries as A."""
        if name == self.a:
            return self
        return self._replace(a=self.b, b=self.a, difference=self.difference.scaled(-1))


def corrected(pairs: Sequence[Pair]) -> list[Pair]:
    """With Holm's correction for their number."""
    p_values = holm([pair.p for pair in pairs])
    return [pair._replace(p=p) for pair, p in zip(pairs, p_values, strict=True)]


def verdict(pairs: Sequence[Pair]) -> str:
    """How the foremost entry stands to the others. The pairs are `corrected` already."""
    names = list(dict.fromkeys(name for pair in pairs for name in (pair.a, pair.b)))
    foremost = max(names, key=lambda name: _pairs_of(name, pairs)[0].difference.middle)
    rivalries = _pairs_of(foremost, pairs)
    measure = rivalries[0].measure
    won = [pair for pair in rivalries if pair.winner == foremost]
    if len(won) == len(names) - 1 > 1:
        return f"{foremost} {measure.superlative}: {_lead(won[0]._replace(a='it'))}."

    sentences = []
    if level := [pair.b for pair in rivalries if not pair.leader]:
        others = listed(level, "or")
        sentences.append(f"These deals do not tell {foremost} from {others}{measure.respect}.")
    for pair in rivalries:
        if pair.leader and not pair.winner:
            sentences.append(f"{_lead(pair.seen_from(pair.leader))}, but that may be chance.")
        elif pair.winner == pair.b != foremost:  # pairs on different deals can form a circle
            sentences.append(f"{_lead(pair.seen_from(pair.b))}.")
    if won:
        sentences.append(f"{_lead(won[0])}.")
    return " ".join(sentences)


def exponential(logarithm: Estimate) -> Estimate:
    value, low, high = (None if part is None else exp(part) for part in logarithm[:3])
    return Estimate(value, low, high, logarithm.n)


def _pairs_of(name: str, pairs: Sequence[Pair]) -> list[Pair]:
    """Seen from this entry, with its strongest rival first."""
    own = [pair.seen_from(name) for pair in pairs if name in (pair.a, pair.b)]
    return sorted(own, key=lambda pair: pair.difference.middle)


def _lead(pair: Pair) -> str:
    """Of A over B."""
    if pair.measure.is_logarithm:
        size, interval = factor_in_words(exponential(pair.difference))
    else:
        size, interval = in_words(pair.difference.scaled(pair.measure.scale), pair.measure.unit)
    return pair.measure.lead.format(better=pair.a, worse=pair.b, size=size, interval=interval)
