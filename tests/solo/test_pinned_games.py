"""Every built-in player makes the same moves from release to release.

A change that is meant to alter a player must update its rows in pinned_games.csv.
"""

from hashlib import sha256
from pathlib import Path

import pytest

from solo_sim.players.built_in import BUILT_IN
from tests.solo.games import first_thousand_games
from tests.support import read_rows

pytestmark = pytest.mark.kernels

ROWS = read_rows(Path(__file__).with_name("pinned_games.csv"))
PINNED = {(row["player"], row["bidding"]): row for row in ROWS}


@pytest.mark.parametrize("bidding", ["first", "overcall"])
@pytest.mark.parametrize("player", BUILT_IN)
def test_the_moves_are_the_pinned_ones(player, bidding):
    """Two games are spelt out, to show what has changed. The digest covers a thousand."""
    pinned = PINNED[player, bidding]
    games = [" ".join(moves) for moves in first_thousand_games(player, bidding).values()]
    assert games[:2] == [pinned["deal_1"], pinned["deal_2"]]
    assert sha256("\n".join(games).encode()).hexdigest()[:16] == pinned["digest"]
