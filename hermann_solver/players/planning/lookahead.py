"""How far each player looks past the next unseen card, stage by stage.

benchmarks/hermann_regret.py shows where that pays: most after the last deal, and least before the
second.
"""

from typing import NamedTuple


class Lookahead(NamedTuple):
    rounds: int
    weights: tuple[int, ...]  # of a rollout's chance at each decision. Later ones hold more luck.
    trust: int  # the network's own value of a plan counts as so many samples
    margin: float = 1  # a plan whose chance is this far below the best is not tried
    standard_errors: float = 1.5  # a plan that is so far behind drops out


Schedule = tuple[Lookahead, ...]  # by stage

_NONE = Lookahead(0, (1,), 1)
_LONG, _MEDIUM = (20, 16, 13, 10, 8, 33), (30, 21, 15, 34)

PLANNER_SAMPLES = 16  # in a round
PLANNER: Schedule = (
    _NONE,
    _NONE,
    Lookahead(1, (1,), trust=12, margin=0.03),
    Lookahead(1, (1, 1), trust=12, margin=0.025),
    _NONE,
    Lookahead(2, (10, 6, 9), trust=4, margin=0.1, standard_errors=1),
)
EXPERT: Schedule = (
    Lookahead(1, _LONG, trust=64, margin=0.015),
    Lookahead(1, _LONG, trust=48, margin=0.03),
    Lookahead(10, _MEDIUM, trust=16),
    Lookahead(10, _MEDIUM, trust=16),
    Lookahead(10, _MEDIUM, trust=16),
    Lookahead(16, _MEDIUM, trust=4, standard_errors=2),
)
