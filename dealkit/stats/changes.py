"""What a change of rule or price does to a mean on the same deals, and which change to name."""

from collections.abc import Sequence
from itertools import islice

from dealkit.prose import listed
from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.moments import Moments
from dealkit.stats.verdicts import Pair, corrected, verdict

PADDING_OF_A_RATE = 2  # Bonett and Price's: one more deal each way


def padding_for(a: Estimate, b: Estimate) -> float:
    """The squares of two more differences, one each way, as large as those of unrelated deals.

    A change may leave nearly every deal as it was. Student's interval would then be far too narrow.
    """
    return 2 * (_variance_behind(a) + _variance_behind(b))


def _variance_behind(figure: Estimate) -> float:
    if figure.low is None:
        return 0
    with_variance_one = mean(0, figure.n - 1, figure.n)
    return (figure.half_width / with_variance_one.half_width) ** 2


def mean_difference(gaps: Moments, padding: float, unknown: int = 0, widest: int = 0) -> Estimate:
    """From the differences in each deal. An unknown one counts as the `widest`, either way."""
    n = gaps.n + unknown
    squares = gaps.total_of_squares + round(padding) + unknown * widest**2
    least = mean(gaps.total - unknown * widest, squares, n)
    most = mean(gaps.total + unknown * widest, squares, n)
    return Estimate(None if unknown else least.value, least.low, most.high, n)


def largest_changes(*kinds: Sequence[Pair]) -> list[str]:
    """A sentence on the largest sure change of each kind. All have the same entry as B.

    Picking the largest of many invites chance, so all the pairs are corrected together.
    """
    tested = iter(corrected([pair for pairs in kinds for pair in pairs]))
    by_kind = [sorted(islice(tested, len(pairs)), key=_size, reverse=True) for pairs in kinds]
    sure = [next((pair for pair in pairs if pair.winner), None) for pairs in by_kind]
    doubtful = [pair for pairs in by_kind for pair in pairs if pair.leader]
    if named := list(filter(None, sure)) or doubtful[:1]:
        sentences = [verdict([pair]) for pair in named]
        return [sentence[0].upper() + sentence[1:] for sentence in sentences]
    later = list(dict.fromkeys(pair.a for pair in kinds[0]))
    return [f"These deals do not tell {listed(later, 'or')} from {kinds[0][0].b}."]


def _size(pair: Pair) -> float:
    return abs(pair.difference.middle)
