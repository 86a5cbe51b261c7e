"""The house rules, as the one record that kernels read them from."""

from typing import NewType

import numpy as np

from dealkit.jit.kernel import Record, new_record
from solo_sim.plain.game import Rules

PackedRules = NewType("PackedRules", Record)

# Each field is named after the attribute of `Rules` that fills it.
RULES = np.dtype([("may_overcall", np.int64)], align=True)


def pack_rules(rules: Rules) -> PackedRules:
    packed = new_record(RULES)
    for name in RULES.names or ():
        packed[name] = getattr(rules, name)
    return PackedRules(packed)
