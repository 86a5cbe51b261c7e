"""Positions for tests."""

import random
from collections import defaultdict
from itertools import product

from dealkit.cards import RANKS, Card
from hermann_solver.plain import engine
from hermann_solver.plain.position import COLUMNS, PACK, Column, Position


def rules_id(rules):
    return "-".join(rules)


def wander(deal, rules, moves):
    """The position after some random moves."""
    position, rng = engine.lay_out(deal, rules), random.Random(deal)
    for _ in range(moves):
        if legal := engine.legal_moves(position):
            engine.play(position, rng.choice(legal))
    return position


def winning_order(rng, rules):
    """The two packs in an order that the pile takes."""
    spare = defaultdict(list)
    for card in rng.sample(PACK, len(PACK)):
        spare[card.rank, card.is_red].append(card)
    kings = [True, False] * 4 if rng.random() < 0.5 else [False, True] * 4
    if rules.kings == "any":
        rng.shuffle(kings)
    order: list[Card] = []
    for king_is_red, (step, rank) in product(kings, enumerate(reversed(RANKS))):
        is_red = king_is_red == (step % 2 == 0)
        order.append(spare[rank, is_red].pop(0))
    return order


def ending(seed, rules, cards, stock=0):
    """A position with `cards` cards left, spread at random over the columns and the stock."""
    rng = random.Random(seed)
    order = winning_order(rng, rules)
    pile, left = order[:-cards], rng.sample(order[-cards:], cards)
    columns = [Column() for _ in range(COLUMNS)]
    for number, card in enumerate(left[stock:]):
        columns[number if number < COLUMNS else rng.randrange(COLUMNS)].down.append(card)
    rng.shuffle(columns)
    for column in columns:
        face_down = rng.randint(0, len(column.down))
        column.down, column.up = column.down[:face_down], column.down[face_down:]
    position = Position(rules, columns, left[:stock], pile)
    engine.settle(position)
    return position
