"""The prover's three pruning rules. docs/internals/proofs.md proves them.

A step is *asleep* if it was refuted in an earlier state, and no step since then has moved a copy of
its base. It would lead to nothing new.

Once the stock is gone, a step is *harmless* if it used up only places that no card lacked in the
refutation that followed. It then cost nothing, so the state's other steps need not be tried.

Then, too, a step is *idle* if it leaves no space, and allows no step that was not allowed before.
It can wait until it does.
"""

from dealkit.jit.bits import has_bit, lowest_bit, without_lowest_bit
from dealkit.jit.kernel import inline
from hermann_solver.compiled.board import ROWS, Layout, take_run
from hermann_solver.compiled.column import (
    ACES,
    CardSet,
    Run,
    cards_of,
    head_of,
    is_king,
    tail_of,
    without_top_run,
)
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


NOT_IDLE = 0


@inline
def run_exposed_idly(
    pool: Pool, layout: Layout, step: PoolStep, wanting: CardSet, placeable: CardSet
) -> Run:
    """The run that an idle step exposes, or NOT_IDLE.

    It must make no place for a `wanting` card, and its base must not be `placeable`.
    """
    board, source = pool["board"], step_source(step)
    if board["stage"] < ROWS or is_piling(step) or pool["heights"][source] == 1:
        return NOT_IDLE
    fills_the_last_space = pool["spaces"] == 1 and not has_bit(placeable, first_card(step))
    if not (fills_the_last_space or (pool["spaces"] == 0 and not layout["pile_runs"])):
        return NOT_IDLE
    run, _ = take_run(layout, source, without_top_run(board["columns"][source]))
    for_the_pile = ACES | wanted_cards(board, layout)
    helps_the_pile = (cards_of(run) | (1 << first_card(step))) & for_the_pile
    gives_a_place = has_bit(wanting, tail_of(run) + 1)
    can_move_on = has_bit(placeable, head_of(run))
    return NOT_IDLE if helps_the_pile or gives_a_place or can_move_on else run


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
