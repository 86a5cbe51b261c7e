"""What two entries can be compared by, for the commands and the pages alike."""

from collections.abc import Sequence

from dealkit.stats.verdicts import Measure, Pair, verdict

WINS = Measure(
    "{better} wins more often than {worse}, by {size}{interval}", " percentage points", 100
)
WINS_LESS_LUCK = WINS._replace(lead=WINS.lead + ", with the luck taken out")
WINNABLE = Measure(
    "{better} lets more deals be won than {worse}, by {size}{interval}", " percentage points", 100
)

SOLVERS_WINS = WINS._replace(respect=" by their wins")
POSITIONS = Measure(
    "{better} needs fewer positions than {worse}, by a factor of {size}{interval}",
    is_logarithm=True,
    superlative="needs the fewest positions",
    respect=" by their positions",
)
TIME = Measure(
    "{better} is quicker than {worse}, by a factor of {size}{interval}",
    is_logarithm=True,
    superlative="is quickest",
    respect=" by their time",
)


def effort_verdicts(*tests: Sequence[Pair]) -> list[str]:
    """For each measure that has an interval. Its pairs are `corrected` already."""
    measured = [pairs for pairs in tests if any(pair.difference.low is not None for pair in pairs)]
    sentences = list(map(verdict, measured))
    if any(pair.leader for pairs in measured for pair in pairs):
        sentences.append("A factor is that of a typical deal, among those that both settled.")
    return sentences
