"""The expert, who checks `master`'s move by rolling out every move on the same sampled deals."""

import numpy as np

from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.records import copy_record, on_stack
from dealkit.jit.splitmix import GOLDEN, draw_below
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import play
from solo_sim.compiled.public_state import (
    MOVES,
    PLAYING,
    SEATS,
    MoveSet,
    PackedMove,
    PublicState,
    legal_moves,
)
from solo_sim.players.master.choice import SCORING, choose_by_network, distinct_cards, score_cards
from solo_sim.players.master.groups import UNIT_BITS
from solo_sim.players.policies import NO_NETWORK, Policies
from solo_sim.players.rollouts import ROLLED_OUT, SAMPLED, Rollouts, rollout_pay
from solo_sim.players.sampling import THROWN_OUT, take_view, try_game

# By move: the sum of its gains over `master`'s move, and of their squares.
_TALLY = np.dtype([("gains", np.int64, MOVES), ("squares", np.int64, MOVES)])
_DOUBT = 1 << UNIT_BITS  # of any other move, beside how far the network scores it behind
_PRECISION = 20  # bits
_GUESSES_PER_HEURISTIC_TABLE = 4  # in the rest, the others play their cards as `master`


@kernel
def choose_expertly(
    rollouts: Rollouts,
    policies: Policies,
    public: PublicState,
    hand: CardSet,
    random_state: np.uint64,
) -> PackedMove:
    """The card, or stop or Tou, that pays best if it goes on as `master`.

    The network's own move is right far more often than a few noisy samples are. So another must
    lead it by enough to overcome the network's doubt.
    """
    moves, seat, scoring = legal_moves(public, hand), public["to_move"], on_stack(SCORING)
    if public["phase"] == PLAYING:
        moves = distinct_cards(public, moves)
    is_forced = (moves & (moves - 1)) == 0
    if is_forced:
        return lowest_bit(moves)
    style, networks = policies.styles[seat], policies.networks
    assert networks is not None
    if public["phase"] == PLAYING:
        score_cards(networks[style["network"]], public, hand, moves, scoring)
        usual: PackedMove = scoring["best"]
    else:
        usual = choose_by_network(networks[style["network"]], style, public, hand, moves)

    for other in range(SEATS):
        copy_record(rollouts.models.styles[other], style)
    take_view(rollouts.sampler, public, hand, random_state)
    others, tally = moves ^ (1 << usual), on_stack(_TALLY)
    for _ in range(style["effort"] or rollouts.effort):
        _add_sample(rollouts, public, usual, others, tally)
        if rollouts.stop[0]:
            break

    best, scores = usual, scoring["scores"]
    while others:
        move = lowest_bit(others)
        others &= others - 1
        behind = scores[usual] - scores[move] if public["phase"] == PLAYING else 0
        if tally["gains"][move] > tally["gains"][best] and _evidence(tally, move) > _DOUBT + behind:
            best = move
    return best


@inline
def _add_sample(
    rollouts: Rollouts, public: PublicState, usual: PackedMove, others: MoveSet, tally: Record
) -> None:
    _draw_table_and_game(rollouts, public)
    usual_pay = _pay_after(rollouts, rollouts.games, usual)
    while others:
        move = lowest_bit(others)
        others &= others - 1
        gain = (_pay_after(rollouts, rollouts.games, move) - usual_pay) >> rollouts.bits_dropped
        tally["gains"][move] += gain
        tally["squares"][move] += gain * gain


@inline
def _draw_table_and_game(rollouts: Rollouts, public: PublicState) -> None:
    """Guess how the others play their cards, as well as what they hold.

    A guess is kept only if it explains their cards so far. So the samples soon show what kind of
    table this is, and a trick that fools only `master` is not tried on other players.
    """
    sampler, styles, seat = rollouts.sampler, rollouts.models.styles, public["to_move"]
    while True:
        sampler["random_state"] += GOLDEN
        by_heuristics = draw_below(sampler["random_state"], _GUESSES_PER_HEURISTIC_TABLE) == 0
        for other in range(SEATS):
            if other != seat:
                styles[other]["network"] = NO_NETWORK if by_heuristics else styles[seat]["network"]
        if try_game(sampler, rollouts.models, public, rollouts.games[SAMPLED]) != THROWN_OUT:
            return


@inline
def _pay_after(rollouts: Rollouts, games: Records, move: PackedMove) -> int:
    copy_record(games[ROLLED_OUT], games[SAMPLED])
    play(games[ROLLED_OUT], move)
    return rollout_pay(rollouts, games[ROLLED_OUT], games[SAMPLED]["public"]["to_move"])


@inline
def _evidence(tally: Record, move: PackedMove) -> int:
    """Half the square of a lead in standard errors: its log odds, on the scale of the scores."""
    gains: int = tally["gains"][move]
    ratio: int = (gains << _PRECISION) // tally["squares"][move]
    return (ratio * gains) >> (_PRECISION - UNIT_BITS + 1)
