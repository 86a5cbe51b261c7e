"""Sampling deals and playing them out, on all cores, with results that ignore their number."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, kernel
from dealkit.jit.records import copy_record
from dealkit.jit.splitmix import players_stream
from dealkit.system.threads import Stop, map_chunks, usable_cores
from solo_sim.advice.sequences import MoveSequence, follow_sequence, pack_sequences
from solo_sim.compiled.cards import as_dealt
from solo_sim.compiled.game import GAME, declarers_won, play, start
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import PLAYING, SEATS, PublicState
from solo_sim.players.policies import Policies, roll_out
from solo_sim.players.sampling import SAMPLER, Sampler, draw_game

# The hands as dealt, and the random state that all playouts of the deal share.
_DEAL = np.dtype([("hands", np.int64, SEATS), ("random_state", np.uint64)])
_BLOCK = 250  # the deals that are drawn from one random stream, and that a thread takes at once


class Table(NamedTuple):
    """A position, and the players who go on from it."""

    public: PublicState
    policies: Policies
    payments: Integers


def draw_deals(table: Table, sampler: Sampler, seed: int, count: int) -> Records:
    """Independent deals that fit the position."""
    deals = np.zeros(count, _DEAL)

    def draw(block: slice) -> None:
        own = np.array([sampler], SAMPLER)
        own["random_state"] = np.uint64(players_stream(block.start + 1, seed))
        _draw(Sampler(own[0]), table.policies, table.public, np.zeros(1, GAME), deals[block])

    _in_blocks(draw, count)
    return deals


def play_out(table: Table, deals: Records, sequences: Sequence[MoveSequence]) -> Integers:
    """The mover's pay, and whether its side won: by deal, by sequence, and then those two."""
    packed = pack_sequences(sequences)
    results = np.empty((len(deals), len(sequences), 2), np.int64)

    def play_block(block: slice) -> None:
        _play_out(*table, np.zeros(2, GAME), deals[block], packed, results[block])

    _in_blocks(play_block, len(deals))
    return results


def _in_blocks(work: Callable[[slice], None], count: int) -> None:
    blocks = [slice(first, first + _BLOCK) for first in range(0, count, _BLOCK)]
    if len(blocks) == 1:
        work(blocks[0])
        return

    def work_on(chunk: Sequence[slice], _: Stop) -> None:
        work(chunk[0])

    work(slice(0, 0))  # any compiling is done on this thread, where Ctrl-C can stop it
    for _ in map_chunks(work_on, blocks, 1, usable_cores()):
        pass


@kernel
def _draw(
    sampler: Sampler, policies: Policies, public: PublicState, games: Records, deals: Records
) -> None:
    game = games[0]
    for deal in deals:
        draw_game(sampler, policies, public, game)
        for seat in range(SEATS):
            hand = game["hands"][seat]
            if public["phase"] >= PLAYING:
                hand = as_dealt(hand | public["played"][seat], public["trumps"])
            deal["hands"][seat] = hand
        deal["random_state"] = ~sampler["random_state"]


@kernel
def _play_out(
    public: PublicState,
    policies: Policies,
    payments: Integers,
    games: Records,
    deals: Records,
    sequences: Integers,
    results: Integers,
) -> None:
    position, game, mover = games[0], games[1], public["to_move"]
    for at in range(len(deals)):
        for seat in range(SEATS):
            position["hands"][seat] = deals[at]["hands"][seat]
        start(position, public["rules"])
        for move in public["moves"][: public["length"]]:
            play(position, move)
        for sequence in range(len(sequences)):
            copy_record(game, position)
            follow_sequence(game, sequences[sequence])
            roll_out(policies, game, deals[at]["random_state"])
            declares = mover == game["public"]["declarer"] or mover == game["partner"]
            results[at, sequence, 0] = payments[cell_of(game), mover]
            results[at, sequence, 1] = declarers_won(game) == declares
