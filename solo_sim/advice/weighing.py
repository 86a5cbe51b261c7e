"""Playing out every legal move on the same sampled deals, against named players."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from dealkit.cards import Card
from dealkit.jit.kernel import Integers, Records, inline, kernel
from dealkit.jit.records import copy_record
from dealkit.jit.splitmix import players_stream
from dealkit.stats.intervals import Estimate, mean, rate
from dealkit.stats.moments import moments
from dealkit.system.notes import progress_bar
from dealkit.system.threads import Stop
from solo_sim.compiled.cards import CARDS, CLUBS, RANKS, CardSet, has
from solo_sim.compiled.game import GAME, PackedGame, declarers_won, play
from solo_sim.compiled.notation import compiled_game, dealt_cards, move_names
from solo_sim.compiled.public_state import BIDDING, OVER, TRICKS, Move, PublicState, legal_moves
from solo_sim.plain.game import PlainGame
from solo_sim.players.policies import pack_policies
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
from solo_sim.players.stand_ins import other_sound_player, with_other_cards

OR = ", or "  # between the ways to go on
_NO_MOVE = -1


class MoveSequence(NamedTuple):
    moves: tuple[Move, ...]
    first: str
    then: str  # the other moves, as they are shown

    def __str__(self) -> str:
        return f"{self.first} {self.then}".strip()

    @property
    def heights(self) -> list[int]:
        """A plain card counts by its rank alone, and so lies below every trump."""
        return [move % RANKS if move < CARDS else move for move in self.moves]


def sequences_for(games: Records) -> Iterator[MoveSequence]:
    """Every sequence of the seat to move, in games that look the same to it."""
    public = games[0]["public"]
    seat = public["to_move"]
    legal = legal_moves(public, games[0]["hands"][seat])
    for move, name in enumerate(move_names(int(public["trumps"]))):
        if not (legal >> move) & 1:
            continue
        after = games.copy()
        for game in after:
            play(game, move)
        phases = after["public"]["phase"]
        again = (after["public"]["to_move"] == seat) & (phases != OVER)
        # With a hidden partner, the fourth trick may or may not bring the choice of a Tou. A
        # sequence then has a branch for each. The plain lead comes first, as the choice skips it.
        branches = (sequences_for(after[again & (phases == at)]) for at in np.unique(phases[again]))
        for rest in product(*branches):
            later = (later for branch in rest for later in branch.moves)
            yield MoveSequence((move, *later), name, OR.join(map(str, rest)))


def bids_for(public: PublicState, known: CardSet) -> Iterator[MoveSequence]:
    """For a hand of which only some cards are known. What follows a bid depends on the others."""
    legal = legal_moves(public, known)
    for move, name in enumerate(move_names(CLUBS)):
        if (legal >> move) & 1:
            yield MoveSequence((move,), name, "")


def pack_sequences(sequences: Sequence[MoveSequence]) -> Integers:
    rows = np.full((len(sequences), max(len(sequence.moves) for sequence in sequences)), _NO_MOVE)
    for row, sequence in zip(rows, sequences, strict=True):
        row[: len(sequence.moves)] = sequence.moves
    return rows


@inline
def follow_sequence(game: PackedGame, moves: Integers) -> None:
    """Make each move of a packed sequence that is legal, until it is another seat's turn."""
    public = game["public"]
    seat = public["to_move"]
    for move in moves:
        if move == _NO_MOVE or public["to_move"] != seat:
            break
        if has(legal_moves(public, game["hands"][seat]), move):
            play(game, move)


# No deal is kept in which the named players would have bid, called or named trumps otherwise.
_STRICT = {"odd_pass": 64, "odd_bid": 64, "odd_contract": 64, "patience": 256}
# A seat most likely plays as the named player. One that has played a single odd card is probably a
# person, whose other cards then say far less.
_READING_CARDS = {"odd_card": 3, "odd_player": 5, "patience": 1000}
_PILOT = 20
_MOST_TRIES = 2_000_000  # where few deals fit the play, this gives fewer samples than the effort
_FEWEST_TO_PICK_ON = 1000
_MOST_TO_BREAK_A_TIE = 2000
_SAMPLES_BETWEEN_POLLS = 200
_SHARE_WORTH_MENTIONING = 1 / 40  # of the price of a Question
_HOPELESS_SHARE = 1 / 2  # likewise


class Option(NamedTuple):
    move: str
    then: str  # the best moves to follow it with, where its player moves again at once
    pay: Estimate
    behind: Estimate  # the best move, on the same deals
    won: Estimate  # the share of the games that the seat's side wins
    is_worth_mentioning: bool  # its gap to the best
    behind_at_another_table: Estimate  # where the cards are played by another player
    is_far_behind: bool = False  # at the low end of its interval

    @property
    def holds_at_another_table(self) -> bool:
        """That it is behind."""
        return (self.behind_at_another_table.low or 0) > 0

    @property
    def is_tied(self) -> bool:
        """Whether it paid the same as the best in every deal, among the named players."""
        return _is_always_zero(self.behind)

    @property
    def is_tied_at_both_tables(self) -> bool:
        return self.is_tied and _is_always_zero(self.behind_at_another_table)

    @property
    def loses_the_tie(self) -> bool:
        return self.is_tied and self.holds_at_another_table

    @property
    def is_clearly_worse(self) -> bool:
        return not self.rivals_the_best and self.is_worth_mentioning and self.holds_at_another_table

    @property
    def is_hopeless(self) -> bool:
        return self.is_far_behind and self.is_clearly_worse

    @property
    def depends_on_the_table(self) -> bool:
        return (
            not (self.rivals_the_best or self.holds_at_another_table) and self.is_worth_mentioning
        )

    @property
    def rivals_the_best(self) -> bool:
        return (self.behind.low or 0) <= 0 and not self.loses_the_tie


def _is_always_zero(gap: Estimate) -> bool:
    return gap.low == gap.high == 0


class Advice(NamedTuple):
    options: list[Option]  # best first
    is_explained: bool  # whether the named players would have made the auction's moves

    def is_too_close(self, option: Option) -> bool:
        return option.rivals_the_best and sum(o.rivals_the_best for o in self.options) > 1


def advise(public: PublicState, hand: CardSet, seating: Seating) -> Advice:
    """The expected pay of each legal move of the seat whose turn it is.

    For a bid, the hand may lack cards. They are then sampled too. A lead may only exploit the
    assumed players' habits, so it is checked at a table where the cards are played otherwise.
    """
    rollouts, pilot, is_explained = _fitted_rollouts(public, hand, seating)
    tariff = seating.conditions.tariff
    others = pack_policies([with_other_cards(player, tariff) for player in seating.players])
    tables = rollouts, rollouts._replace(models=others)
    sequences = list(bids_for(public, hand) if _lacks_cards(public, hand) else sequences_for(pilot))
    has_choices = len({sequence.first for sequence in sequences}) < len(sequences)
    for_picking = max(rollouts.effort // 4, _FEWEST_TO_PICK_ON) if has_choices else 0
    with progress_bar(for_picking + rollouts.effort) as progress:
        # Pick the sequences on separate deals: the best of several looks too good on those.
        totals = np.zeros((3, len(sequences)), np.int64)
        for some in _sampled_pays(tables, public, sequences, for_picking, progress.update):
            totals += some.sum(axis=1)
        pays, _, other_pays = totals
        sequences = _best_for_each_move(sequences, _ranked(sequences, pays, other_pays))
        parts = _sampled_pays(tables, public, sequences, rollouts.effort, progress.update)
        pays, wins, other_pays = np.concatenate(list(parts), axis=1)

    # The named players' bids may leave only deals in which the game is decided. So a tie for the
    # best move is broken among players who bid otherwise too, on deals that fit them.
    totals = pays.sum(axis=0)
    is_tied = totals == totals.max()
    tie_pays = other_pays
    if is_tied.sum() > 1:
        tie_pays = _pays_among_others(public, hand, seating, sequences)
    order = _ranked(sequences, totals, tie_pays.sum(axis=0))
    best = order[0]
    options = []
    for at in order:
        behind = mean(*moments(pays[:, best] - pays[:, at]))
        elsewhere = tie_pays if is_tied[at] else other_pays
        option = Option(
            move=sequences[at].first,
            then=sequences[at].then,
            pay=mean(*moments(pays[:, at])),
            behind=behind,
            won=rate(int(wins[:, at].sum()), len(wins)),
            is_worth_mentioning=(behind.value or 0) >= _SHARE_WORTH_MENTIONING * tariff["question"],
            behind_at_another_table=mean(*moments(elsewhere[:, best] - elsewhere[:, at])),
            is_far_behind=(behind.low or 0) >= max(_HOPELESS_SHARE * tariff["question"], 1),
        )
        options.append(option)
    return Advice(options, is_explained)


def _fitted_rollouts(
    public: PublicState, hand: CardSet, seating: Seating
) -> tuple[Rollouts, Records, bool]:
    """Rollouts on deals that fit these players' moves, a few such deals, and `is_explained`."""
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
    return rollouts, pilot, is_explained


def _pays_among_others(
    public: PublicState, hand: CardSet, seating: Seating, sequences: Sequence[MoveSequence]
) -> Integers:
    """By deal and sequence, with other sound players in all four seats."""
    conditions = seating.conditions
    others = [
        other_sound_player(player, conditions.rules, conditions.tariff)
        for player in seating.players
    ]
    rollouts, _, _ = _fitted_rollouts(public, hand, Seating(others, conditions))
    samples = min(rollouts.effort, _MOST_TO_BREAK_A_TIE)
    parts = _sampled_pays((rollouts, rollouts), public, sequences, samples, lambda _: None)
    return np.concatenate([pays for pays, _, _ in parts])


def _draw_pilot(rollouts: Rollouts, public: PublicState, games: Records) -> int:
    """Fill the games, and return the surprise of them all."""
    return sum(
        draw_game(rollouts.sampler, rollouts.models, public, PackedGame(game)) for game in games
    )


def _ranked(sequences: Sequence[MoveSequence], pays: Integers, other_pays: Integers) -> list[int]:
    """Their places, best first. A tie is broken by the other table, and then by the lowest card."""
    return sorted(
        range(len(sequences)), key=lambda at: (-pays[at], -other_pays[at], sequences[at].heights)
    )


def _best_for_each_move(sequences: Sequence[MoveSequence], order: list[int]) -> list[MoveSequence]:
    best: dict[str, MoveSequence] = {}
    for at in order:
        best.setdefault(sequences[at].first, sequences[at])
    return list(best.values())


def _rollouts_for(
    public: PublicState, hand: CardSet, seating: Seating, surprises: dict[str, int]
) -> Rollouts:
    rollouts = new_rollouts(
        seating.policies, seating.conditions.payments, seating.conditions.effort, Stop(), surprises
    )
    take_view(rollouts.sampler, public, hand, np.uint64(players_stream(0, seating.conditions.seed)))
    if _lacks_cards(public, hand):
        rollouts.sampler["barred"][public["to_move"]] = 0
    return rollouts


def _lacks_cards(public: PublicState, hand: CardSet) -> bool:
    return bool(public["phase"] == BIDDING) and int(hand).bit_count() < TRICKS


def _sampled_pays(
    tables: tuple[Rollouts, Rollouts],
    public: PublicState,
    sequences: Sequence[MoveSequence],
    samples: int,
    report: Callable[[int], object],
) -> Iterator[Integers]:
    """The pays, the wins and the pays at the other table, each by deal and sequence, in parts."""
    packed = pack_sequences(sequences)
    for start in range(0, samples, _SAMPLES_BETWEEN_POLLS):
        count = min(_SAMPLES_BETWEEN_POLLS, samples - start)
        results = np.empty((3, count, len(sequences)), np.int64)
        _sample(*tables, public, packed, results)
        report(count)
        yield results


@kernel
def _sample(
    rollouts: Rollouts,
    others: Rollouts,
    public: PublicState,
    sequences: Integers,
    results: Integers,
) -> None:
    sampled, game, seat = rollouts.games[SAMPLED], rollouts.games[ROLLED_OUT], public["to_move"]
    for sample in range(results.shape[1]):
        draw_game(rollouts.sampler, rollouts.models, public, sampled)
        for sequence in range(len(sequences)):
            copy_record(game, sampled)
            follow_sequence(game, sequences[sequence])
            results[0, sample, sequence] = rollout_pay(rollouts, game, seat)
            declares = seat == game["public"]["declarer"] or seat == game["partner"]
            results[1, sample, sequence] = declarers_won(game) == declares
            copy_record(game, sampled)
            follow_sequence(game, sequences[sequence])
            results[2, sample, sequence] = rollout_pay(others, game, seat)


class Decision(NamedTuple):
    phase: str
    trick: int  # from 1
    made: Option  # its `behind` is what it cost
    best: Option


def advice_for(game: PlainGame, seating: Seating, known: Sequence[Card] | None = None) -> Advice:
    """The advice for the seat to move, which is given no hand but its own.

    For a bid, it may be given just the `known` cards of that hand.
    """
    compiled = compiled_game(game)
    hand = compiled["hands"][game.to_move - 1]
    if known is not None and game.phase == "bid":
        hand = dealt_cards(known)
    return advise(compiled["public"], hand, seating)


def judge_decisions(played: PlainGame, seat: int, seating: Seating) -> list[Decision]:
    """Each move at which the seat had a choice, the costliest first."""
    game = PlainGame(played.dealt, played.rules)
    decisions = []
    for mover, move in played.moves:
        if mover == seat and len(game.legal_moves()) > 1:
            options = advice_for(game, seating).options
            made = next(option for option in options if option.move == move)
            decisions.append(Decision(game.phase, len(game.trick_winners) + 1, made, options[0]))
        game.play(move)
    return sorted(decisions, key=lambda decision: -(decision.made.behind.value or 0))
