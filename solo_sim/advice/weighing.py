"""Playing out every legal move on the same sampled deals, against named players."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, Records, kernel
from dealkit.jit.records import copy_record
from dealkit.jit.splitmix import players_stream
from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.moments import moments
from dealkit.system.notes import progress_bar
from dealkit.system.threads import Stop
from solo_sim.advice.sequences import (
    MoveSequence,
    bids_for,
    follow_sequence,
    pack_sequences,
    sequences_for,
)
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import GAME, Game
from solo_sim.compiled.public_state import BIDDING, TRICKS, PublicState
from solo_sim.players.rollouts import (
    LENIENT,
    ROLLED_OUT,
    SAMPLED,
    Rollouts,
    new_rollouts,
    rollout_pay,
)
from solo_sim.players.sampling import draw_game, take_view
from solo_sim.players.seating import Seating

# No deal is kept in which the named players would have bid, called or named trumps otherwise.
_STRICT = {"odd_pass": 64, "odd_bid": 64, "odd_contract": 64, "patience": 256}
# A seat most likely plays as the named player. One that has played a single odd card is probably a
# person, whose other cards then say far less.
_READING_CARDS = {"odd_card": 3, "odd_player": 5, "patience": 1000}
_PILOT = 20
_MOST_TRIES = 2_000_000  # where few deals fit the play, this gives fewer samples than the effort
_FEWEST_TO_PICK_ON = 1000
_SAMPLES_BETWEEN_POLLS = 200


class Option(NamedTuple):
    move: str
    then: str  # the best moves to follow it with, where its player moves again at once
    pay: Estimate
    behind: Estimate  # the best move, on the same deals

    @property
    def rivals_the_best(self) -> bool:
        return self.behind.low is None or self.behind.low <= 0


class Advice(NamedTuple):
    options: list[Option]  # best first
    is_explained: bool  # whether the named players would have made the auction's moves

    def is_too_close(self, option: Option) -> bool:
        return option.rivals_the_best and sum(o.rivals_the_best for o in self.options) > 1


def advise(public: PublicState, hand: CardSet, seating: Seating) -> Advice:
    """The expected pay of each legal move of the seat whose turn it is.

    For a bid, the hand may lack cards. They are then sampled too.
    """
    # 1. See whether the named players could have made the auction's moves.
    pilot = np.zeros(_PILOT, GAME)
    is_explained = not _draw_pilot(_rollouts_for(public, hand, seating, _STRICT), public, pilot)
    # 2. A second pilot finds how much surprise must be forgiven, which then holds for every sample.
    surprises = {**(_STRICT if is_explained else LENIENT), **_READING_CARDS}
    rollouts = _rollouts_for(public, hand, seating, surprises)
    _draw_pilot(rollouts, public, pilot)
    rollouts.sampler["patience"] = -1
    affordable = max(_MOST_TRIES * _PILOT // int(rollouts.sampler["tries"]), _FEWEST_TO_PICK_ON)
    rollouts = rollouts._replace(effort=min(rollouts.effort, affordable))
    # 3. Play every move out.
    sequences = list(bids_for(public, hand) if _lacks_cards(public, hand) else sequences_for(pilot))
    has_choices = len({sequence.first for sequence in sequences}) < len(sequences)
    for_picking = max(rollouts.effort // 4, _FEWEST_TO_PICK_ON) if has_choices else 0
    with progress_bar(for_picking + rollouts.effort) as progress:
        # Pick the sequences on separate deals: the best of several looks too good on those.
        totals = np.zeros(len(sequences), np.int64)
        for some in _sampled_pays(rollouts, public, sequences, for_picking, progress.update):
            totals += some.sum(axis=0)
        sequences = _best_for_each_move(sequences, totals)
        pays = np.vstack(
            list(_sampled_pays(rollouts, public, sequences, rollouts.effort, progress.update))
        )

    order = np.argsort(-pays.sum(axis=0), kind="stable")
    best = pays[:, order[0]]
    options = [
        Option(
            sequences[at].first,
            sequences[at].then,
            mean(*moments(pays[:, at])),
            mean(*moments(best - pays[:, at])),
        )
        for at in order
    ]
    return Advice(options, is_explained)


def _draw_pilot(rollouts: Rollouts, public: PublicState, games: Records) -> int:
    """Fill the games, and return the surprise of them all."""
    return sum(draw_game(rollouts.sampler, rollouts.models, public, Game(game)) for game in games)


def _best_for_each_move(sequences: Sequence[MoveSequence], totals: Integers) -> list[MoveSequence]:
    best: dict[str, int] = {}
    for at, sequence in enumerate(sequences):
        if sequence.first not in best or totals[at] > totals[best[sequence.first]]:
            best[sequence.first] = at
    return [sequences[at] for at in best.values()]


def _rollouts_for(
    public: PublicState, hand: CardSet, seating: Seating, surprises: dict[str, int]
) -> Rollouts:
    rollouts = new_rollouts(
        seating.policies, seating.house.payments, seating.house.effort, Stop(), surprises
    )
    take_view(rollouts.sampler, public, hand, np.uint64(players_stream(0, seating.house.seed)))
    if _lacks_cards(public, hand):
        rollouts.sampler["barred"][public["to_move"]] = 0
    return rollouts


def _lacks_cards(public: PublicState, hand: CardSet) -> bool:
    return bool(public["phase"] == BIDDING) and int(hand).bit_count() < TRICKS


def _sampled_pays(
    rollouts: Rollouts,
    public: PublicState,
    sequences: Sequence[MoveSequence],
    samples: int,
    report: Callable[[int], object],
) -> Iterator[Integers]:
    """Pays, a few deals at a time: a row for each deal, and a column for each sequence."""
    packed = pack_sequences(sequences)
    for start in range(0, samples, _SAMPLES_BETWEEN_POLLS):
        pays = np.empty((min(_SAMPLES_BETWEEN_POLLS, samples - start), len(sequences)), np.int64)
        _sample(rollouts, public, packed, pays)
        report(len(pays))
        yield pays


@kernel
def _sample(rollouts: Rollouts, public: PublicState, sequences: Integers, pays: Integers) -> None:
    games = rollouts.games
    for sample in range(len(pays)):
        draw_game(rollouts.sampler, rollouts.models, public, games[SAMPLED])
        for sequence in range(len(sequences)):
            copy_record(games[ROLLED_OUT], games[SAMPLED])
            follow_sequence(games[ROLLED_OUT], sequences[sequence])
            pays[sample, sequence] = rollout_pay(rollouts, games[ROLLED_OUT], public["to_move"])
