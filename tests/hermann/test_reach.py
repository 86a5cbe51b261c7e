"""No line may even reach a run that a refutation calls unread. That is stricter than a verdict."""

import pytest

from hermann_solver.proof import prover
from hermann_solver.search import EXHAUSTED
from tests.hermann.crowded import crowded, oversteps, reach
from tests.hermann.mutants import MISTAKES_OF_REACH, import_mutants
from tests.hermann.proving import prover_of, verdict
from tests.support import cases

pytestmark = pytest.mark.kernels

# The first that a search through 200,000 found for each mistake.
SEEDS = {row["mistake"]: int(row["seed"]) for row in cases("hermann_crowded")}


def unread_in(seed, module=prover, mistake=None):
    """What the refutation did not look at, or None if it takes too long."""
    status, _ = verdict(*crowded(seed), module, mistake)
    return prover_of(module).path[1]["dependencies"]["unread"] if status == EXHAUSTED else None


def test_no_line_gets_further_than_its_refutation():
    reached_exactly = 0
    for seed in [*range(600), *SEEDS.values()]:
        if (unread := unread_in(seed)) is not None:
            assert not oversteps(seed, unread), seed
            buried, _ = reach(seed)
            reached_exactly += buried.any() and all(buried == unread[: len(buried)].clip(0))
    assert reached_exactly > 400


@pytest.mark.slow
@pytest.mark.parametrize("mistake", MISTAKES_OF_REACH)
def test_that_check_catches_a_mistake(mistake):
    seed = SEEDS[mistake]
    assert oversteps(seed, unread_in(seed, import_mutants(), mistake))
