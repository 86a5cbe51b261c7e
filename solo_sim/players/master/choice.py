"""Choosing a card, or between stop and Tou, by the network."""

import numpy as np

from dealkit.jit.bits import highest_bit, lowest_bit
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.records import on_stack
from dealkit.jit.vectors import load
from dealkit.nn.network import (
    Network,
    activations_dtype,
    output_with_shortcut,
    with_features,
)
from solo_sim.compiled.cards import HEARTS, SPADILLE, CardSet, above, beaters, has, suit_of
from solo_sim.compiled.public_state import CHOOSING, GO_TOU, STOP, Move, MoveSet, PublicState
from solo_sim.players.master.card_features import head_for, list_card_features
from solo_sim.players.master.families import CARD_FEATURES, DEFENDER, SHAPE, STATE_FEATURES
from solo_sim.players.master.knowledge import OUTLOOK, Outlook, fill_outlook
from solo_sim.players.master.stakes import CERTAIN, is_sure_tou
from solo_sim.players.master.state_features import list_state_features
from solo_sim.players.styles import Style

VERDICT = np.dtype([("outlook", OUTLOOK), ("best", np.int64), ("scores", np.int32, SPADILLE + 1)])
_FEATURES = np.dtype([("state", np.uint16, STATE_FEATURES), ("card", np.uint16, CARD_FEATURES)])
_ACTIVATIONS = activations_dtype(SHAPE)
_BELOW_ANY_SCORE = -(1 << 40)
_ALL_MATADORS = 3


@kernel
def choose_by_network(
    network: Network, style: Style, public: PublicState, hand: CardSet, legal: MoveSet
) -> Move:
    """The card with the best score. A Tou is played if its best lead has the odds that it needs."""
    is_choice = public["phase"] == CHOOSING
    cards = distinct_cards(public, hand if is_choice else legal)
    if not (is_choice or cards & (cards - 1)):
        return lowest_bit(cards)

    verdict = on_stack(VERDICT)
    score_cards(network, public, hand, cards, verdict)
    best: Move = verdict["best"]
    outlook, odds = verdict["outlook"], verdict["scores"][best]
    if outlook["is_tou"] and not public["led"] and is_sure_tou(hand, outlook["unseen"]):
        best, odds = highest_bit(hand), CERTAIN  # the network can be in doubt of a rare one
    if is_choice:
        needed = _odds_needed(style, public, outlook)
        return GO_TOU if min(odds, CERTAIN) > needed else STOP
    return best


@inline
def score_cards(
    network: Network, public: PublicState, hand: CardSet, cards: CardSet, verdict: Record
) -> None:
    """Fill a zeroed verdict."""
    outlook, features, activations = verdict["outlook"], on_stack(_FEATURES), on_stack(_ACTIVATIONS)
    fill_outlook(outlook, public, hand)
    list_state_features(outlook, public, hand, features["state"])
    nothing = load(activations["zeros"], activations["zeros"])
    state = with_features(nothing, network, features["state"], STATE_FEATURES)

    best, best_score = 0, _BELOW_ANY_SCORE
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        list_card_features(outlook, public, hand, card, features["card"])
        accumulator = with_features(state, network, features["card"], CARD_FEATURES)
        score = output_with_shortcut(network, accumulator, head_for(outlook, card), activations)
        verdict["scores"][card] = score
        best, best_score = card if score > best_score else best, max(score, best_score)
    verdict["best"] = best


@inline
def distinct_cards(public: PublicState, legal: CardSet) -> CardSet:
    """One of each run of cards that do the same.

    It is the highest if that is the best in the trick so far, which shows a friend how safe it is.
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
def _odds_needed(style: Style, public: PublicState, outlook: Outlook) -> int:
    matadors = outlook["their_matadors"] if outlook["role"] == DEFENDER else outlook["our_matadors"]
    in_hearts = int(public["trumps"] == HEARTS)
    return int(style["tou_odds"][public["game"], in_hearts, int(matadors == _ALL_MATADORS)])
