"""Choosing a card, or between stop and Tou, by the network."""

from itertools import product
from math import log

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.records import on_stack
from dealkit.jit.vectors import zeros
from dealkit.nn.network import Network, output, with_features
from solo_sim.compiled.cards import (
    HEARTS,
    SPADILLE,
    TRUMPS,
    CardSet,
    above,
    beaters,
    has,
    masters,
    suit_of,
)
from solo_sim.compiled.public_state import (
    CHOOSING,
    GO_TOU,
    STOP,
    MoveSet,
    PackedMove,
    PublicState,
    legal_cards,
)
from solo_sim.plain.settlement import GAMES, Outcome, Tariff, settle
from solo_sim.players.master.features import list_card_features, list_state_features, stack_for
from solo_sim.players.master.groups import (
    CARD_FEATURES,
    DEFENDER,
    STATE_FEATURES,
    UNIT_BITS,
)
from solo_sim.players.master.knowledge import KNOWLEDGE, Knowledge, fill_knowledge
from solo_sim.players.styles import Style

SCORING = np.dtype(
    [("knowledge", KNOWLEDGE), ("best", np.int64), ("scores", np.int32, SPADILLE + 1)]
)
_FEATURES = np.dtype([("state", np.uint16, STATE_FEATURES), ("card", np.uint16, CARD_FEATURES)])
_BELOW_ANY_SCORE = -(1 << 40)
_ALL_MATADORS = 3


@kernel
def choose_by_network(
    network: Network, style: Style, public: PublicState, hand: CardSet, legal: MoveSet
) -> PackedMove:
    """The card with the best score. A Tou is played if its best lead has the odds that it needs."""
    is_choice = public["phase"] == CHOOSING
    cards = distinct_cards(public, hand if is_choice else legal)
    if not (is_choice or cards & (cards - 1)):
        return lowest_bit(cards)

    scoring = on_stack(SCORING)
    score_cards(network, public, hand, cards, scoring)
    best: PackedMove = scoring["best"]
    knowledge, odds = scoring["knowledge"], scoring["scores"][best]
    if knowledge["is_tou"] and not public["led"] and is_sure_tou(hand, knowledge["unseen"]):
        best, odds = highest_bit(hand), CERTAIN  # the network can be in doubt of a rare one
    if is_choice:
        needed = _odds_needed(style, public, knowledge)
        return GO_TOU if min(odds, CERTAIN) > needed else STOP
    return best


@inline
def score_cards(
    network: Network, public: PublicState, hand: CardSet, cards: CardSet, scoring: Record
) -> None:
    """Fill a zeroed scoring."""
    knowledge, features = scoring["knowledge"], on_stack(_FEATURES)
    fill_knowledge(knowledge, public, hand)
    count = list_state_features(knowledge, public, hand, features["state"])
    state = with_features(zeros(network["first"]), network, features["state"], count)

    best, best_score = 0, _BELOW_ANY_SCORE
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        list_card_features(knowledge, public, hand, card, features["card"])
        accumulator = with_features(state, network, features["card"], CARD_FEATURES)
        score = output(network, accumulator, stack_for(knowledge, card))
        scoring["scores"][card] = score
        best, best_score = card if score > best_score else best, max(score, best_score)
    scoring["best"] = best


@kernel
def score_legal_cards(
    network: Network, public: PublicState, hand: CardSet, scoring: Record
) -> CardSet:
    """Fill a zeroed scoring, and return the legal cards. Equivalent ones get the same score."""
    legal = legal_cards(public, hand)
    distinct = distinct_cards(public, legal)
    score_cards(network, public, hand, distinct, scoring)
    for card in range(SPADILLE + 1):
        for scored in range(SPADILLE + 1):
            span = legal & ((2 << max(card, scored)) - (1 << min(card, scored)))
            if (
                has(legal, card)
                and has(distinct, scored)
                and bit_count(distinct_cards(public, span)) == 1
            ):
                scoring["scores"][card] = scoring["scores"][scored]
    return legal


@inline
def distinct_cards(public: PublicState, legal: CardSet) -> CardSet:
    """One card from each group of equivalent legal cards.

    It is the highest if that is the best in the trick so far, to show a partner how safe the
    trick is. Otherwise it is the lowest.
    """
    dividers = (public["unplayed"] & ~legal) | public["called"]
    winners = -1
    if public["led"]:
        dividers, winners = dividers | (1 << public["best_card"]), beaters(public["best_card"])
    kept = 0
    while legal:
        lowest = lowest_bit(legal)
        ends = (dividers | ~suit_of(lowest)) & above(lowest)
        run = legal & ((ends & -ends) - 1)
        kept |= 1 << (highest_bit(run) if has(winners, lowest) else lowest)
        legal ^= run
    return kept


@inline
def _odds_needed(style: Style, public: PublicState, knowledge: Knowledge) -> int:
    matadors = (
        knowledge["their_matadors"] if knowledge["role"] == DEFENDER else knowledge["our_matadors"]
    )
    in_hearts = int(public["trumps"] == HEARTS)
    return int(style["tou_odds"][public["game"], in_hearts, int(matadors == _ALL_MATADORS)])


STAKES = (len(GAMES), 2, 2)  # the game, if in hearts, if with matadors
CERTAIN = (1 << 15) - 1  # the highest odds. A Tou that must beat them is never played.


def odds_for_tou(tariff: Tariff) -> Integers:
    """For each stake, the score at which a Tou pays as much as stopping."""
    odds = np.zeros(STAKES, np.int16)
    for game, in_hearts, matadors in product(*map(range, STAKES)):
        stopped = Outcome(
            game=GAMES[game],
            trumps="H" if in_hearts else "C",
            declarer=1,
            partner=2,
            won=True,
            ending="first",
            matadors=bool(matadors),
        )
        first = settle(stopped, tariff).value
        tou = settle(stopped._replace(ending="tou"), tariff).value
        lost = tou + first
        gained = tou - first
        needed = round(log(lost / gained) * (1 << UNIT_BITS)) if gained > 0 else CERTAIN
        odds[game, in_hearts, matadors] = needed
    return odds


@inline
def is_sure_tou(hand: CardSet, unseen: CardSet) -> bool:
    """Whether the last two cards take both tricks however the others lie, the higher led first."""
    tops, trumps_out = masters(hand, unseen), bit_count(unseen & TRUMPS)
    draws_them = trumps_out == 0 or (trumps_out == 1 and tops & TRUMPS != 0)
    has_no_loser = (tops | (hand & TRUMPS)) == hand
    return (draws_them and has_no_loser) or tops & TRUMPS == hand
