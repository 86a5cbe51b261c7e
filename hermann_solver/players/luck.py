"""How lucky a player was in a game of Hermann, so that its wins can be counted without that luck.

Whenever cards are turned, the network judges the chance of winning with the real cards, and with
samples of those that could have come. The *luck* is the difference, summed over the game. Its
mean is zero however poor the judgement, so wins less luck estimate the same rate as wins do.
"""

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, kernel, new_record
from dealkit.jit.splitmix import mix, players_stream
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import BOARD, CARDS, LAYOUT, Layout, pack
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.evaluation.player_value import CERTAIN
from hermann_solver.plain.position import Position
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.rollouts import (
    SAMPLE,
    QuickPlayer,
    decide,
    draw_sample,
    new_quick_player,
)
from hermann_solver.players.view import count_unseen, seen_in_any_deal
from hermann_solver.pool.states import POOL, enter_pool
from hermann_solver.proof.prover import Prover, own_prover

SAMPLES = 20
_SEED = -1  # which no player can be given, so that its samples are others

_GAME = np.dtype(
    [
        ("board", BOARD),
        ("layout", LAYOUT),
        ("seen", LAYOUT),
        ("sample", SAMPLE),
        ("tried", BOARD),
        ("pool", POOL),
    ],
    align=True,
)


def luck(start: Position, deal: int | None, line: Integers) -> float:
    """In wins. The luck of the first cards counts only in a numbered deal."""
    game = new_record(_GAME)
    game["board"], game["layout"] = pack(start)
    game["seen"] = seen_in_any_deal(start) if deal else pack(start.as_seen())[1]
    game["sample"]["layout"] = game["sample"]["seen"] = game["seen"]
    player = new_quick_player(networks_of())
    prover = own_prover()
    moves = line.astype(np.int64)
    state = players_stream(deal or 0, _SEED)
    return _luck(player, prover, game, deal or 0, moves, np.uint64(state)) / CERTAIN


@kernel
def _luck(
    player: QuickPlayer, prover: Prover, game: Record, deal: int, moves: Integers, state: np.uint64
) -> int:
    board, layout, sample, tried = game["board"], game["layout"], game["sample"], game["tried"]
    total = 0
    if deal:
        for _ in range(SAMPLES):
            state = mix(state)
            lay_out_deal(tried, sample["layout"], int(np.int64(state)), sample["cards"])
            total -= _chance(player, prover, game, sample["layout"])
        game["tried"] = board
        total += SAMPLES * _chance(player, prover, game, layout)

    for move in moves:
        unseen, state = count_unseen(board, layout, game["seen"]), mix(state)
        game["tried"] = board
        packed.play(tried, layout, move)
        if count_unseen(tried, layout, sample["seen"]) < unseen:
            total += SAMPLES * _chance(player, prover, game, layout)
            for number in range(SAMPLES):
                draw_sample(sample, board, game["seen"], number, SAMPLES, state)
                game["tried"] = board
                packed.play(tried, sample["layout"], move)
                total -= _chance(player, prover, game, sample["layout"])
        packed.play(board, layout, move)
    return total // SAMPLES


@kernel
def _chance(player: QuickPlayer, prover: Prover, game: Record, layout: Layout) -> int:
    """Of winning from the board that is being tried."""
    board, pool, seen = game["tried"], game["pool"], game["sample"]["seen"]
    if board["piled"] == CARDS:
        return CERTAIN
    enter_pool(pool, board, layout)
    return int(decide(player, prover, pool, layout, seen)["chance"])
