"""Games to learn card play from. At each of the pupil's choices, every card is played out.

The true deal is a fair sample of those that fit the pupil's view, so the cards' pays on it are an
unbiased comparison, and no deal needs to be sampled.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import Integers, Record, Records, inline, kernel
from dealkit.jit.splitmix import GOLDEN, draw_below, draw_bit, mix, players_stream
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import GAME, Game, deal_cards, play, start
from solo_sim.compiled.outcomes import cell_of
from solo_sim.compiled.public_state import (
    CHOOSING,
    GO_TOU,
    OVER,
    PLAYING,
    SEATS,
    TOU,
    TRICKS,
    Move,
    Seat,
    legal_moves,
)
from solo_sim.compiled.records import copy_record, on_stack
from solo_sim.compiled.rules import RULES
from solo_sim.players.master.card_features import head_for, list_card_features
from solo_sim.players.master.choice import VERDICT, distinct_cards, score_cards
from solo_sim.players.master.families import CARD_FEATURES, STATE_FEATURES, UNIT_BITS
from solo_sim.players.master.outlook import OUTLOOK, fill_outlook
from solo_sim.players.master.state_features import list_state_features
from solo_sim.players.policies import STYLE, Policies, choose_by_policy, roll_out

PUPIL = 0  # the network that is learning, in `Policies.networks`
TABLE = np.dtype([("rules", RULES), ("styles", STYLE, SEATS)], align=True)

# One decision. For the lead to a Tou, a card's reward is 1 if the Tou is made, and otherwise 0.
SAMPLE = np.dtype(
    [
        ("cards", np.int64),
        ("is_tou", np.int64),
        ("rewards", np.float32, TRICKS),
        ("heads", np.int16, TRICKS),
        ("features", np.int16, (TRICKS, STATE_FEATURES + CARD_FEATURES)),
    ],
    align=True,
)

# Beside the pay, so that it still plays sensibly where the game is decided.
CENTS_FOR_A_TRICK = 1 / 16
# An odd move now and then leads to views that its own play never would.
ODD_CARD_ONE_IN, ODD_TOU_ONE_IN = 25, 3
# A card that scores this far below the best is played out only now and then.
HOPELESS_SCORE_GAP, ALL_CARDS_ONE_IN = 5 << (UNIT_BITS - 1), 5

_MOST_SAMPLES_A_DEAL = SEATS * (TRICKS - 1)
_IN_PLAY, _TRIED, _FORESEEN = range(3)  # the places in `games`


class Club(NamedTuple):
    """Where the pupil practises. The deals go round the tables."""

    policies: Policies  # its books and networks serve every table
    tables: Records
    payments: Integers


def play_samples(club: Club, deals: Sequence[int]) -> Records:
    """The decisions of these consecutive deals at which the card made a difference."""
    samples = np.empty(_MOST_SAMPLES_A_DEAL * len(deals), SAMPLE)
    own_club = club._replace(policies=club.policies._replace(styles=np.zeros(SEATS, STYLE)))
    count = _play_deals(own_club, np.zeros(_FORESEEN + 1, GAME), deals[0], len(deals), samples)
    return samples[:count]


@kernel
def _play_deals(club: Club, games: Records, first: int, deals: int, samples: Records) -> int:
    policies, game, count = club.policies, games[_IN_PLAY], 0
    public = game["public"]
    for deal in range(first, first + deals):
        table = club.tables[deal % len(club.tables)]
        for seat in range(SEATS):
            copy_record(policies.styles[seat], table["styles"][seat])
        deal_cards(game, deal)
        start(game, table["rules"])
        random_state, is_foreseen = players_stream(deal, 0), False
        while public["phase"] != OVER:
            random_state += GOLDEN
            seat = public["to_move"]
            hand, phase = game["hands"][seat], public["phase"]
            if phase < PLAYING or policies.styles[seat]["network"] != PUPIL:
                play(game, choose_by_policy(policies, public, hand, random_state))
                continue
            legal = legal_moves(public, hand)
            if phase == CHOOSING:
                _try_tou(club, games, samples[count])
                count += 1
            else:
                legal = distinct_cards(public, legal)
                is_tou_lead = public["ending"] == TOU and not public["led"]
                cards = 0 if is_tou_lead else _worth_trying(club, game, legal, mix(random_state))
                if cards & (cards - 1):
                    count += _try_cards(club, games, cards, is_foreseen, samples[count])
                    is_foreseen = True
            if draw_below(random_state, ODD_TOU_ONE_IN if phase == CHOOSING else ODD_CARD_ONE_IN):
                if is_foreseen:
                    play(game, _foreseen_move(games))
                else:
                    play(game, choose_by_policy(policies, public, hand, random_state))
            else:
                play(game, draw_bit(~random_state, legal))
                is_foreseen = False
    return count


@kernel
def _worth_trying(club: Club, game: Game, cards: CardSet, random_state: np.uint64) -> CardSet:
    """The cards that score nearly as well as the best. Now and then it is all of them."""
    if not (cards & (cards - 1) and draw_below(random_state, ALL_CARDS_ONE_IN)):
        return cards
    public, verdict, networks = game["public"], on_stack(VERDICT), club.policies.networks
    assert networks is not None
    score_cards(networks[PUPIL], public, game["hands"][public["to_move"]], cards, verdict)
    scores, close = verdict["scores"], 0
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        close |= (scores[verdict["best"]] - scores[card] < HOPELESS_SCORE_GAP) << card
    return close


@inline
def _foreseen_move(games: Records) -> Move:
    """The next move of the game as it goes on if nobody strays from their policy."""
    return int(games[_FORESEEN]["public"]["moves"][games[_IN_PLAY]["public"]["length"]])


@inline
def _try_cards(
    club: Club, games: Records, cards: CardSet, is_foreseen: bool, sample: Record
) -> bool:
    """Play out each card. If their rewards differ, fill the sample and return True."""
    if not is_foreseen:
        copy_record(games[_FORESEEN], games[_IN_PLAY])
        roll_out(club.policies, games[_FORESEEN], np.uint64(0))
    seat, rewards = games[_IN_PLAY]["public"]["to_move"], sample["rewards"]
    untried, number, do_differ = cards, 0, False
    while untried:
        card, ended = lowest_bit(untried), _FORESEEN
        if card != _foreseen_move(games):
            ended = _TRIED
            copy_record(games[_TRIED], games[_IN_PLAY])
            play(games[_TRIED], card)
            roll_out(club.policies, games[_TRIED], np.uint64(0))
        rewards[number] = _reward(club, games[ended], seat)
        do_differ |= rewards[number] != rewards[0]
        untried, number = untried & (untried - 1), number + 1
    if do_differ:
        _describe(games[_IN_PLAY], cards, sample)
    return do_differ


@inline
def _try_tou(club: Club, games: Records, sample: Record) -> None:
    game, tried = games[_IN_PLAY], games[_TRIED]
    untried = cards = distinct_cards(game["public"], game["hands"][game["public"]["to_move"]])
    number = 0
    while untried:
        copy_record(games[_TRIED], game)
        for move in GO_TOU, lowest_bit(untried):
            play(tried, move)
        roll_out(club.policies, tried, np.uint64(0))
        sample["rewards"][number] = tried["tricks"] % TRICKS == 0
        untried, number = untried & (untried - 1), number + 1
    _describe(game, cards, sample)


@inline
def _reward(club: Club, ended: Game, seat: Seat) -> float:
    is_declarer = seat in (ended["public"]["declarer"], ended["partner"])
    tricks = ended["tricks"] if is_declarer else -ended["tricks"]
    return float(club.payments[cell_of(ended), seat] + CENTS_FOR_A_TRICK * tricks)


@kernel
def _describe(game: Game, cards: CardSet, sample: Record) -> None:
    public, outlook, features = game["public"], on_stack(OUTLOOK), sample["features"]
    hand, number = game["hands"][public["to_move"]], 0
    fill_outlook(outlook, public, hand)
    list_state_features(outlook, public, hand, features[0])
    while cards:
        card = lowest_bit(cards)
        for place in range(STATE_FEATURES):
            features[number, place] = features[0, place]
        list_card_features(outlook, public, hand, card, features[number, STATE_FEATURES:])
        sample["heads"][number] = head_for(outlook, card)
        cards, number = cards & (cards - 1), number + 1
    sample["cards"], sample["is_tou"] = number, public["phase"] == CHOOSING
