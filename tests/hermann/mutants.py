"""The prover with mistakes built in, so that the tests can show that they would catch them.

A mistake changes one expression of the source, or two. They are compiled together, and `PLANTED`
says which one is made.
"""

import atexit
import re
import shutil
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic

from tests.support import ROOT

PLANTED = np.zeros(1, np.int64)
binding.add_symbol("planted_mistake", PLANTED.ctypes.data)


@intrinsic
def planted(_typing):
    """`PLANTED[0]`, which numba would take for a constant."""

    def emit(context, builder, _signature, _args):
        return builder.load(context.get_c_value(builder, ir.IntType(64), "planted_mistake"))

    return types.int64(), emit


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
    "any base can move back": ("frames", "can_be_undone(pool, step)", "(step < 1 << 14)"),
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
        "wanting & (tails << 1)",
        "0",
    ),
    "a step whose base can move on is idle": (
        "pruning",
        "placeable & heads",
        "0",
    ),
    "a step for the pile is idle": ("pruning", 'wanted_cards(pool["board"], layout)', "0"),
    "a step is idle before a deal": (
        "pruning",
        'board["stage"] < ROWS or is_piling(step)',
        "is_piling(step)",
    ),
    "an idle step makes no place for another's base": (
        "frames",
        "wanting | heads",
        "wanting",
    ),
    "an idle step's base takes no place of another's": (
        "frames",
        "placeable | (tails << 1)",
        "placeable",
    ),
    "one place is enough for all who want it": (
        "frames",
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
        "frames",
        'children["asleep"] & frame["loosened"]',
        "0",
    ),
    "an idle step lacks nothing": ("frames", "without_a_place | heads", "0"),
    "an idle step looks at nothing": (
        "frames",
        'frame["pool"]["heights"][source] - 2',
        'frame["pool"]["heights"][source] - 1',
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
        "frames",
        'child["piled"] // SERIES != pool["board"]["piled"] // SERIES',
        "False",
    ),
    "a pattern forgets a column's bottom": (
        "patterns",
        'height - dependencies["unread"][index]',
        'min(height - dependencies["unread"][index], height)',
    ),
    "an idle step lacks only its base": (
        "frames",
        "without_a_place | heads",
        "heads",
    ),
    "piling several cards is harmless": (
        "frames",
        'was_harmless(pool, layout, step, children["lacking"])',
        '(pool["board"]["stage"] == ROWS and ((step >> 9) & 31) > ((step >> 4) & 31) + 1)',
    ),
    "a pattern leaves out the pile": ("patterns", "_pile_label(board)", 'board["stage"]'),
}

# Wins are too coarse for these. They are caught by what a line can reach.
MISTAKES_OF_REACH = {
    "no deal onto a space": (
        "states",
        "is_stuck(pool, layout)",
        '(is_stuck(pool, layout) and not pool["spaces"])',
    ),
    "one deal is enough": ("frames", 'next_pass(frame["odometer"], 0)', "False"),
    "no run is left split": ("open_deals", 'layout["deal_any_time"]', "False"),
    "an open run takes its shortest tail": (
        "frames",
        'without_lowest_bit(children["tails"])',
        "0",
    ),
    "an open run takes its first head": ("frames", 'without_lowest_bit(children["heads"])', "0"),
    "a dealt card always joins": ("open_deals", "others != 0", "joining == 0"),
    "a dealt card joins only if it must": ("open_deals", "joining != 0", "others == 0"),
    "a card joins the first head": (
        "open_deals",
        "choose(odometer, joining)",
        "lowest_bit(joining)",
    ),
    "a column without a card takes its shortest tail": (
        "open_deals",
        "choose(odometer, tails_for(cover, head))",
        "lowest_bit(tails_for(cover, head))",
    ),
    "the last cleared columns stay empty": ("open_deals", "empty > 0", "filled == 0"),
    "a run with two choices is forced": (
        "open_runs",
        "not without_lowest_bit(tails)",
        "(not without_lowest_bit(without_lowest_bit(tails)))",
    ),
    "a barred choice drops the deal": (
        "open_runs",
        "tails_for(cover, head) & ~barred_tail(layout, deal, index)",
        "0",
    ),
    "a key leaves out the open runs": ("open_runs", 'cover["open"] != 0', "False"),
    "a label leaves out the tails": (
        "open_runs",
        '_hashes(cover["tails"], tails, 3)[0] + _hashes(cover["joined"], joined, 5)[0]',
        "np.uint64(0)",
    ),
    "an idle step looks at its shortest choice": (
        "open_runs",
        "tails | tails_for(cover, head)",
        "1 << lowest_bit(tails_for(cover, head))",
    ),
    "a step is harmless by its last child": (
        "frames",
        'children["lacking"] | dependencies["lacking"]',
        'dependencies["lacking"]',
    ),
    "a longer choice gives no place": ("pruning", 'refutation["lacking"] >> 1', "0"),
    "a longer choice has nothing for the pile": (
        "pruning",
        'CARDS - board["piled"] - refutation["unread"][UNPILED]',
        "-1",
    ),
    "no step has a rival": ("pruning", "has_bit(lacking, first_card(step))", "False"),
    "a step is owed under any-time": ("pruning", 'layout["deal_any_time"]', "False"),
    "only a card without a place is a rival": (
        "frames",
        'movers | wanted_cards(pool["board"], layout)',
        "without_a_place",
    ),
    "an inner pattern forgets what was asleep": (
        "inner_patterns",
        'known["asleep"] & ~asleep',
        "0",
    ),
    "an inner pattern has no labels": ("inner_patterns", "is_open(runs & RUN_MASK)", "False"),
    "an inner pattern leaves out the loose cards": (
        "inner_patterns",
        "(loose[0] << 4) | loose[1]",
        "0",
    ),
    "an inner pattern leaves out the buried runs": (
        "inner_patterns",
        "column >> (BURIED_BITS + RUN_BITS * (count - 1))",
        "1",
    ),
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
        "frames",
        'was_harmless(pool, layout, step, children["lacking"])',
        "False",
    ),
    "no idle steps": ("frames", "may_be_idle(pool, layout, step)", "False"),
    "no sleeping steps": ("frames", "falls_asleep(pool, step)", "False"),
    "no unrivalled steps": (
        "frames",
        'was_unrivalled(pool, layout, step, children["lacking"])',
        "False",
    ),
    "no needless choices": (
        "frames",
        "needless_tails(pool, cover, layout, deal, tail, dependencies)",
        "0",
    ),
    "no patterns": (
        "prover",
        "matches_pattern(prover.patterns, arrival, open_runs, layout, prover.cursors, unread)",
        "False",
    ),
}
CHANGES = {name: [one] for name, one in (MISTAKES | MISTAKES_OF_REACH | SWITCHES).items()}
CHANGES |= MISTAKES_OF_TWO_CHANGES
NUMBERS = {name: number for number, name in enumerate(CHANGES, 1)}


def plant(mistake):
    PLANTED[0] = NUMBERS[mistake] if mistake else 0


@cache
def import_mutants():
    """The module `prover`."""
    files = [
        *(ROOT / "hermann_solver").glob("proof/*.py"),
        *(ROOT / "hermann_solver").glob("pool/*.py"),
    ]
    sources = {file.stem: file.read_text() for file in files}
    for name, changes in CHANGES.items():
        for module, right, wrong in changes:
            assert right in sources[module], name
            mutated = f"({wrong} if planted() == {NUMBERS[name]} else ({right}))"
            sources[module] = sources[module].replace(right, mutated)
    folder = Path(mkdtemp())
    atexit.register(shutil.rmtree, folder)
    (folder / "mutants").mkdir()
    for module, text in sources.items():
        text = re.sub(r"hermann_solver\.(proof|pool)", "mutants", text)
        (folder / f"mutants/{module}.py").write_text(f"from {__name__} import planted\n{text}")
    sys.path.append(str(folder))
    return import_module("mutants.prover")
