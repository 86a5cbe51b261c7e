"""The kernels of the episodes."""

import numpy as np
from numpy.typing import NDArray

from dealkit.episodes import (
    BEGIN,
    ILLEGAL_ACTION,
    RESTART,
    RUNNING,
    SETTLEMENT,
    WAIT,
)
from dealkit.jit.kernel import kernel
from dealkit.jit.tuning_deals import next_random_state, tuning_deal
from dealkit.many import Bits, Numbers
from solo_sim.compiled.dealing import TERMS, deal_to_fit
from solo_sim.compiled.game import GAME
from solo_sim.compiled.observation import act, write_mask, write_observation
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import NOBODY, OVER, SEATS, Seat
from solo_sim.players.policies import Policies
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import play_on, turn_bit

ILLEGAL, IS_OVER = -1, SEATS  # in place of the next seat
DEAL, RANDOM_STATE, SEAT = range(3)  # what an episode has beside its game

Opponents = tuple[Policies, Rollouts | None]


@kernel
def start_deal(row: Bits, terms: Bits, deal: int) -> None:
    deal_to_fit(row.view(GAME)[0], terms.view(TERMS)[0], deal)


@kernel
def act_first(rows: Bits, action: int) -> int:
    game = rows[0].view(GAME)[0]
    if not act(game, action):
        return ILLEGAL
    public = game["public"]
    return IS_OVER + cell_of(game) if public["phase"] == OVER else int(public["to_move"])


@kernel
def observe_first(rows: Bits, seat: Seat, observation: Bits, mask: Bits) -> None:
    game = rows[0].view(GAME)[0]
    write_observation(game, seat, observation)
    if seat == game["public"]["to_move"]:
        write_mask(game, mask)


@kernel
def step_each(
    rows: Bits,
    episodes: Numbers,
    terms: Bits,
    payments: Numbers,
    opponents: tuple[Opponents, ...],
    places: Numbers,
    actions: Numbers,
    observations: Bits,
    masks: Bits,
    rewards: NDArray[np.float64],
    endings: Numbers,
) -> None:
    for at in range(len(places)):
        row, episode, action = rows[places[at]], episodes[places[at]], actions[at]
        if action == RESTART:
            random_state = episode[RANDOM_STATE] = next_random_state(episode[RANDOM_STATE])
            episode[DEAL], episode[SEAT] = tuning_deal(random_state), random_state % SEATS
            start_deal(row, terms, episode[DEAL])
            action = BEGIN
        policies, rollouts = opponents[episode[SEAT]]
        endings[at], cell = _step(
            row, episode, policies, rollouts, action, observations[at], masks[at]
        )
        rewards[at] = payments[cell, episode[SEAT]] if endings[at] == SETTLEMENT else 0


@kernel
def step_first(
    rows: Bits,
    episodes: Numbers,
    policies: Policies,
    rollouts: Rollouts | None,
    action: int,
    observation: Bits,
    mask: Bits,
) -> tuple[int, int]:
    return _step(rows[0], episodes[0], policies, rollouts, action, observation, mask)


@kernel
def _step(
    row: Bits,
    episode: Numbers,
    policies: Policies,
    rollouts: Rollouts | None,
    action: int,
    observation: Bits,
    mask: Bits,
) -> tuple[int, int]:
    """Let the others answer, and observe. Return the ending, and a settled game's cell."""
    game, seat, ending = row.view(GAME)[0], episode[SEAT], RUNNING
    if action >= 0 and not act(game, action):
        ending = ILLEGAL_ACTION
    elif action != WAIT:
        own_turns = (1 << turn_bit(seat + 1, 0)) - (1 << turn_bit(seat, 0))
        play_on(game, policies, rollouts, np.uint64(episode[RANDOM_STATE]), NOBODY, own_turns)
        ending = SETTLEMENT if game["public"]["phase"] == OVER else RUNNING
    write_observation(game, seat, observation)
    write_mask(game, mask)
    return ending, cell_of(game) if ending == SETTLEMENT else 0
