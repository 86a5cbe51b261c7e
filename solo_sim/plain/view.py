"""What one seat knows, on real cards. A user's own player is handed this."""

from typing import NamedTuple

from dealkit.cards import Card
from solo_sim.plain.game import Game, Rules
from solo_sim.plain.moves import Move
from solo_sim.plain.settlement import Tariff


class View(NamedTuple):
    seat: int
    hand: tuple[Card, ...]
    phase: str  # bid, call, trumps, card or choice
    moves: tuple[tuple[int, Move], ...]  # each with its seat
    game: str | None  # this and the declarer are None until the bidding is over
    declarer: int | None
    partner: int | None  # once this seat knows who holds the called card
    called: Card | None
    trumps: str | None
    trick: tuple[Card, ...]
    trick_winners: tuple[int, ...]
    rules: Rules
    tariff: Tariff


def view_of(game: Game, seat: int, tariff: Tariff) -> View:
    is_bidding_over = game.phase != "bid"
    return View(
        seat,
        tuple(game.hands[seat]),
        game.phase,
        tuple(game.moves),
        game.game if is_bidding_over else None,
        game.declarer if is_bidding_over else None,
        game.partner if game.knows_partner(seat) else None,
        game.called,
        game.trumps or None,
        tuple(game.trick),
        tuple(game.trick_winners),
        game.rules,
        dict(tariff),
    )
