"""Which entry of a comparison is better, in words. No other code says so."""

from collections.abc import Sequence
from typing import NamedTuple

from dealkit.prose import listed
from dealkit.stats.brief import in_words
from dealkit.stats.intervals import Estimate
from dealkit.stats.significance import LEVEL, holm


class Measure(NamedTuple):
    """How a lead is worded."""

    lead: str  # a sentence with {better}, {worse}, {size} and {interval}
    unit: str = ""  # of the size, as `in_words` takes it
    scale: int = 1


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
    won = [pair for pair in rivalries if pair.winner == foremost]
    if len(won) == len(names) - 1 > 1:
        return f"{foremost} is best: {_lead(won[0]._replace(a='it'))}."

    sentences = []
    if level := [pair.b for pair in rivalries if not pair.leader]:
        sentences.append(f"These deals do not tell {foremost} from {listed(level, 'or')}.")
    for pair in rivalries:
        if pair.leader and not pair.winner:
            sentences.append(f"{_lead(pair.seen_from(pair.leader))}, but that may be chance.")
        elif pair.winner == pair.b != foremost:  # pairs on different deals can form a circle
            sentences.append(f"{_lead(pair.seen_from(pair.b))}.")
    if won:
        sentences.append(f"{_lead(won[0])}.")
    return " ".join(sentences)


def _pairs_of(name: str, pairs: Sequence[Pair]) -> list[Pair]:
    """Seen from this entry, with its strongest rival first."""
    own = [pair.seen_from(name) for pair in pairs if name in (pair.a, pair.b)]
    return sorted(own, key=lambda pair: pair.difference.middle)


def _lead(pair: Pair) -> str:
    """Of A over B."""
    size, interval = in_words(pair.difference.scaled(pair.measure.scale), pair.measure.unit)
    return pair.measure.lead.format(better=pair.a, worse=pair.b, size=size, interval=interval)
