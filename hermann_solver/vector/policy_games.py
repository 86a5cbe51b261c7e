"""Whole games of a batched policy, which is asked once for the next move of all of them."""

import numpy as np

from dealkit.bots.policies import PolicyBot
from dealkit.episodes import BEGIN, CUT_OFF, ILLEGAL_ACTION, RUNNING
from dealkit.errors import InputError
from dealkit.jit.kernel import Records, kernel
from dealkit.many import Numbers
from dealkit.system.threads import Stop
from hermann_solver.compiled.board import set_rules
from hermann_solver.compiled.observation import move_of
from hermann_solver.compiled.replay import lay_out_real_cards
from hermann_solver.plain.position import Rules
from hermann_solver.players.built_in import own_table
from hermann_solver.players.limits import LONGEST_GAME
from hermann_solver.players.whole_games import OUTCOME, CardTable, referee
from hermann_solver.vector.episodes import HermannEpisodes, Terms
from hermann_solver.vector.games import Games

_TERMS = Terms(pays_for_cards=False, ends_on_repeat=True, max_steps=LONGEST_GAME)


def play_policy(bot: PolicyBot, deals: range, rules: Rules, stop: Stop) -> Records:
    """An outcome for each deal, which is not to be trusted after the stop."""
    episodes = HermannEpisodes(len(deals), rules, _TERMS)
    episodes.start_games(Games.deal(deals, rules._asdict()))  # type: ignore[arg-type]
    places = np.arange(len(deals))
    steps = episodes.step(places, np.full(len(deals), BEGIN))
    movers = [places[:0]]
    actions_made = [places[:0]]
    while not stop.is_set():
        if CUT_OFF in steps.endings:
            deal = deals[places[steps.endings == CUT_OFF][0]]
            raise InputError(f"deal {deal}, move {LONGEST_GAME + 1}: the game does not end")
        goes_on = steps.endings == RUNNING
        places = places[goes_on]
        if not len(places):
            break
        actions = bot.actions(steps.observations[goes_on], steps.masks[goes_on])
        steps = episodes.step(places, actions)
        is_made = steps.endings != ILLEGAL_ACTION  # which resigns
        movers.append(places[is_made])
        actions_made.append(actions[is_made])
    return _refereed(deals, rules, np.concatenate(movers), np.concatenate(actions_made))


def _refereed(deals: range, rules: Rules, movers: Numbers, actions: Numbers) -> Records:
    table = own_table()
    set_rules(table.state["real"], rules)
    lines = actions[np.argsort(movers, kind="stable")]
    lengths = np.bincount(movers, minlength=len(deals))
    outcomes: Records = np.zeros(len(deals), OUTCOME)
    _referee_each(table, deals.start, lines, lengths, outcomes)
    return outcomes


@kernel
def _referee_each(
    table: CardTable, first: int, lines: Numbers, lengths: Numbers, outcomes: Records
) -> None:
    start = 0
    for at in range(len(lengths)):
        lay_out_real_cards(table.state["real"], first + at)
        for number in range(lengths[at]):
            table.line[number] = move_of(lines[start + number])
        referee(table, lengths[at], outcomes[at])
        start += lengths[at]
