"""The kernels of `Games`. A game is a row of bytes, which is quicker to hand over than a record."""

from dealkit.jit.kernel import kernel
from dealkit.jit.splitmix import players_stream
from dealkit.many import (
    Bits,
    Numbers,
)
from solo_sim.compiled.dealing import Terms, deal_to_fit
from solo_sim.compiled.game import GAME
from solo_sim.compiled.observation import act, write_mask, write_observation
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import NOBODY, OVER, SEATS
from solo_sim.players.policies import Policies
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import NOBODYS_TURNS, play_on
from solo_sim.solving.analysis import declarers_tricks
from solo_sim.solving.search import Search

ALL_LEGAL = -1


@kernel
def deal_each(rows: Bits, terms: Terms, deals: Numbers) -> None:
    for place in range(len(rows)):
        deal_to_fit(rows[place].view(GAME)[0], terms, deals[place])


@kernel
def observe_each(rows: Bits, observations: Bits) -> None:
    for place in range(len(rows)):
        game = rows[place].view(GAME)[0]
        write_observation(game, game["public"]["to_move"], observations[place])


@kernel
def mask_each(rows: Bits, masks: Bits) -> None:
    for place in range(len(rows)):
        write_mask(rows[place].view(GAME)[0], masks[place])


@kernel
def play_each(rows: Bits, actions: Numbers) -> int:
    """Return the place of the first illegal action."""
    for place in range(len(rows)):
        game = rows[place].view(GAME)[0]
        if game["public"]["phase"] != OVER and not act(game, actions[place]):
            return place
    return ALL_LEGAL


@kernel
def pay_each(rows: Bits, payments_by_cell: Numbers, pay: Numbers) -> None:
    for place in range(len(rows)):
        game = rows[place].view(GAME)[0]
        if game["public"]["phase"] == OVER:
            for seat in range(SEATS):
                pay[place, seat] = payments_by_cell[cell_of(game), seat]


@kernel
def play_each_out(
    rows: Bits, numbers: Numbers, seed: int, policies: Policies, rollouts: Rollouts | None
) -> None:
    for place in range(len(rows)):
        game, random_state = rows[place].view(GAME)[0], players_stream(numbers[place], seed)
        play_on(game, policies, rollouts, random_state, NOBODY, NOBODYS_TURNS)


@kernel
def solve_each(rows: Bits, search: Search, tricks: Numbers) -> None:
    for place in range(len(rows)):
        tricks[place] = declarers_tricks(search, rows[place].view(GAME)[0])
