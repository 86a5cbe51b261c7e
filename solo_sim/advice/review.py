"""Looking back on a game: what each of a seat's moves cost, by what that seat knew at the time."""

from collections.abc import Sequence
from typing import NamedTuple

from dealkit.cards import Card
from solo_sim.advice.weighing import Advice, Option, advise
from solo_sim.compiled.notation import compiled_game, dealt_cards
from solo_sim.plain.game import Game
from solo_sim.players.seating import Seating


class Decision(NamedTuple):
    phase: str
    trick: int  # from 1
    made: Option  # its `behind` is what it cost
    best: Option


def advice_for(game: Game, seating: Seating, known: Sequence[Card] | None = None) -> Advice:
    """The advice for the seat to move, which is given no hand but its own.

    For a bid, it may be given just the `known` cards of that hand.
    """
    compiled = compiled_game(game)
    hand = compiled["hands"][game.to_move - 1]
    if known is not None and game.phase == "bid":
        hand = dealt_cards(known)
    return advise(compiled["public"], hand, seating)


def judge_decisions(played: Game, seat: int, seating: Seating) -> list[Decision]:
    """Each move at which the seat had a choice, the costliest first."""
    game, decisions = Game(played.dealt, played.rules), []
    for mover, move in played.moves:
        if mover == seat and len(game.legal_moves()) > 1:
            options = advice_for(game, seating).options
            made = next(option for option in options if option.move == move)
            decisions.append(Decision(game.phase, len(game.trick_winners) + 1, made, options[0]))
        game.play(move)
    return sorted(decisions, key=lambda decision: -(decision.made.behind.value or 0))
