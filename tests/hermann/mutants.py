"""The prover with mistakes built in, so that the tests can show that they would catch them.

A mistake changes one expression of the source, or two. They are compiled together, and the number
in `layout["unseen"][0]`, which only a player's view uses, says which one is made.
"""

import re
import sys
from importlib import import_module

from tests.support import ROOT

# By name: the file, an expression in it, and what takes its place.
MISTAKES = {
    "a space takes no base": (
        "states",
        "has_bit(may_move, base)",
        'has_bit(pool["placeable"], base)',
    ),
    "a space uncovers no card for the pile": (
        "states",
        "has_bit(may_move, last + 1)",
        'has_bit(pool["placeable"], last + 1)',
    ),
    "no run is piled": ("states", '(layout["pile_runs"] and pool["loose"][last])', "False"),
    "the homeless want no place": ("states", 'movers | pool["homeless"]', "movers"),
    "no deal onto a space": (
        "states",
        "is_stuck(pool, layout)",
        '(is_stuck(pool, layout) and not pool["spaces"])',
    ),
    "any base can move back": ("prover", "can_be_undone(pool, step)", "(step < 1 << 14)"),
    "one arrangement is enough": (
        "prover",
        'next_arrangement(frame["arrangement"], pool)',
        "False",
    ),
    "no run is left split": ("prover", 'layout["deal_any_time"] and pool["spaces"] > 0', "False"),
    "every loosening is harmless": ("pruning", "lacking & own_place", "0"),
    "a step is harmless before a deal": (
        "pruning",
        'board["stage"] < ROWS or board["piled"] == 0',
        'board["piled"] == 0',
    ),
    "either copy can be piled": ("pruning", "followers_place | own_place", "followers_place"),
    "either King can be piled": ("pruning", 'layout["any_king"]', "False"),
    "a step that gives a place is idle": (
        "pruning",
        "has_bit(wanting, tail_of(run) + 1)",
        "False",
    ),
    "a step whose base can move on is idle": (
        "pruning",
        "has_bit(placeable, head_of(run))",
        "False",
    ),
    "a step for the pile is idle": ("pruning", "wanted_cards(board, layout)", "0"),
    "a step is idle before a deal": (
        "pruning",
        'board["stage"] < ROWS or is_piling(step)',
        "is_piling(step)",
    ),
    "an idle step makes no place for another's base": (
        "prover",
        "wanting | (1 << head_of(run))",
        "wanting",
    ),
    "an idle step's base takes no place of another's": (
        "prover",
        "placeable | (2 << tail_of(run))",
        "placeable",
    ),
    "one place is enough for all who want it": (
        "prover",
        'without_a_place if pool["spaces"] else movers',
        "without_a_place",
    ),
    "a step sleeps on when its place is taken": (
        "pruning",
        "has_bit(moved, base_of(pool, index))",
        "is_piling(step)",
    ),
    "a step into a space sleeps": (
        "pruning",
        'has_bit(pool["placeable"], first_card(step))',
        "True",
    ),
    "a step sleeps before the pile has begun": ("pruning", 'pool["board"]["piled"] == 0', "False"),
    "a refutation forgets what was asleep": ("prover", 'known["asleep"] & ~asleep', "0"),
    "a harmless step forgets what was asleep": (
        "prover",
        'dependencies["asleep"] & frame["loosened"]',
        "0",
    ),
    "an idle step lacks nothing": ("prover", "without_a_place | (1 << head_of(run))", "0"),
    "an idle step looks at nothing": (
        "prover",
        'pool["heights"][source] - 2',
        'pool["heights"][source] - 1',
    ),
    "a pattern leaves out its deepest runs": (
        "patterns",
        'height - dependencies["unread"][index]',
        '(max(height - dependencies["unread"][index] - 1, 1))',
    ),
    "a pattern leaves out the reserve": (
        "patterns",
        '(board["aces"][0] << 4) | board["aces"][1]',
        "1",
    ),
    "a pattern forgets a piled Ace": (
        "prover",
        'child["piled"] // SERIES != pool["board"]["piled"] // SERIES',
        "False",
    ),
    "a pattern forgets a column's bottom": (
        "patterns",
        'height - dependencies["unread"][index]',
        'min(height - dependencies["unread"][index], height)',
    ),
    "an idle step lacks only its base": (
        "prover",
        "without_a_place | (1 << head_of(run))",
        "1 << head_of(run)",
    ),
    "piling several cards is harmless": (
        "prover",
        'was_harmless(pool, layout, step, dependencies["lacking"])',
        '(pool["board"]["stage"] == ROWS and child["piled"] > pool["board"]["piled"] + 2)',
    ),
    "a pattern leaves out the pile": ("patterns", "_pile_label(board)", 'board["stage"]'),
}

_MOVING = "(last_card(step) + is_piling(step))"  # the card for which a step needs room
_ROOM_IS_LEFT = (
    f'pool["places"][{_MOVING}] > 1 or pool["spaces"] > (pool["places"][{_MOVING}] <= 0)'
    f' or has_bit(pool["placeable"] & ~(1 << {_MOVING}), base_of(pool, index))'
)
MISTAKES_OF_TWO_CHANGES = {
    "a step sleeps on while there is room for it": [
        MISTAKES["a step into a space sleeps"],
        (
            "pruning",
            "has_bit(moved, base_of(pool, index))",
            f"(index == step_source(step) or not ({_ROOM_IS_LEFT}))",
        ),
    ],
}

# These only switch a reduction off.
SWITCHES = {
    "no harmless steps": (
        "prover",
        'was_harmless(pool, layout, step, dependencies["lacking"])',
        "False",
    ),
    "no idle steps": (
        "prover",
        "run_exposed_idly(pool, layout, step, wanting, placeable)",
        "NOT_IDLE",
    ),
    "no sleeping steps": ("prover", "falls_asleep(layout, pool, step)", "False"),
    "no patterns": (
        "prover",
        "matches_pattern(prover.patterns, arrival, layout, prover.cursors, unread)",
        "False",
    ),
}
CHANGES = {name: [one] for name, one in (MISTAKES | SWITCHES).items()} | MISTAKES_OF_TWO_CHANGES
NUMBERS = {name: number for number, name in enumerate(CHANGES, 1)}


def import_mutants(folder):
    """The modules `prover` and `patterns`."""
    files = [
        *(ROOT / "hermann_solver").glob("proof/*.py"),
        *(ROOT / "hermann_solver").glob("pool/*.py"),
    ]
    sources = {  # each function with a mistake needs the layout
        file.stem: file.read_text().replace("_asleep(", "_asleep(layout, ") for file in files
    }
    for name, changes in CHANGES.items():
        for module, right, wrong in changes:
            assert right in sources[module], name
            mutated = f'({wrong} if layout["unseen"][0] == {NUMBERS[name]} else ({right}))'
            sources[module] = sources[module].replace(right, mutated)
    (folder / "mutants").mkdir()
    for module, text in sources.items():
        (folder / f"mutants/{module}.py").write_text(
            re.sub(r"hermann_solver\.(proof|pool)", "mutants", text)
        )
    sys.path.append(str(folder))
    return import_module("mutants.prover"), import_module("mutants.patterns")
