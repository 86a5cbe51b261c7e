"""The compiled loop that plays deals."""

from collections.abc import Sequence

import numpy as np

from dealkit.bits import highest_bit
from dealkit.kernel import Records, kernel, new_record
from dealkit.splitmix import GOLDEN, players_stream
from solo_sim.compiled.game import GAME, Game, deal_cards, play, start
from solo_sim.compiled.table import LONGEST_GAME, OVER
from solo_sim.outcomes import cell_of
from solo_sim.plain.game import Rules
from solo_sim.players.choose import choose, pack_styles
from solo_sim.players.styles import Thresholds

RESULT = np.dtype(
    [
        ("cell", np.int16),
        ("called", np.int8),  # -1 in a Solo
        ("tricks", np.int8),
        ("trumps", np.int8),
        ("length", np.int8),
        ("moves", np.int8, LONGEST_GAME),
    ],
    align=True,
)


def simulate(
    deals: Sequence[int], players: Sequence[Thresholds | None], rules: Rules, seed: int
) -> Records:
    """A result for each of these consecutive deals."""
    results = np.empty(len(deals), RESULT)
    styles = pack_styles(players)
    _play_deals(new_record(GAME), styles, rules.bidding == "overcall", seed, deals[0], results)
    return results


@kernel
def _play_deals(
    game: Game, styles: Records, may_overcall: bool, seed: int, first: int, results: Records
) -> None:
    table = game["table"]
    for offset in range(len(results)):
        deal_cards(game, first + offset)
        start(game, may_overcall)
        luck = players_stream(first + offset, seed)
        while table["phase"] != OVER:
            seat = table["to_move"]
            luck += GOLDEN
            play(game, choose(styles[seat], table, game["hands"][seat], luck))

        result = results[offset]
        result["cell"], result["called"] = cell_of(game), highest_bit(table["called"])
        result["tricks"], result["trumps"] = game["tricks"], table["trumps"]
        result["length"] = table["length"]
        for number in range(LONGEST_GAME):
            result["moves"][number] = table["moves"][number]
