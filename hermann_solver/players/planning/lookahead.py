"""How far each player looks past the next unseen card, stage by stage.

benchmarks/hermann_regret.py shows where that pays: most after the last deal.
"""

from typing import NamedTuple


class Lookahead(NamedTuple):
    rounds: int
    weights: tuple[int, ...]  # of a rollout's chance at each decision. Later ones hold more luck.
    trust: int  # the networks' own value of a plan counts as so many samples
    margin: float = 1  # a plan whose chance is this far below the best is not tried
    standard_errors: float = 1.5  # a plan that is so far behind drops out


Schedule = tuple[Lookahead, ...]  # by stage

_NONE = Lookahead(0, (1,), 1)
_DEEP = (8, 4, 3, 5)

PLANNER_SAMPLES = 32  # in a round
PLANNER: Schedule = (
    _NONE,
    _NONE,
    _NONE,
    Lookahead(1, (1,), trust=30, margin=0.013),
    Lookahead(1, (3, 2), trust=22, margin=0.022),
    Lookahead(1, (1,), trust=7, margin=0.07),
)
EXPERT: Schedule = (
    Lookahead(1, (1, 1), trust=160, margin=0.005),
    Lookahead(3, _DEEP, trust=80, margin=0.02),
    Lookahead(6, _DEEP, trust=56, margin=0.035),
    Lookahead(8, _DEEP, trust=32, margin=0.05),
    Lookahead(10, _DEEP, trust=26, margin=0.07),
    Lookahead(12, _DEEP, trust=8, margin=0.15, standard_errors=2),
)
