"""Weighing the legal moves on the same sampled deals, against named players."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dealkit.cards import Card
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from dealkit.jit.splitmix import players_stream
from dealkit.stats.intervals import Estimate, mean, rate
from dealkit.stats.moments import moments
from dealkit.system.notes import progress_bar
from solo_sim.advice.playouts import Table, draw_deals, play_out
from solo_sim.advice.sequences import MoveSequence, are_alike, bids_for, sequences_for
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import GAME, PackedGame
from solo_sim.compiled.notation import compiled_game, dealt_cards
from solo_sim.compiled.public_state import BIDDING, SEATS, TRICKS, PublicState
from solo_sim.plain.game import PlainGame
from solo_sim.players.policies import pack_policies
from solo_sim.players.rollouts import LENIENT
from solo_sim.players.sampling import Sampler, draw_game, new_sampler, take_view
from solo_sim.players.seating import Seating
from solo_sim.players.stand_ins import other_sound_player, with_other_cards
from solo_sim.players.styles import Player

# No deal is kept in which the named players would have bid, called or named trumps otherwise.
_STRICT = {"odd_pass": 64, "odd_bid": 64, "odd_contract": 64, "patience": 256}
# A seat most likely plays as the named player. One that has played a single odd card is probably a
# person, whose other cards then say far less.
_READING_CARDS = {"odd_card": 3, "odd_player": 5, "patience": 1000}
_PILOT = 20
_MOST_TRIES = 2_000_000  # where few deals fit the play, this gives fewer samples than the effort
_FEWEST_TO_PICK_ON = 1000
_MOST_TO_BREAK_A_TIE = 2000
_ROUND = 500  # the deals between two looks at the trials
_FEWEST_FOR_A_FIGURE = 1000
_SURE = 4  # standard errors: with so many, a gap is beyond doubt however often it is looked at
_SHARE_WORTH_MENTIONING = 1 / 40  # of the price of a Question
_HOPELESS_SHARE = 1 / 2  # likewise


class Option(NamedTuple):
    move: str
    then: str  # the best moves to follow it with, where its player moves again at once
    pay: Estimate
    behind: Estimate  # the best move, on the same deals
    won: Estimate  # the share of the games that the seat's side wins
    is_worth_mentioning: bool  # its gap to the best
    behind_at_another_table: Estimate  # or `behind` again, where another table would change nothing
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
    tariff, seed = seating.conditions.tariff, seating.conditions.seed
    others = [with_other_cards(player, tariff) for player in seating.players]
    table, other_table = _tables(public, seating, others)
    sampler, pilot, is_explained = _fitted_sampler(table, hand, seed)
    effort = _affordable(seating.conditions.effort, sampler)
    fewest = min(max(effort // 10, _FEWEST_FOR_A_FIGURE), effort)
    far = max(_HOPELESS_SHARE * tariff["question"], 1)
    sequences = list(bids_for(public, hand) if _lacks_cards(public, hand) else sequences_for(pilot))

    # 1. Trials pick the sequences, and find the hopeless moves. They have deals of their own, so
    # no figure is flattered by a lucky pick, and none decides the size of its own sample.
    trials = 0
    if len({sequence.first for sequence in sequences}) < len(sequences):
        trials = max(effort // 4, _FEWEST_TO_PICK_ON)
    elif len(sequences) > 2 and effort >= 4 * _FEWEST_TO_PICK_ON:
        trials = _FEWEST_TO_PICK_ON
    with progress_bar(trials + effort) as progress:
        deals = draw_deals(table, sampler, seed, effort + trials)
        hopeless: set[str] = set()
        if trials:
            sequences, hopeless = _tried(table, other_table, deals[effort:], sequences, far)
        progress.update(trials)

        # 2. The figures. A hopeless move gets only the first of the deals.
        results = []
        for sequence in sequences:
            count = fewest if sequence.first in hopeless else effort
            results.append(play_out(table, deals[:count], [sequence])[:, 0])
            progress.update(effort // len(sequences))
    pays = [result[:, 0] for result in results]
    means = np.array([pay.mean() for pay in pays])

    # 3. The named players' bids may leave only deals in which the game is decided. So a tie for the
    # best move is broken among players who bid otherwise too, on deals that fit them.
    tied = [at for at in range(len(sequences)) if means[at] == means.max()]
    tie_pays = _pays_among_others(public, hand, seating, {at: sequences[at] for at in tied})
    tie_totals = np.array([tie_pays[at].sum() if at in tie_pays else 0 for at in range(len(pays))])
    order = _ranked(sequences, means, tie_totals)
    best = order[0]

    options = []
    for at in order:
        behind = _gap(pays[best], pays[at])
        option = Option(
            move=sequences[at].first,
            then=sequences[at].then,
            pay=mean(*moments(pays[at])),
            behind=behind,
            won=rate(int(results[at][:, 1].sum()), len(pays[at])),
            is_worth_mentioning=(behind.value or 0) >= _SHARE_WORTH_MENTIONING * tariff["question"],
            behind_at_another_table=behind,
            is_far_behind=(behind.low or 0) >= far,
        )
        # 4. The other table, only where it can change what is said.
        if at in tie_pays:
            option = option._replace(behind_at_another_table=_gap(tie_pays[best], tie_pays[at]))
        elif option.is_clearly_worse:
            pair = [sequences[best], sequences[at]]
            gap = _gap_at(other_table, deals[: behind.n], pair)
            option = option._replace(behind_at_another_table=gap)
        options.append(option)
    return Advice(options, is_explained)


def _tried(
    table: Table, other_table: Table, deals: Records, sequences: Sequence[MoveSequence], far: float
) -> tuple[list[MoveSequence], set[str]]:
    """The best sequence for each first move, and the hopeless moves, never the best two."""
    pays = {sequence: np.zeros(0, np.int64) for sequence in sequences}
    ways: dict[str, list[MoveSequence]] = {}  # by first move: those still in question, best first
    for sequence in sequences:
        ways.setdefault(sequence.first, []).append(sequence)
    hopeless: set[str] = set()
    for first in range(0, len(deals), _ROUND):
        moves = [move for move in ways if move not in hopeless]
        if first >= _FEWEST_TO_PICK_ON:
            moves = [move for move in moves if len(ways[move]) > 1]
        running = [sequence for move in moves for sequence in ways[move]]
        if not running:
            break
        results = play_out(table, deals[first : first + _ROUND], running)
        for at, sequence in enumerate(running):
            pays[sequence] = np.concatenate([pays[sequence], results[:, at, 0]])
        for move in moves:
            ranked = sorted(ways[move], key=lambda sequence: -pays[sequence].sum())
            ways[move] = [way for way in ranked if not _surely_leads(pays[ranked[0]], pays[way])]
        if first + _ROUND == _FEWEST_TO_PICK_ON:
            leaders = sorted((ways[move][0] for move in ways), key=lambda way: -pays[way].sum())
            top = pays[leaders[0]]
            hopeless = {way.first for way in leaders[2:] if _surely_leads(top, pays[way], far)}

    picked = []
    for candidates in ways.values():
        best = pays[candidates[0]]
        tied = [way for way in candidates if pays[way].sum() == best.sum()]
        other_totals = np.zeros(len(tied), np.int64)
        if len(tied) > 1:
            other_totals = play_out(other_table, deals[:_FEWEST_TO_PICK_ON], tied)[..., 0].sum(0)
        picked.append(tied[_ranked(tied, np.zeros_like(other_totals), other_totals)[0]])
    return picked, hopeless


def _surely_leads(pays: Integers, other_pays: Integers, margin: float = 0) -> bool:
    gaps = pays - other_pays
    return bool(gaps.mean() - margin > _SURE * gaps.std() / np.sqrt(len(gaps)))


def _gap(pays: Integers, other_pays: Integers) -> Estimate:
    """On the deals that both have."""
    shared = min(len(pays), len(other_pays))
    return mean(*moments(pays[:shared] - other_pays[:shared]))


def _gap_at(table: Table, deals: Records, pair: Sequence[MoveSequence]) -> Estimate:
    """Only its sign is told, so the first deals do if they leave no doubt of that."""
    pays = play_out(table, deals[:_FEWEST_FOR_A_FIGURE], pair)[..., 0]
    if not _surely_leads(pays[:, 0], pays[:, 1]):
        pays = np.concatenate([pays, play_out(table, deals[_FEWEST_FOR_A_FIGURE:], pair)[..., 0]])
    return _gap(pays[:, 0], pays[:, 1])


def _tables(public: PublicState, seating: Seating, others: Sequence[Player]) -> list[Table]:
    """Of the named players, and of the others. Packed together, they need the same kernels."""
    policies = pack_policies([*seating.players, *others])
    return [
        Table(public, policies._replace(styles=styles), seating.conditions.payments)
        for styles in (policies.styles[:SEATS], policies.styles[SEATS:])
    ]


def _fitted_sampler(table: Table, hand: CardSet, seed: int) -> tuple[Sampler, Records, bool]:
    """A sampler of deals that fit these players' moves, a few such deals, and `is_explained`."""
    # 1. See whether the named players could have made the auction's moves.
    pilot = np.zeros(_PILOT, GAME)
    is_explained = not _draw_pilot(_sampler_for(table.public, hand, seed, _STRICT), table, pilot)
    # 2. A second pilot finds how much surprise must be forgiven, which then holds for every sample.
    surprises = {**(_STRICT if is_explained else LENIENT), **_READING_CARDS}
    sampler = _sampler_for(table.public, hand, seed, surprises)
    _draw_pilot(sampler, table, pilot)
    sampler["patience"] = -1
    return sampler, pilot, is_explained


def _affordable(effort: int, fitted: Sampler) -> int:
    return min(effort, max(_MOST_TRIES * _PILOT // int(fitted["tries"]), _FEWEST_TO_PICK_ON))


def _pays_among_others(
    public: PublicState, hand: CardSet, seating: Seating, tied: dict[int, MoveSequence]
) -> dict[int, Integers]:
    """By deal, with other sound players in all four seats. Empty if the moves are all alike."""
    stand_ins = {
        at: next(
            other
            for other in tied.values()
            if other == sequence or are_alike(public, hand, other, sequence)
        )
        for at, sequence in tied.items()
    }
    distinct = list(dict.fromkeys(stand_ins.values()))
    if len(distinct) == 1:
        return {}
    conditions = seating.conditions
    others = [
        other_sound_player(player, conditions.rules, conditions.tariff)
        for player in seating.players
    ]
    _, table = _tables(public, seating, others)
    sampler, _, _ = _fitted_sampler(table, hand, conditions.seed)
    count = min(_affordable(conditions.effort, sampler), _MOST_TO_BREAK_A_TIE)
    results = play_out(table, draw_deals(table, sampler, conditions.seed, count), distinct)
    return {at: results[:, distinct.index(sequence), 0] for at, sequence in stand_ins.items()}


def _draw_pilot(sampler: Sampler, table: Table, games: Records) -> int:
    """Fill the games, and return the surprise of them all."""
    return sum(draw_game(sampler, table.policies, table.public, PackedGame(game)) for game in games)


def _ranked(sequences: Sequence[MoveSequence], pays: Integers, other_pays: Integers) -> list[int]:
    """Their places, best first. A tie is broken by the other table, and then by the lowest card."""
    return sorted(
        range(len(sequences)), key=lambda at: (-pays[at], -other_pays[at], sequences[at].heights)
    )


def _sampler_for(
    public: PublicState, hand: CardSet, seed: int, surprises: dict[str, int]
) -> Sampler:
    sampler = new_sampler(surprises)
    take_view(sampler, public, hand, np.uint64(players_stream(0, seed)))
    if _lacks_cards(public, hand):
        sampler["barred"][public["to_move"]] = 0
    return sampler


def _lacks_cards(public: PublicState, hand: CardSet) -> bool:
    return bool(public["phase"] == BIDDING) and int(hand).bit_count() < TRICKS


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
