"""The prover's pruning rules. docs/internals/proofs.md proves them.

A step is *asleep* if it was refuted in an earlier state, and no step since then has moved a copy of
its base. It would lead to nothing new.

Once the stock is gone, a step is *harmless* if it used up only places that no card lacked in the
refutation that followed. It then cost nothing, so the state's other steps need not be tried.

Then, too, a step is *idle* if it leaves no space, and allows no step that was not allowed before.
It can wait until it does.

And a longer choice of an open run is *needless* if the refutation of a shorter one lacked neither
its place nor its further cards.

While there is stock, under `deal=stuck`, a step onto a place is *unrivalled* if no other copy of
its base came up in the refutation that followed. Every line to a deal takes it, so it can be first.
"""

from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import inline
from hermann_solver.compiled.board import CARDS, ROWS, Layout
from hermann_solver.compiled.column import ACES, CYCLE, SERIES, Card, CardSet, is_king
from hermann_solver.compiled.moves import wanted_cards
from hermann_solver.pool.states import (
    LOOSE,
    Pool,
    PoolStep,
    base_of,
    first_card,
    is_piling,
    last_card,
    step_source,
)
from hermann_solver.proof.open_runs import Cover, barred_tail
from hermann_solver.proof.refutations import UNPILED, Dependencies


@inline
def was_harmless(pool: Pool, layout: Layout, step: PoolStep, lacking: CardSet) -> bool:
    """`lacking` is from the refutation of the state that the step leads to."""
    board, card = pool["board"], first_card(step)
    # The step might decide what a deal covers, or which King starts the pile.
    if board["stage"] < ROWS or board["piled"] == 0:
        return False
    own_place, followers_place = 1 << card, 1 << (card + 1)
    if not is_piling(step):
        return not lacking & own_place
    if last_card(step) != card or (layout["any_king"] and is_king(card)):
        return False
    # Another copy could have been piled in place of a base, and so have left a place.
    used = followers_place if step_source(step) == LOOSE else followers_place | own_place
    return not lacking & used


@inline
def was_unrivalled(pool: Pool, layout: Layout, step: PoolStep, lacking: CardSet) -> bool:
    """`lacking` is as for a harmless step. With stock left, it has every card that stirred."""
    board, is_onto_a_place = pool["board"], falls_asleep(pool, step)
    is_owed = is_onto_a_place and board["stage"] < ROWS and not layout["deal_any_time"]
    return bool(is_owed and board["piled"] != 0 and not has_bit(lacking, first_card(step)))


@inline
def may_be_idle(pool: Pool, layout: Layout, step: PoolStep) -> bool:
    """Whether it depends on the run that the step brings up."""
    board = pool["board"]
    if board["stage"] < ROWS or is_piling(step) or pool["heights"][step_source(step)] == 1:
        return False
    fills_the_last_space = pool["spaces"] == 1 and pool["places"][first_card(step)] <= 0
    return bool(fills_the_last_space or (pool["spaces"] == 0 and not layout["pile_runs"]))


@inline
def is_of_no_use(
    pool: Pool,
    layout: Layout,
    step: PoolStep,
    run: tuple[CardSet, CardSet, CardSet],
    wanting: CardSet,
    placeable: CardSet,
) -> bool:
    """Whether the run that such a step brings up leaves it idle, whichever choice it is.

    It must make no place for a `wanting` card, and its base must not be `placeable`.
    """
    heads, tails, cards = run
    for_the_pile = ACES | wanted_cards(pool["board"], layout)
    helps_the_pile = (cards | (1 << first_card(step))) & for_the_pile
    gives_a_place = wanting & (tails << 1)
    can_move_on = placeable & heads
    return not (helps_the_pile or gives_a_place or can_move_on)


@inline
def needless_tails(
    pool: Pool, cover: Cover, layout: Layout, deal: int, tail: Card, refutation: Dependencies
) -> CardSet:
    """With the stock gone, the longer tails of an open run that are refuted with this one."""
    board = pool["board"]
    # Another run would take the longer tail in exchange, so it must be barred for none.
    columns, barred = int(cover["open"]), 0
    while columns:
        index, columns = lowest_bit(columns), without_lowest_bit(columns)
        barred |= barred_tail(layout, deal, index)
    # The pile never got to take any card from `tail` + 1 to the one before `first_wanted`.
    # Where either King will do, it may come to a card of either series.
    period = SERIES if layout["any_king"] or board["piled"] == 0 else CYCLE
    distance = (tail + 1 - board["needed"] + CYCLE) % period
    if distance <= CARDS - board["piled"] - refutation["unread"][UNPILED]:
        return 0
    first_wanted = tail + 1 + period - distance
    return int(((1 << first_wanted) - 1) & ~barred & ~(refutation["lacking"] >> 1))


@inline
def still_asleep(pool: Pool, step: PoolStep, asleep: int) -> int:
    """Of these columns, those that the step does not wake."""
    # Before the pile has begun, the order of the steps may decide which King starts it.
    if pool["board"]["piled"] == 0:
        return 0
    columns, moved = asleep, (2 << (last_card(step) + is_piling(step))) - (1 << first_card(step))
    while columns:
        index, columns = lowest_bit(columns), without_lowest_bit(columns)
        asleep ^= has_bit(moved, base_of(pool, index)) << index
    return asleep


@inline
def falls_asleep(pool: Pool, step: PoolStep) -> bool:
    """Whether a refuted step sleeps in its state's later children: it puts a base on a place."""
    return not is_piling(step) and has_bit(pool["placeable"], first_card(step))
