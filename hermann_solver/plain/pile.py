"""A position file names only the pile's top card. The rest follows from the other cards."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from dealkit.cards import RANKS, Card
from dealkit.errors import InputError
from hermann_solver.plain.position import Rules

SERIES = len(RANKS)  # the cards from one King to its Ace


def rebuild_pile(
    top: Card | None, size: int, spare: Counter[Card], rules: Rules, kings: list[Card] | None
) -> list[Card]:
    """A legal pile of `size` cards that ends in `top`, made of cards that lie nowhere else.

    `kings` are the Kings on the pile, if the file lists them.
    """
    if top is None:
        if size or kings:
            raise InputError(f"{size} of the 104 cards are missing, and the pile is empty")
        return []
    if size == 0 or top.rank != RANKS[-1 - (size - 1) % SERIES]:
        raise InputError(
            f"the other cards leave {size} for the pile, which cannot end in {top}:"
            " there is a card too many or too few"
        )
    spare = spare - Counter([top])
    pile = []
    for series, king_is_red in enumerate(_king_colours(top, size, spare, rules, kings)):
        for step in range(min(SERIES, size - 1 - series * SERIES)):
            rank = RANKS[-1 - step]
            is_red = king_is_red == (step % 2 == 0)
            fits = [card for card in +spare if card.rank == rank and card.is_red == is_red]
            if kings and rank == "K":
                fits = [card for card in fits if card == kings[series]]
            if not fits:
                raise InputError(
                    f"a pile of {size} cards that ends in {top} needs another"
                    f" {'red' if is_red else 'black'} {rank}, but all lie elsewhere"
                )
            spare[fits[0]] -= 1
            pile.append(fits[0])
    return [*pile, top]


def _king_colours(
    top: Card, size: int, spare: Counter[Card], rules: Rules, kings: list[Card] | None
) -> list[bool]:
    """For each King on the pile, from the bottom, whether it is red."""
    count = -(-size // SERIES)
    last_is_red = top.is_red == ((size - 1) % SERIES % 2 == 0)
    alternating = [last_is_red == ((count - series) % 2 == 1) for series in range(count)]
    if kings is not None:
        colours = [king.is_red for king in kings]
        if len(kings) != count or any(king.rank != "K" for king in kings):
            raise InputError(f"'kings:' must list the Kings on the pile, and there are {count}")
        if colours[-1] != last_is_red or (top.rank == "K" and kings[-1] != top):
            raise InputError(f"'kings:' ends in {kings[-1]}, which does not lead down to {top}")
        if rules.kings == "alternate" and colours != alternating:
            raise InputError("the Kings in 'kings:' do not alternate in colour")
        return colours
    if rules.kings == "alternate":
        return alternating
    if spare.total() != size - 1:
        raise InputError("with kings=any and unseen cards, 'kings:' must list the pile's Kings")
    red_kings = sum(card.rank == "K" and card.is_red for card in spare.elements())
    earlier_red = red_kings
    if last_is_red and top.rank != "K":  # the last King is among the spare cards
        earlier_red -= 1
    return [series < earlier_red for series in range(count - 1)] + [last_is_red]


RankAndColour = tuple[str, bool]  # the colour is whether it is red

KINGS_OF_A_COLOUR = 4


def missing_cards(top: Card | None, spare: Counter[Card], rules: Rules) -> list[str]:
    """The spare cards that the best fitting pile under `top` has no place for.

    Where the pile may hold either suit of a colour, both are named.
    """
    kinds = Counter(map(_rank_and_colour, spare.elements()))
    pile = min(
        _piles_under(top, rules), key=lambda pile: (kinds - pile).total() + (pile - kinds).total()
    )
    names = []
    for kind, count in (kinds - pile).items():
        cards = [str(card) for card in spare.elements() if _rank_and_colour(card) == kind]
        if pile[kind]:
            names += [" or ".join(dict.fromkeys(cards))] * count
        else:
            names += cards
    return names


def _rank_and_colour(card: Card) -> RankAndColour:
    return card.rank, card.is_red


def _piles_under(top: Card | None, rules: Rules) -> Iterator[Counter[RankAndColour]]:
    if top is None:
        yield Counter()
        return
    own, other = sorted(
        (_series(True), _series(False)), key=lambda s: _rank_and_colour(top) not in s
    )
    begun = own[: own.index(_rank_and_colour(top))]
    for alike, unlike in product(range(KINGS_OF_A_COLOUR), range(KINGS_OF_A_COLOUR + 1)):
        if rules.kings == "any" or unlike - alike in (0, 1):
            yield Counter(own * alike + other * unlike + begun)


def _series(king_is_red: bool) -> list[RankAndColour]:
    return [(rank, king_is_red == (step % 2 == 0)) for step, rank in enumerate(reversed(RANKS))]
