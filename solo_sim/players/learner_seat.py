"""One step of a learner that sits with three built-in players."""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import kernel
from solo_sim.compiled.game import GAME
from solo_sim.compiled.observation import ILLEGAL, act, observe
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import NOBODY, OVER, SEATS, Seat
from solo_sim.players.policies import Policies
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import play_on, turn_bit

NO_ACTION = -1


@kernel
def act_and_play_on(
    state: Integers,
    action: int,
    seat: Seat,
    policies: Policies,
    rollouts: Rollouts | None,
    random_state: int,
    bits: Integers,
    mask: Integers,
) -> int:
    """Let the others answer the action, and observe. Return what `act` would after the last."""
    game, is_legal = state.view(GAME)[0], action == NO_ACTION or act(state, action) != ILLEGAL
    own_turns = (1 << turn_bit(seat + 1, 0)) - (1 << turn_bit(seat, 0))
    play_on(game, policies, rollouts, np.uint64(random_state), NOBODY, own_turns)
    observe(state, seat, bits, mask)
    if not is_legal:
        return ILLEGAL
    return SEATS + cell_of(game) if game["public"]["phase"] == OVER else seat
