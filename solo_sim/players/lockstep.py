"""Playing many deals in which bots take part.

A call of a kernel costs more than a bid does. So one call plays every game up to its next turn of a
bot, the bots are asked, and so on until all games are over.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.bots.policies import PolicyBot, batched_bot
from dealkit.bots.scripts import blamed
from dealkit.errors import InputError, located
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records, kernel
from dealkit.jit.splitmix import players_stream
from dealkit.system.threads import Stop, StoppedError
from solo_sim.compiled.cards import CLUBS
from solo_sim.compiled.dealing import Terms
from solo_sim.compiled.game import GAME, play
from solo_sim.compiled.notation import hands_in, move_names, move_number, written_moves
from solo_sim.compiled.public_state import BIDDING, OVER, PHASES, SEATS, TRICKS, legal_moves
from solo_sim.plain.cards import PACK
from solo_sim.plain.game import BID_HEIGHTS, PlainGame, View, view_of
from solo_sim.plain.moves import Move, parse_move
from solo_sim.players.batched_policies import policys_moves
from solo_sim.players.policies import Policies
from solo_sim.players.rollouts import Rollouts
from solo_sim.players.seating import GameConditions, Seating, begin, play_on, turn_bit
from solo_sim.players.styles import Player


class Bots:
    """Those of some games: an instance for each game and seat, made when it is first asked."""

    def __init__(self, players: Sequence[Player]) -> None:
        self._players = dict(enumerate(players, 1))
        self._makers = {
            seat: player.script.new_bot for seat, player in self._players.items() if player.script
        }
        self._made: dict[int, Any] = {}

    def move(self, view: View, legal: Sequence[Move], first_random_state: int) -> Move:
        """A game is known by its players' first random state.

        Raises InputError, which names the player and the move, unless the answer is a legal move.
        """
        seed = first_random_state + view.seat
        try:
            if seed not in self._made:
                self._made[seed] = self._makers[view.seat](seed)
            bot = self._made[seed]
            try:
                answer = str(bot.choose(view, list(legal)))
            except (Exception, SystemExit) as error:
                source = self._players[view.seat].script
                raise blamed(error, source.code_file if source else None, _place(view)) from error
            return answer if answer in legal else _respelled(answer, legal, view)
        except InputError:
            with located(f"player {self._players[view.seat].name}"):
                raise


def _place(view: View) -> str:
    return f"move {len(view.moves) + 1}"


def _respelled(answer: str, legal: Sequence[Move], view: View) -> Move:
    place = _place(view)
    with located(place):
        move = parse_move(answer, view.trumps)
    if move not in legal:
        raise InputError(f"{place}, {answer!r}, is illegal: choose from {' '.join(legal)}")
    return move


Turn = tuple[View, Sequence[Move]]  # with the legal moves

_NO_ANSWER = -1
_CARDS = np.fromiter(PACK, object)
_BID_BITS = 6


def play_with_bots(deals: Integers, seating: Seating, stop: Stop, passing: Integers) -> Records:
    """The finished games. Raises StoppedError at the stop."""
    conditions = seating.conditions
    bots = Bots(seating.players)
    rollouts = seating.rollouts(stop)
    games = np.zeros(len(deals), GAME)
    states = np.empty(len(deals), np.uint64)
    answers = np.full(len(deals), _NO_ANSWER)
    legal = np.empty(len(deals), np.int64)
    bots_turns = sum(
        1 << turn_bit(seat, PHASES.index(phase))
        for seat, player in enumerate(seating.players)
        for phase in player.phases
    )
    _begin_all(games, conditions.terms, deals, passing, conditions.seed, states)
    turns = _Turns(games, conditions)
    policies = _batched_policies(seating.players)
    public = games["public"]
    while not stop.is_set():
        _advance(games, answers, seating.policies, rollouts, states, passing, bots_turns, legal)
        answers[:] = _NO_ANSWER
        is_waiting = public["phase"] != OVER
        if not (is_waiting.any() or stop.is_set()):
            return games
        for bot, (name, seats) in policies.items():
            is_asked = is_waiting & seats[public["to_move"]]
            if is_asked.any():
                with located(f"player {name}"):
                    answers[is_asked] = policys_moves(bot, games, np.flatnonzero(is_asked), deals)
            is_waiting &= ~is_asked
        bidding = np.flatnonzero(is_waiting & (public["phase"] == BIDDING))
        later = np.flatnonzero(is_waiting & (public["phase"] != BIDDING))
        for waiting, asked in (
            (bidding, turns.bids(bidding, legal)),
            (later, turns.after_bids(later)),
        ):
            moves: list[Move] = []
            try:
                for (view, choices), state in zip(asked, states[waiting].tolist(), strict=True):
                    if stop.is_set():
                        raise StoppedError
                    moves.append(bots.move(view, choices, state))
            except InputError:
                with located(f"deal {deals[waiting[len(moves)]]}"):
                    raise
            answers[waiting] = list(map(move_number, moves, public["trumps"][waiting].tolist()))
    raise StoppedError


def _batched_policies(players: Sequence[Player]) -> dict[PolicyBot, tuple[str, NDArray[np.bool_]]]:
    """Each with its name, and which seats it has."""
    bots = [batched_bot(player.script) for player in players]
    return {
        bot: (player.name, np.array([other is bot for other in bots]))
        for bot, player in zip(bots, players, strict=True)
        if bot
    }


class _Turns:
    def __init__(self, games: Records, conditions: GameConditions) -> None:
        self._games = games
        self._conditions = conditions
        self._plain: dict[int, PlainGame] = {}

    def after_bids(self, numbers: Integers) -> Iterator[Turn]:
        """From the plain engine, which follows each of these games."""
        for number in numbers.tolist():
            compiled = self._games[number]
            if number not in self._plain:
                self._plain[number] = PlainGame(hands_in(compiled["pack"]), self._conditions.rules)
            game = self._plain[number]
            for move in written_moves(compiled["public"])[len(game.moves) :]:
                game.play(move)
            yield view_of(game, game.to_move, self._conditions.tariff), game.legal_moves()

    def bids(self, numbers: Integers, legal: Integers) -> Iterator[Turn]:
        """The same for the bidding, far more quickly: a view then has just a hand and the bids."""
        public = self._games["public"]
        rules = self._conditions.rules
        tariff = dict(self._conditions.tariff)
        seats = public["to_move"][numbers]
        cards = self._games["pack"][numbers[:, None], seats[:, None] * TRICKS + np.arange(TRICKS)]
        earlier = public["moves"][numbers, :SEATS] @ (1 << _BID_BITS * np.arange(SEATS))
        # The fields of a view from `game` to `trick_winners`. By keyword, they would be slower.
        nothing_yet = None, None, None, None, None, (), ()
        for seat, hand, bids, moves in zip(
            (seats + 1).tolist(),
            zip(*_CARDS[cards.T].tolist(), strict=True),
            map(_bids_made, (earlier & ((1 << _BID_BITS * seats) - 1)).tolist()),
            map(_bids_in, legal[numbers].tolist()),
            strict=True,
        ):
            yield View._make((seat, hand, "bid", bids, *nothing_yet, rules, tariff.copy())), moves


@cache
def _bids_made(packed: int) -> tuple[tuple[int, Move], ...]:
    numbers = ((packed >> _BID_BITS * seat) % (1 << _BID_BITS) for seat in range(SEATS))
    return tuple(enumerate((move_names(CLUBS)[number] for number in numbers if number), 1))


@cache
def _bids_in(moves: int) -> tuple[Move, ...]:
    return tuple(bid for bid in ("pass", *BID_HEIGHTS) if moves >> move_number(bid, CLUBS) & 1)


@kernel
def _begin_all(
    games: Records,
    terms: Terms,
    deals: Integers,
    passing: Integers,
    seed: int,
    states: NDArray[np.uint64],
) -> None:
    for number, deal in enumerate(deals):
        begin(games[number], terms, deal, passing[number])
        states[number] = players_stream(deal, seed)


@kernel
def _advance(
    games: Records,
    answers: Integers,
    policies: Policies,
    rollouts: Rollouts | None,
    states: NDArray[np.uint64],
    passing: Integers,
    bots_turns: int,
    legal: Integers,
) -> None:
    for number in range(len(games)):
        game = games[number]
        if answers[number] != _NO_ANSWER:
            play(game, answers[number])
        play_on(game, policies, rollouts, states[number], passing[number], bots_turns)
        public = game["public"]
        legal[number] = legal_moves(public, game["hands"][public["to_move"]])
