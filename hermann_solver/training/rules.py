"""The rules under which a training deal is played."""

from hermann_solver.plain.position import EVERY_RULES, Rules

# Two deals in three are played under the default rules.
RULES_IN_TURN = [Rules()] * 13 + EVERY_RULES


def training_rules(deal: int) -> Rules:
    return RULES_IN_TURN[deal % len(RULES_IN_TURN)]
