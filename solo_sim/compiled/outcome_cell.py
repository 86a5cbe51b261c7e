"""A game's place among the outcomes. They are kept apart, since a report needs no kernel."""

from dealkit.jit.kernel import inline
from solo_sim.compiled.game import PackedGame, declarers_won
from solo_sim.compiled.outcomes import SHAPE
from solo_sim.compiled.public_state import PLAIN_ENDING, TRICKS_TO_WIN


@inline
def cell_of(game: PackedGame) -> int:
    """The cell in which a finished game is counted."""
    public = game["public"]
    coordinates = (
        public["game"],
        public["declarer"],
        game["partner"],
        public["trumps"],
        public["ending"],
        int((public["ending"] != PLAIN_ENDING) & (game["tricks"] >= TRICKS_TO_WIN)),
        int(declarers_won(game)),
        game["matadors"],
    )
    cell = 0
    for axis in range(len(SHAPE)):
        cell = cell * SHAPE[axis] + coordinates[axis]
    return cell
