"""Solo's card play against OpenSpiel's Oh Hell, which plays tricks by the same rules."""

import pyspiel
import pytest

from solo_sim.compiled.notation import written_moves
from solo_sim.plain.cards import SEATS, deal_hands
from solo_sim.plain.game import PlainGame, Rules
from solo_sim.players.simulation import simulate
from tests.solo.games import seated

OH_HELL = pyspiel.load_game("oh_hell(players=4,num_tricks_fixed=6)")


def as_action(name, trumps):
    """The card in a pack where the black queens and the seven are the top of the trump suit."""
    matadors = ["QS", "7" + trumps, "QC"]
    if name in matadors:
        return 4 * (10 + matadors.index(name)) + "CDHS".index(trumps)
    return 4 * (1 + "7TJQKA".index(name[0])) + "CDHS".index(name[1])


def referee_for(hands, trumps):
    state = OH_HELL.new_initial_state()
    state.apply_action(6)  # tricks
    state.apply_action(3)  # the dealer
    for place in range(6):
        for seat in SEATS:
            state.apply_action(as_action(str(hands[seat][place]), trumps))
    state.apply_action("CDHS".index(trumps))  # the two of trumps is turned up
    for _ in SEATS:
        state.apply_action(state.legal_actions()[0])
    return state


@pytest.mark.parametrize("player", ["random", "steady"])
def test_openspiel_agrees_on_every_legal_card_and_every_trick(player):
    deals = range(1, 1501)
    for deal, result in zip(deals, simulate(deals, seated(player)), strict=True):
        game, referee = PlainGame(deal_hands(deal), Rules()), None
        for move in written_moves(result):
            if game.phase == "card":
                referee = referee or referee_for(game.dealt, game.trumps)
                assert referee.current_player() + 1 == game.to_move
                legal = sorted(as_action(card, game.trumps) for card in game.legal_moves())
                assert referee.legal_actions() == legal
                referee.apply_action(as_action(move, game.trumps))
            game.play(move)
        [line] = [line for line in str(referee).splitlines() if line.startswith("Tricks Won")]
        tricks = [int(count) for count in line.split()[2:]]
        assert tricks == [game.trick_winners.count(seat) for seat in SEATS]
        assert result["tricks"] == sum(tricks[seat - 1] for seat in game.declarers)
