from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chisquare

from dealkit.system.threads import Stop
from solo_sim.compiled.cards import as_dealt
from solo_sim.compiled.notation import compiled_game
from solo_sim.plain.cards import PACK, SEATS, deal_hands
from solo_sim.plain.game import PlainGame, Rules
from solo_sim.players.policies import NO_NETWORK
from solo_sim.players.sampling import draw_game, take_view
from solo_sim.players.seating import written_choice
from tests.solo.games import every_turn, seated, seen

pytestmark = pytest.mark.kernels


def sampled_deals(game, count, **surprises):
    rollouts = seated("expert", game.rules.bidding).rollouts(Stop())
    for name, points in surprises.items():
        rollouts.sampler[name] = points
    real, sample = compiled_game(game), rollouts.games[0]
    take_view(rollouts.sampler, real["public"], real["hands"][game.to_move - 1], np.uint64(1))
    for _ in range(count):
        draw_game(rollouts.sampler, rollouts.models, real["public"], sample)
        hands = sample["hands"] | sample["public"]["played"]
        if game.trumps:
            hands = [as_dealt(hand, sample["public"]["trumps"]) for hand in hands]
        yield {
            seat: [card for bit, card in enumerate(PACK) if hands[seat - 1] >> bit & 1]
            for seat in SEATS
        }


@pytest.mark.parametrize("bidding", ["first", "overcall"])
@pytest.mark.parametrize("players", ["timid", "random,book,random,bold"])
def test_every_sampled_deal_gives_back_its_view(players, bidding):
    for _, _, game in every_turn(range(1, 21), seated(players, bidding)):
        for hands in sampled_deals(game, 3):
            assert [len(hand) for hand in hands.values()] == [6] * 4
            assert seen(hands, game) == seen(game.dealt, game)


def deals_that_fit(game):
    others = [seat for seat in SEATS if seat != game.to_move]
    unseen = {card for seat in others for card in game.hands[seat]}
    for first in combinations(unseen, len(game.hands[others[0]])):
        for second in combinations(unseen - set(first), len(game.hands[others[1]])):
            held = dict(zip(others, [first, second, unseen - {*first, *second}], strict=True))
            hands = {
                seat: sorted({*game.dealt[seat]} - unseen | {*held.get(seat, ())}) for seat in SEATS
            }
            if seen(hands, game) == seen(game.dealt, game):
                yield hands


def test_without_a_model_every_deal_that_fits_is_as_likely_as_the_others():
    def key(hands):
        return tuple(frozenset(hand) for hand in hands.values())

    p_values = []
    for _, _, game in every_turn(range(1, 25), seated("steady")):
        if len(game.trick_winners) == 4 and not game.trick and game.ending == "plain":
            fitting = set(map(key, deals_that_fit(game)))
            blind = {"odd_pass": 0, "odd_bid": 0, "odd_contract": 0, "odd_card": 0}
            drawn = Counter(map(key, sampled_deals(game, 20 * len(fitting), **blind)))
            assert set(drawn) == fitting
            p_values += [chisquare(list(drawn.values())).pvalue] * (len(fitting) > 1)
    assert len(p_values) > 15
    assert min(p_values) > 0.001


def test_a_soloist_is_taken_to_have_trumps():
    game = PlainGame(deal_hands(1), Rules())
    game.play("pass")
    game.play("solo:H")

    def hearts(**surprises):
        deals = sampled_deals(game, 300, **surprises)
        return np.mean([sum(card.suit == "H" for card in hands[2]) for hands in deals])

    assert hearts() > hearts(odd_bid=0) + 0.8


@pytest.mark.parametrize(("field", "least", "most"), [("book", 0.6, 1), ("master", 0, 0.15)])
def test_the_expert_sees_whether_the_others_play_by_heuristics(field, least, most):
    """Before any card, a quarter of its guesses say that they do."""
    experts, guesses = seated("expert"), []
    for deal, _, game in every_turn(range(1, 801), seated(field)):
        if len(game.trick_winners) == 3 and not game.trick:
            written_choice(experts, rollouts := experts.rollouts(Stop()), compiled_game(game), deal)
            guesses.append(NO_NETWORK in rollouts.models.styles["network"])
    assert least < np.mean(guesses) < most
