"""Playing out every legal move on the same sampled deals, against named players."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dealkit.batch.running import progress_bar
from dealkit.intervals import Estimate, mean
from dealkit.kernel import Integers, kernel
from dealkit.moments import moments
from dealkit.runner import Stop
from dealkit.splitmix import players_stream
from dealkit.tables import format_estimate, format_table
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.notation import move_names
from solo_sim.compiled.table import MoveSet, Table, legal_moves
from solo_sim.players.expert import OPEN_MINDED, Mind, add_sample, new_mind
from solo_sim.players.sampling import take_view
from solo_sim.players.seating import Seating

# No deal is kept in which the named players would have bid, called or named trumps otherwise.
_LITERAL = {"odd_pass": 64, "odd_bid": 64, "odd_contract": 64, "odd_card": 0, "patience": 256}
_PILOT = 20
_SAMPLES_BETWEEN_POLLS = 200


class Option(NamedTuple):
    move: str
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


def advise(table: Table, hand: CardSet, seating: Seating) -> Advice:
    legal, samples = legal_moves(table, hand), seating.house.effort
    mind = _mind_for(table, hand, seating, _LITERAL)
    pays = np.zeros((max(samples, _PILOT), legal.bit_count()), np.int64)
    is_explained = all(not _sample(mind, table, legal, pays[:1]) for _ in range(_PILOT))
    if is_explained:
        mind.sampler["patience"], mind.sampler["forgiven"] = -1, 0
    else:
        mind = _mind_for(table, hand, seating, OPEN_MINDED)
    pays = pays[:samples]
    with progress_bar(samples) as progress:
        for start in range(0, samples, _SAMPLES_BETWEEN_POLLS):
            some = pays[start : start + _SAMPLES_BETWEEN_POLLS]
            _sample(mind, table, legal, some)
            progress.update(len(some))

    names = [name for move, name in enumerate(move_names(table["trumps"])) if legal >> move & 1]
    order = np.argsort(-pays.sum(axis=0), kind="stable")
    best = pays[:, order[0]]
    options = [
        Option(names[at], mean(*moments(pays[:, at])), mean(*moments(best - pays[:, at])))
        for at in order
    ]
    return Advice(options, is_explained)


def format_advice(advice: Advice, assumed: Sequence[str]) -> str:
    rows = (
        (
            option.move,
            format_estimate(option.pay),
            format_estimate(option.behind) if place else "",
            "too close to call" if advice.is_too_close(option) else "",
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


def _mind_for(table: Table, hand: CardSet, seating: Seating, surprises: dict[str, int]) -> Mind:
    mind = new_mind(seating.habits, seating.house.payments, seating.house.effort, Stop(), surprises)
    take_view(mind.sampler, table, hand, np.uint64(players_stream(0, seating.house.seed)))
    return mind


@kernel
def _sample(mind: Mind, table: Table, legal: MoveSet, pays: Integers) -> int:
    """Fill a row of pay for each deal drawn, and return their surprise."""
    surprise = 0
    for sample in range(len(pays)):
        mind.pays[:] = 0
        surprise += add_sample(mind, table, legal)
        column = 0
        for move, pay in enumerate(mind.pays):
            if legal >> move & 1:
                pays[sample, column] = pay
                column += 1
    return surprise
