"""Which cards a written position leaves out, when they do not add up."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from dealkit.cards import RANKS, Card
from hermann_solver.plain.position import Rules

Kind = tuple[str, bool]  # a rank, and whether it is red

KINGS_OF_A_COLOUR = 4


def missing_cards(top: Card | None, spare: Counter[Card], rules: Rules) -> list[str]:
    """The spare cards that the best fitting pile under `top` has no place for.

    Where the pile may hold either suit of a colour, both are named.
    """
    kinds = Counter(map(_kind, spare.elements()))
    pile = min(
        _piles_under(top, rules), key=lambda pile: (kinds - pile).total() + (pile - kinds).total()
    )
    names = []
    for kind, count in (kinds - pile).items():
        cards = [str(card) for card in spare.elements() if _kind(card) == kind]
        names += [" or ".join(dict.fromkeys(cards))] * count if pile[kind] else cards
    return names


def _kind(card: Card) -> Kind:
    return card.rank, card.is_red


def _piles_under(top: Card | None, rules: Rules) -> Iterator[Counter[Kind]]:
    if top is None:
        yield Counter()
        return
    own, other = sorted((_series(True), _series(False)), key=lambda s: _kind(top) not in s)
    begun = own[: own.index(_kind(top))]
    for alike, unlike in product(range(KINGS_OF_A_COLOUR), range(KINGS_OF_A_COLOUR + 1)):
        if rules.kings == "any" or unlike - alike in (0, 1):
            yield Counter(own * alike + other * unlike + begun)


def _series(king_is_red: bool) -> list[Kind]:
    return [(rank, king_is_red == (step % 2 == 0)) for step, rank in enumerate(reversed(RANKS))]
