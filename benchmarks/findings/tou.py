"""When a Tou pays: four of `master` meet the same deals, always stopping and never stopping."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from dealkit.stats.intervals import Estimate, mean, rate
from dealkit.stats.moments import moments
from solo_sim.compiled.notation import written_moves
from solo_sim.plain.cards import TRUMP, deal_hands, height, suit_of
from solo_sim.plain.game import PlainGame, Rules, replay
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.master.choice import CERTAIN
from solo_sim.players.names import parse_player
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.simulation import simulate

HOLDINGS = (
    "Two sure tricks",
    "The best trump and a lower trump",
    "The best trump and a suit's top card",
    "The best trump, and a plain card that can be beaten",
    "No trump is left, and one of your cards can be beaten",
    "Another player, friend or not, holds the best trump",
)
SIDES = ("alone", "with others")


def holding(game: PlainGame) -> str:
    """The last two cards of the player on lead, beside the six that it cannot see."""
    trumps, hand = game.trumps, game.hands[game.to_move]
    unseen = [card for seat in game.hands if seat != game.to_move for card in game.hands[seat]]
    mine = [card for card in hand if suit_of(card, trumps) == TRUMP]
    out = sum(suit_of(card, trumps) == TRUMP for card in unseen)
    tops = [
        card
        for card in hand
        if not any(
            suit_of(other, trumps) == suit_of(card, trumps)
            and height(other, trumps) > height(card, trumps)
            for other in unseen
        )
    ]
    if out and not set(mine) & set(tops):
        return HOLDINGS[5]
    if (len(tops) == 2 and (out <= 1 or len(mine) == 2)) or (len(mine) == 2 and out == 1):
        return HOLDINGS[0]
    if not mine:
        return HOLDINGS[4]
    return HOLDINGS[1 if len(mine) == 2 else 2 if len(tops) == 2 else 3]


def tou_by_holding(deals: range) -> Iterator[tuple[str, str, Estimate, Estimate]]:
    """The side, the holding, how often the Tou is made, and what it gains over stopping."""
    conditions, master = GameConditions(), parse_player("master", Rules(), DEFAULT_TARIFF)
    always, never = (Seating([master] * 4, conditions) for _ in range(2))
    always.policies.styles["tou_odds"], never.policies.styles["tou_odds"] = -CERTAIN, CERTAIN
    tous, stops = simulate(deals, always), simulate(deals, never)
    gains = defaultdict(list)
    for number in np.flatnonzero(tous["cell"] != stops["cell"]):
        game = replay(
            deal_hands(deals[number]), conditions.rules, written_moves(stops[number])[:-1]
        )
        gain = (
            conditions.payments[tous[number]["cell"]] - conditions.payments[stops[number]["cell"]]
        )
        is_alone = game.game == "solo" and game.to_move == game.declarer
        gains[SIDES[not is_alone], holding(game)].append(gain[game.to_move - 1])
    for side in SIDES:
        for held in HOLDINGS:
            cents = np.array(gains[side, held], np.int64)
            yield side, held, rate(int((cents > 0).sum()), len(cents)), mean(*moments(cents))
