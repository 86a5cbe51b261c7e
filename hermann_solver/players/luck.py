"""How lucky a player was in a game of Hermann, so that its wins can be counted without that luck.

Whenever cards are turned, the network judges the chance of winning with the real cards, and with
samples of those that could have come. The *luck* is the difference, summed over the game. Its
mean is zero however poor the judgement, so wins less luck estimate the same rate as wins do.
"""

from collections.abc import Iterator

import numpy as np

from dealkit.jit.kernel import Integers, Record, kernel, new_record
from dealkit.jit.splitmix import mix, players_stream
from hermann_solver.compiled import moves as packed
from hermann_solver.compiled.board import BOARD, CARDS, CODES, LAYOUT, Layout, pack
from hermann_solver.compiled.column import UNSEEN, make_run, tail_of, top_run
from hermann_solver.compiled.dealing import lay_out_deal
from hermann_solver.evaluation.player_value import CERTAIN
from hermann_solver.plain.engine import lay_out
from hermann_solver.plain.moves import Shift, parse_line
from hermann_solver.plain.position import COLUMNS, Rules
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.rollouts import (
    QUICK,
    SAMPLE,
    QuickPlayer,
    decide,
    draw_sample,
    new_quick_player,
)
from hermann_solver.players.view import count_unseen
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


def luck(deal: int, rules: Rules, line: str) -> int:
    """In parts of CERTAIN."""
    game, start = new_record(_GAME), lay_out(deal, rules)
    game["seen"] = pack(start.as_seen())[1]
    game["seen"]["buried"][:, :COLUMNS] = make_run(UNSEEN, 1)  # as in any deal
    game["layout"] = game["sample"]["layout"] = game["sample"]["seen"] = game["seen"]
    player, prover = new_quick_player(networks_of(), QUICK), own_prover()
    moves = np.fromiter(_packed(deal, rules, line), np.int64)
    return _luck(player, prover, game, deal, moves, np.uint64(players_stream(deal, _SEED)))


def _packed(deal: int, rules: Rules, line: str) -> Iterator[packed.Move]:
    board, layout = pack(lay_out(deal, rules))
    for move in parse_line(line):
        step = packed.DEAL
        if isinstance(move, Shift):
            count = tail_of(top_run(board["columns"][move.source])) - CODES[move.card] + 1
            step = packed.make_move(move.source, move.target, count)
        packed.play(board, layout, step)
        yield step


@kernel
def _luck(
    player: QuickPlayer, prover: Prover, game: Record, deal: int, moves: Integers, state: np.uint64
) -> int:
    board, layout, sample, tried = game["board"], game["layout"], game["sample"], game["tried"]
    others = 0
    for _ in range(SAMPLES):
        state = mix(state)
        lay_out_deal(tried, sample["layout"], int(np.int64(state)), sample["cards"])
        others += _chance(player, prover, game, sample["layout"])
    lay_out_deal(board, layout, deal, sample["cards"])
    game["tried"] = board
    total = SAMPLES * _chance(player, prover, game, layout) - others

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
