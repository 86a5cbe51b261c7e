"""A seat's legal moves, each with the ways to go on where that seat moves again at once."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, inline
from solo_sim.compiled.cards import CARDS, CLUBS, RANKS, SPADILLE, CardSet, has
from solo_sim.compiled.game import PackedGame, play
from solo_sim.compiled.notation import move_names
from solo_sim.compiled.public_state import OVER, PLAYING, PackedMove, PublicState, legal_moves
from solo_sim.players.master.choice import distinct_cards

OR = ", or "  # between the ways to go on
_NO_MOVE = -1


class MoveSequence(NamedTuple):
    moves: tuple[PackedMove, ...]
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


def are_alike(public: PublicState, hand: CardSet, one: MoveSequence, other: MoveSequence) -> bool:
    """Whether they differ only in equivalent cards: of one suit, with no rival card between."""
    if public["phase"] != PLAYING or len(one.moves) != len(other.moves):
        return False
    for low, high in map(sorted, zip(one.moves, other.moves, strict=True)):
        if low == high:
            continue
        if high > SPADILLE:
            return False
        span = int(hand) & ((2 << high) - (1 << low))
        if distinct_cards(public, span).bit_count() > 1:
            return False
    return True
