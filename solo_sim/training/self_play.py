"""Games to learn card play from. At each of the learner's choices, every card is played out.

The true deal is a fair sample of those that fit the learner's view, so the cards' pays on it are an
unbiased comparison, and no deal needs to be sampled.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dealkit.jit.arrays import Integers
from dealkit.jit.bits import bit_count, highest_bit, lowest_bit
from dealkit.jit.kernel import Record, Records, inline, kernel
from dealkit.jit.records import copy_record, on_stack
from dealkit.jit.splitmix import GOLDEN, draw_below, draw_bit, mix, players_stream
from dealkit.nn.features import NO_FEATURE
from solo_sim.compiled.cards import Card, CardSet, has
from solo_sim.compiled.game import GAME, PackedGame, are_enough, deal_cards, play, start
from solo_sim.compiled.outcome_cell import cell_of
from solo_sim.compiled.public_state import (
    ALL_SEATS,
    CHOOSING,
    GO_TOU,
    OVER,
    PLAYING,
    RULES,
    SEATS,
    TOU,
    TRICKS,
    PackedMove,
    PublicState,
    Seat,
    as_index,
    legal_moves,
)
from solo_sim.players.inference import announced_trumps
from solo_sim.players.master.choice import SCORING, distinct_cards, score_cards
from solo_sim.players.master.features import list_card_features, list_state_features, stack_for
from solo_sim.players.master.groups import CARD_FEATURES, STATE_FEATURES, UNIT_BITS
from solo_sim.players.master.knowledge import KNOWLEDGE, fill_knowledge, partner_candidates
from solo_sim.players.policies import STYLE, Policies, roll_out
from solo_sim.solving.search import Search, most_tricks, new_search

LEARNER = 0  # the network that is learning, in `Policies.networks`
TRAINING_TABLE = np.dtype([("rules", RULES), ("styles", STYLE, SEATS)], align=True)

# One decision. For the lead to a Tou, a card's reward is 1 if the Tou is made, and otherwise 0.
EXAMPLE = np.dtype(
    [
        ("cards", np.int64),
        ("is_tou", np.int64),
        ("rewards", np.float32, TRICKS),
        ("stacks", np.int16, TRICKS),
        ("of_state", np.int16, STATE_FEATURES),
        ("of_cards", np.int16, (TRICKS, CARD_FEATURES)),
    ],
    align=True,
)

# Beside the pay, so that it still plays sensibly where the game is decided.
CENTS_FOR_A_TRICK = 1 / 16
CENTS_FOR_A_DOMINANT_CARD = 3
# An odd move now and then leads to views that its own play never would.
ODD_CARD_ONE_IN, ODD_TOU_ONE_IN = 25, 3
# A card that scores this far below the best is played out only now and then.
HOPELESS_SCORE_GAP, ALL_CARDS_ONE_IN = 5 << (UNIT_BITS - 1), 5

_MOST_EXAMPLES_A_DEAL = SEATS * (TRICKS - 1)
# The places in `games`. The foreseen game is how it ends if nobody strays from their policy.
_IN_PLAY, _TRIED, _FORESEEN = range(3)
_NO_MOVE = -1


class TrainingTables(NamedTuple):
    """The tables at which the learner practises. The deals go round them."""

    policies: Policies  # its books and networks serve every table
    seats: Records  # of TRAINING_TABLE
    first_tricks: Integers  # the deals go round these too, and are studied from that trick on
    payments: Integers
    search: Search


def play_examples(tables: TrainingTables, deals: Sequence[int]) -> Records:
    """The decisions of these consecutive deals at which the card made a difference."""
    examples = np.zeros(_MOST_EXAMPLES_A_DEAL * len(deals), EXAMPLE)
    policies = tables.policies._replace(styles=np.zeros(SEATS, STYLE))
    own = tables._replace(policies=policies, search=new_search())
    count = _play_deals(own, np.zeros(_FORESEEN + 1, GAME), deals[0], len(deals), examples)
    return examples[:count]


@kernel
def _play_deals(
    tables: TrainingTables, games: Records, first: int, deals: int, examples: Records
) -> int:
    count = 0
    for deal in range(first, first + deals):
        table = tables.seats[deal % len(tables.seats)]
        for seat in range(SEATS):
            copy_record(tables.policies.styles[seat], table["styles"][seat])
        deal_cards(games[_IN_PLAY], deal)
        start(games[_IN_PLAY], table["rules"])
        first_trick = tables.first_tricks[deal % len(tables.first_tricks)]
        count += _play_game(tables, games, first_trick, players_stream(deal, 0), examples[count:])
    return count


@inline
def _play_game(
    tables: TrainingTables,
    games: Records,
    first_trick: int,
    random_state: np.uint64,
    examples: Records,
) -> int:
    game, count = games[_IN_PLAY], 0
    public = game["public"]
    _play_out(tables, games, _FORESEEN, _NO_MOVE, random_state)
    while public["phase"] != OVER:
        random_state = mix(random_state)
        seat, phase, move = public["to_move"], public["phase"], _foreseen_move(games)
        is_studied = phase >= PLAYING and public["tricks_played"] >= first_trick
        if is_studied and tables.policies.styles[seat]["network"] == LEARNER:
            legal = legal_moves(public, game["hands"][seat])
            if phase == CHOOSING:
                _try_tou(tables, games, random_state, examples[count])
                count += 1
            elif public["ending"] != TOU or public["led"]:  # the lead to a Tou has been tried
                legal = distinct_cards(public, legal)
                count += _try_cards(tables, games, legal, random_state, examples[count])
            odd_one_in = ODD_TOU_ONE_IN if phase == CHOOSING else ODD_CARD_ONE_IN
            odd_move = draw_bit(random_state + GOLDEN, legal)
            if odd_move != move and not draw_below(random_state - GOLDEN, odd_one_in):
                move = odd_move
                _play_out(tables, games, _FORESEEN, move, random_state)
        play(game, move)
    return count


@kernel
def _play_out(
    tables: TrainingTables, games: Records, place: int, move: PackedMove, random_state: np.uint64
) -> None:
    """Put the end of the game after this move at a place in `games`."""
    copy_record(games[place], games[_IN_PLAY])
    if move != _NO_MOVE:
        play(games[place], move)
    roll_out(tables.policies, games[place], random_state)


@kernel
def _worth_trying(
    tables: TrainingTables, game: PackedGame, cards: CardSet, random_state: np.uint64
) -> CardSet:
    """The cards that score nearly as well as the best. Now and then it is all of them."""
    if not (cards & (cards - 1) and draw_below(random_state, ALL_CARDS_ONE_IN)):
        return cards
    public, scoring, networks = game["public"], on_stack(SCORING), tables.policies.networks
    assert networks is not None
    score_cards(networks[LEARNER], public, game["hands"][public["to_move"]], cards, scoring)
    scores, close = scoring["scores"], 0
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        close |= (scores[scoring["best"]] - scores[card] < HOPELESS_SCORE_GAP) << card
    return close


@inline
def _foreseen_move(games: Records) -> PackedMove:
    return int(games[_FORESEEN]["public"]["moves"][games[_IN_PLAY]["public"]["length"]])


@inline
def _try_cards(
    tables: TrainingTables, games: Records, legal: CardSet, random_state: np.uint64, example: Record
) -> bool:
    """Play out the cards. If their rewards differ, fill the example and return True."""
    untried = cards = _worth_trying(tables, games[_IN_PLAY], legal, ~random_state)
    seat, rewards = games[_IN_PLAY]["public"]["to_move"], example["rewards"]
    hand, dominant = games[_IN_PLAY]["hands"][seat], NO_CARD
    if cards == hand and bit_count(hand) == 2:
        dominant = dominant_card(tables.search, games[_IN_PLAY]["public"], hand)
    number, do_differ = 0, False
    while untried:
        card = lowest_bit(untried)
        place = _FORESEEN if card == _foreseen_move(games) else _TRIED
        if place == _TRIED:
            _play_out(tables, games, place, card, random_state)
        rewards[number] = _reward(tables, games[place], seat)
        rewards[number] += CENTS_FOR_A_DOMINANT_CARD * (card == dominant)
        do_differ |= rewards[number] != rewards[0]
        untried, number = untried & (untried - 1), number + 1
    if do_differ:
        _describe(games[_IN_PLAY], cards, example)
    return do_differ


@inline
def _try_tou(
    tables: TrainingTables, games: Records, random_state: np.uint64, example: Record
) -> None:
    game, tried = games[_IN_PLAY], games[_TRIED]
    untried = cards = distinct_cards(game["public"], game["hands"][game["public"]["to_move"]])
    number = 0
    while untried:
        copy_record(tried, game)
        for move in GO_TOU, lowest_bit(untried):
            play(tried, move)
        roll_out(tables.policies, tried, random_state)
        example["rewards"][number] = tried["tricks"] % TRICKS == 0
        untried, number = untried & (untried - 1), number + 1
    _describe(game, cards, example)


@inline
def _reward(tables: TrainingTables, ended: PackedGame, seat: Seat) -> float:
    is_declarer = seat in (ended["public"]["declarer"], ended["partner"])
    tricks = ended["tricks"] if is_declarer else -ended["tricks"]
    return float(tables.payments[cell_of(ended), seat] + CENTS_FOR_A_TRICK * tricks)


@kernel
def _describe(game: PackedGame, cards: CardSet, example: Record) -> None:
    public, knowledge = game["public"], on_stack(KNOWLEDGE)
    hand, number = game["hands"][public["to_move"]], 0
    fill_knowledge(knowledge, public, hand)
    count = list_state_features(knowledge, public, hand, example["of_state"])
    example["of_state"][count:] = NO_FEATURE
    while cards:
        card = lowest_bit(cards)
        list_card_features(knowledge, public, hand, card, example["of_cards"][number])
        example["stacks"][number] = stack_for(knowledge, card)
        cards, number = cards & (cards - 1), number + 1
    example["cards"], example["is_tou"] = number, public["phase"] == CHOOSING


# The last two tricks, in every deal that fits a view.
#
# Where one card wins just one deal in ninety more than the other, self-play would take very long
# to notice. So the learner is told.

NO_CARD = -1
_HANDS = np.dtype([("hands", np.int64, SEATS)])


@kernel
def dominant_card(search: Search, public: PublicState, hand: CardSet) -> Card:
    """The one of the last two cards that is never worse with open hands, and sometimes better."""
    hands, low, high = on_stack(_HANDS)["hands"], lowest_bit(hand), highest_bit(hand)
    me, unseen = public["to_move"], public["unplayed"] & ~hand
    left, opposite, right = as_index(me + 1), as_index(me + 2), as_index(me + 3)
    hands[me], least, most = hand, 0, 0
    lefts = unseen
    while lefts and not least < 0 < most:
        opposites = unseen ^ lefts if _may_hold(public, hand, left, lefts) else 0
        while opposites:
            rights = unseen ^ lefts ^ opposites
            if _may_hold(public, hand, opposite, opposites) and _may_hold(
                public, hand, right, rights
            ):
                hands[left], hands[opposite], hands[right] = lefts, opposites, rights
                lead = _wins(search, public, hands, high) - _wins(search, public, hands, low)
                least, most = min(least, lead), max(most, lead)
            opposites = (opposites - 1) & (unseen ^ lefts)  # the next subset
        lefts = (lefts - 1) & unseen
    return high if least == 0 < most else low if least < 0 == most else NO_CARD


@kernel
def _may_hold(public: PublicState, hand: CardSet, seat: Seat, cards: CardSet) -> bool:
    """Whether these may be all the cards that another seat has left."""
    if bit_count(cards) != TRICKS - bit_count(public["played"][seat]):
        return False
    denied = public["shown_void"][seat] | announced_trumps(public, ALL_SEATS ^ (1 << seat))
    if not has(partner_candidates(public, hand), seat):
        denied |= public["called"]
    return not cards & denied


@kernel
def _wins(search: Search, public: PublicState, hands: Integers, card: Card) -> int:
    """1 if the side to move wins by this card, with open hands."""
    me, place, begun = public["to_move"], SEATS - bit_count(public["yet_to_play"]), 1 << card
    for back in range(1, place + 1):
        begun |= 1 << public["moves"][public["length"] - back]
    whole, declarers, tricks = on_stack(_HANDS)["hands"], 0, 0
    for seat in range(SEATS):
        whole[seat] = hands[seat] | (public["played"][seat] & begun)
        if seat == public["declarer"] or (hands[seat] | public["played"][seat]) & public["called"]:
            declarers, tricks = declarers | (1 << seat), tricks + public["taken"][seat]
    tricks += most_tricks(search, whole, as_index(me - place), declarers, begun)
    return int(are_enough(tricks, public["ending"]) == has(declarers, me))
