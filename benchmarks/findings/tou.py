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

SURE = "Two sure tricks"
BEST_AND_LOWER_TRUMP = "The best trump and a lower trump"
BEST_TRUMP_AND_TOP = "The best trump and a suit's top card"
BEST_TRUMP_AND_LOSER = "The best trump, and a plain card that can be beaten"
NO_TRUMP_LEFT = "No trump is left, and one of your cards can be beaten"
BEST_TRUMP_ELSEWHERE = "Another player, friend or not, holds the best trump"
HOLDINGS = (
    SURE,
    BEST_AND_LOWER_TRUMP,
    BEST_TRUMP_AND_TOP,
    BEST_TRUMP_AND_LOSER,
    NO_TRUMP_LEFT,
    BEST_TRUMP_ELSEWHERE,
)
ALONE, WITH_OTHERS = "alone", "with others"
SIDES = (ALONE, WITH_OTHERS)


def holding(game: PlainGame) -> str:
    """The last two cards of the player on lead, beside the six that it cannot see."""
    trumps = game.trumps
    hand = game.hands[game.to_move]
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
        return BEST_TRUMP_ELSEWHERE
    if (len(tops) == 2 and (out <= 1 or len(mine) == 2)) or (len(mine) == 2 and out == 1):
        return SURE
    if not mine:
        return NO_TRUMP_LEFT
    if len(mine) == 2:
        return BEST_AND_LOWER_TRUMP
    if len(tops) == 2:
        return BEST_TRUMP_AND_TOP
    return BEST_TRUMP_AND_LOSER


def tou_by_holding(deals: range) -> Iterator[tuple[str, str, Estimate, Estimate]]:
    """The side, the holding, how often the Tou is made, and what it gains over stopping."""
    conditions = GameConditions()
    master = parse_player("master", Rules(), DEFAULT_TARIFF)
    always, never = (Seating([master] * 4, conditions) for _ in range(2))
    always.policies.styles["tou_odds"] = -CERTAIN
    never.policies.styles["tou_odds"] = CERTAIN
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
        side = ALONE if is_alone else WITH_OTHERS
        gains[side, holding(game)].append(gain[game.to_move - 1])
    for side in SIDES:
        for held in HOLDINGS:
            cents = np.array(gains[side, held], np.int64)
            yield side, held, rate(int((cents > 0).sum()), len(cents)), mean(*moments(cents))
