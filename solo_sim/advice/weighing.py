"""Playing out every legal move on the same sampled deals, against named players."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dealkit.jit.kernel import Integers, kernel
from dealkit.jit.splitmix import players_stream
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.moments import moments
from dealkit.system.notes import progress_bar
from dealkit.system.threads import Stop
from solo_sim.advice.sequences import Plan, follow_plan, pack_plans, plans_for
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import GAME
from solo_sim.compiled.public_state import PublicState
from solo_sim.players.expert import OPEN_MINDED, PLAYED_OUT, SAMPLED, Mind, new_mind, pay_at_the_end
from solo_sim.players.sampling import draw_game, take_view
from solo_sim.players.seating import Seating

# No deal is kept in which the named players would have bid, called or named trumps otherwise.
_LITERAL = {"odd_pass": 64, "odd_bid": 64, "odd_contract": 64, "odd_card": 0, "patience": 256}
_PILOT = 20
_FEWEST_TO_PLAN_ON = 1000
_SAMPLES_BETWEEN_POLLS = 200


class Option(NamedTuple):
    move: str
    then: str  # the best moves to follow it with, where its player moves again at once
    pay: Estimate
    behind: Estimate  # the best move, on the same deals

    @property
    def rivals_the_best(self) -> bool:
        return self.behind.low is None or self.behind.low <= 0


class Advice(NamedTuple):
    options: list[Option]  # best first
    is_explained: bool  # whether the named players would have made the auction's moves

    def is_too_close(self, option: Option) -> bool:
        return option.rivals_the_best and sum(o.rivals_the_best for o in self.options) > 1


def advise(public: PublicState, hand: CardSet, seating: Seating) -> Advice:
    mind, pilot = _mind_for(public, hand, seating, _LITERAL), np.zeros(_PILOT, GAME)
    is_explained = not any(draw_game(mind.sampler, mind.models, public, game) for game in pilot)
    if is_explained:
        mind.sampler["patience"], mind.sampler["forgiven"] = -1, 0
    else:
        mind = _mind_for(public, hand, seating, OPEN_MINDED)
        for game in pilot:
            draw_game(mind.sampler, mind.models, public, game)

    plans = list(plans_for(pilot))
    has_choices = len({plan.first for plan in plans}) < len(plans)
    planning = max(mind.effort // 4, _FEWEST_TO_PLAN_ON) if has_choices else 0
    with progress_bar(planning + mind.effort) as progress:
        # Plans are picked on deals of their own: the best of several looks too good on those.
        totals = np.zeros(len(plans), np.int64)
        for some in _sampled_pays(mind, public, plans, planning, progress.update):
            totals += some.sum(axis=0)
        plans = _best_for_each_move(plans, totals)
        pays = np.vstack(list(_sampled_pays(mind, public, plans, mind.effort, progress.update)))

    order = np.argsort(-pays.sum(axis=0), kind="stable")
    best = pays[:, order[0]]
    options = [
        Option(
            plans[at].first,
            plans[at].then,
            mean(*moments(pays[:, at])),
            mean(*moments(best - pays[:, at])),
        )
        for at in order
    ]
    return Advice(options, is_explained)


def format_advice(advice: Advice, assumed: Sequence[str]) -> str:
    rows = (
        (
            option.move,
            format_estimate(option.pay),
            format_estimate(option.behind) if place else "",
            _remarks(advice, option),
        )
        for place, option in enumerate(advice.options)
    )
    lines = [
        format_table(["Move", "Cents", "Behind the best", ""], rows),
        f"\nFrom {advice.options[0].pay.n:,} deals that fit what you know, with 95% intervals.",
        f"It assumes that seats 1 to 4 go on as {', '.join(assumed)}.",
    ]
    if not advice.is_explained:
        lines.append(
            "Those players would seldom or never have bid like this, so it takes the hands that"
            " come closest."
        )
    return "\n".join(lines)


def _remarks(advice: Advice, option: Option) -> str:
    remarks = [f"then {option.then}"] if option.then else []
    return "; ".join(remarks + ["too close to call"] * advice.is_too_close(option))


def _best_for_each_move(plans: Sequence[Plan], totals: Integers) -> list[Plan]:
    best: dict[str, int] = {}
    for at, plan in enumerate(plans):
        if plan.first not in best or totals[at] > totals[best[plan.first]]:
            best[plan.first] = at
    return [plans[at] for at in best.values()]


def _mind_for(
    public: PublicState, hand: CardSet, seating: Seating, surprises: dict[str, int]
) -> Mind:
    mind = new_mind(seating.habits, seating.house.payments, seating.house.effort, Stop(), surprises)
    take_view(mind.sampler, public, hand, np.uint64(players_stream(0, seating.house.seed)))
    return mind


def _sampled_pays(
    mind: Mind,
    public: PublicState,
    plans: Sequence[Plan],
    samples: int,
    report: Callable[[int], object],
) -> Iterator[Integers]:
    """A few deals at a time: a row for each deal, and a column for each plan."""
    packed = pack_plans(plans)
    for start in range(0, samples, _SAMPLES_BETWEEN_POLLS):
        pays = np.empty((min(_SAMPLES_BETWEEN_POLLS, samples - start), len(plans)), np.int64)
        _sample(mind, public, packed, pays)
        report(len(pays))
        yield pays


@kernel
def _sample(mind: Mind, public: PublicState, plans: Integers, pays: Integers) -> None:
    games = mind.games
    for sample in range(len(pays)):
        draw_game(mind.sampler, mind.models, public, games[SAMPLED])
        for plan in range(len(plans)):
            games[PLAYED_OUT] = games[SAMPLED]
            follow_plan(games[PLAYED_OUT], plans[plan])
            pays[sample, plan] = pay_at_the_end(mind, games[PLAYED_OUT], public["to_move"])
