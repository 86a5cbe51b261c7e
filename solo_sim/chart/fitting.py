"""Finding the chart that earns most against three players of a book, and what it loses to them."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealkit.deals import FIRST_REPORTED_DEAL, FIRST_TUNING_DEAL
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Records
from dealkit.stats.intervals import Estimate
from dealkit.system.threads import map_chunks
from solo_sim.book.entries import SLOTS, slot_of
from solo_sim.chart.counting import Counted, Needs, Points, bids, count, first_line, holdings
from solo_sim.chart.listing import Listing, Situation
from solo_sim.chart.suits import Rule, chosen_suits, list_choices, measures, rules_tried
from solo_sim.compiled.cards import BLACK_QUEENS, SUITS
from solo_sim.compiled.outcomes import payments
from solo_sim.compiled.public_state import CALL_ACE, PASS, SEATS, pack_rules
from solo_sim.players.book_learning.contents import list_contents
from solo_sim.players.book_learning.evidence import PAY, Evidence
from solo_sim.players.book_learning.learning import LARGEST_CHUNK
from solo_sim.players.book_learning.playouts import Setup, try_deals
from solo_sim.players.duplicate import duplicate_pay
from solo_sim.players.policies import pack_policies
from solo_sim.players.seating import GameConditions
from solo_sim.players.styles import Player

Pays = NDArray[np.floating]  # totals, with a column for each slot

_FIRST_FITTING_DEAL = 4 * FIRST_TUNING_DEAL  # beyond those that a book learns from
_POINTS_TRIED = [Points(*points) for points in product((1, 2, 3), (1, 2), (1, 2, 3))]
_ROUNDS = 2
_ABOVE_EVERY_COUNT = 64
_TOU_RISKS_TRIED = range(4)


class Chart(NamedTuple):
    points: Points
    needs: dict[Situation, Needs]
    suit_rules: dict[str, Rule]  # by the kind of choice
    tou_risk: int  # the most cards that may be able to beat the second card of a Tou


class _HandGroups(NamedTuple):
    """Hands that count the same under any points, and so are counted only once."""

    examples: Records
    sizes: Integers
    pays: Pays


def fit_chart(
    player: Player,
    listing: Listing,
    deals: int,
    jobs: int,
    report: Callable[[int], object] = lambda _: None,
) -> Chart:
    """`listing` is of the player's book. `report` is called with each number of deals done."""
    fitted_on = range(_FIRST_FITTING_DEAL, _FIRST_FITTING_DEAL + deals)
    pays = _pay_of_every_bid(player, fitted_on, jobs, report)
    points, needs = _best_points(_without_mirror_images(listing), pays)
    chart = Chart(points, needs, _best_suit_rules(player, points, pays), tou_risk=0)

    follower = follower_of(chart, player, listing)
    some = fitted_on[: max(deals // 4, 2)]

    def pay_with(risk: int) -> float:
        return _pay_among(follower._replace(tou_risk=risk), player, some, jobs).value or 0

    return chart._replace(tou_risk=max(_TOU_RISKS_TRIED, key=pay_with))


def cost_against_the_book(
    chart: Chart, player: Player, listing: Listing, deals: int, jobs: int
) -> Estimate:
    """Cents a deal. The chart's player differs from the other in all but the play of the cards."""
    measured_on = range(FIRST_REPORTED_DEAL, FIRST_REPORTED_DEAL + deals)
    return _pay_among(follower_of(chart, player, listing), player, measured_on, jobs).scaled(-1)


def follower_of(chart: Chart, player: Player, listing: Listing) -> Player:
    book = player.book
    assert book
    slots = np.frombuffer(book.slots, np.int8).copy()
    for situation, rows in _without_mirror_images(listing).items():
        hands = count(rows, chart.points)
        slots[rows["entry"]] = _slots(bids(hands, first_line(hands, chart.needs[situation])))
    for choice, rows in list_choices(book):
        slots[rows["entry"]] = chosen_suits(
            chart.suit_rules[choice], measures(choice, rows, chart.points)
        )
    return player._replace(book=book._replace(slots=slots.tobytes()), tou_risk=chart.tou_risk)


def _pay_among(follower: Player, player: Player, deals: range, jobs: int) -> Estimate:
    assert player.book
    return duplicate_pay(
        follower, player, deals, GameConditions(player.book.rules, player.book.tariff), jobs
    )


def _best_points(listing: Listing, pays: Pays) -> tuple[Points, dict[Situation, Needs]]:
    """The count that earns most, with its best needs in each situation."""
    earnings = []
    needs_by_points = []
    groups = {situation: _grouped(rows, pays) for situation, rows in listing.items()}
    for points in _POINTS_TRIED:
        fits = {situation: _best_needs(hands, points) for situation, hands in groups.items()}
        earnings.append(sum(earned for earned, _ in fits.values()))
        needs_by_points.append({situation: needs for situation, (_, needs) in fits.items()})
    best = int(np.argmax(earnings))
    return _POINTS_TRIED[best], needs_by_points[best]


def _grouped(rows: Records, pays: Pays) -> _HandGroups:
    _, choices = np.unique(rows["legal"], return_inverse=True)
    black_queens = np.bitwise_count(rows["hand"] & BLACK_QUEENS)
    traits = [*holdings(rows["hand"]).reshape(len(rows), -1).T, black_queens, choices]
    keys = np.ravel_multi_index(traits, [int(trait.max()) + 1 for trait in traits])
    first, totals = _merged(keys, pays[rows["entry"]])
    return _HandGroups(rows[first], np.unique(keys, return_counts=True)[1], totals)


def _best_suit_rules(player: Player, points: Points, pays: Pays) -> dict[str, Rule]:
    assert player.book
    earned: dict[str, Any] = defaultdict(float)  # for each of the rules tried
    for choice, rows in list_choices(player.book):
        measure = measures(choice, rows, points)
        keys = np.ravel_multi_index(tuple(measure.T + 1), [_ABOVE_EVERY_COUNT] * SUITS)
        first, totals = _merged(keys, pays[rows["entry"]])
        chosen = np.array([chosen_suits(rule, measure[first]) for rule in rules_tried(choice)])
        earned[choice] += totals[np.arange(len(totals)), chosen].sum(axis=1)
    return {choice: rules_tried(choice)[int(sums.argmax())] for choice, sums in earned.items()}


def _without_mirror_images(listing: Listing) -> Listing:
    return {situation: rows[~rows["is_mirrored"]] for situation, rows in listing.items()}


def _slots(moves: Integers) -> Integers:
    slots: Integers = np.array([slot_of(move) for move in range(PASS, CALL_ACE)])[moves - PASS]
    return slots


def _pay_of_every_bid(
    player: Player, deals: range, jobs: int, report: Callable[[int], object]
) -> Pays:
    assert player.book
    rules = player.book.rules
    policies = pack_policies([player] * SEATS)
    contents = list_contents(policies, rules)
    setup = Setup(policies, pack_rules(rules), policies.books[0], contents.legal_slots)
    evidence = Evidence(contents, payments(player.book.tariff))
    chunks = map_chunks(lambda some, _: try_deals(setup, some), deals, LARGEST_CHUNK, jobs)
    with closing(chunks):
        for done, playouts in chunks:
            evidence.add(playouts)
            report(done)
    return evidence.sums[..., PAY]


def _best_needs(groups: _HandGroups, points: Points) -> tuple[float, Needs]:
    """One column's figures, each set in turn to its best, and the total that they earn."""
    hands = count(groups.examples, points)
    keys = np.ravel_multi_index(hands, [_ABOVE_EVERY_COUNT] * len(hands))
    first, totals = _merged(keys, groups.pays)
    kinds = Counted._make(column[first] for column in hands)
    counts = range(int(kinds.best.max()) + 2)
    aces = range(SUITS + 1)
    strong = int(np.quantile(hands.best.repeat(groups.sizes), 0.9))

    def best_of(tried: list[Needs]) -> tuple[float, Needs]:
        lines = first_line(kinds, np.array(tried).T[..., None])
        earned = totals[np.arange(len(totals)), _slots(bids(kinds, lines))].sum(axis=1)
        return float(earned.max()), tried[earned.argmax()]

    needs = Needs(question=strong, aces_to_pass=0, solo=strong, solo_with_black_queens=strong)
    for _ in range(_ROUNDS):
        # The two lines around the pass only make sense together.
        pairs = product(counts, aces)
        _, needs = best_of([needs._replace(question=least, aces_to_pass=n) for least, n in pairs])
        _, needs = best_of([needs._replace(solo=least) for least in counts])
        earned, needs = best_of([needs._replace(solo_with_black_queens=least) for least in counts])
    return earned, needs


def _merged(keys: Integers, pays: Pays) -> tuple[Integers, Pays]:
    """One hand for each key, since a chart cannot tell the others from it, and their pays."""
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    return first, np.array([np.bincount(kind, pays[:, slot]) for slot in range(SLOTS)], float).T
