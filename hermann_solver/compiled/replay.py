"""The referee of solvers and players: it replays a line on real cards, and writes it down.

It is the plain engine over again, compiled, since a replay in Python takes as long as finding the
solution. It shares no rule with the searches' moves.py, and is tested against the plain engine.
The games of turns.py are played on it too.
"""

from itertools import product
from typing import Any, NewType, cast

import numpy as np
from numpy.typing import NDArray

from dealkit.cards import RANKS, SUITS, Card
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record, inline, kernel
from dealkit.jit.splitmix import shuffle
from hermann_solver.compiled.board import CARDS, set_rules
from hermann_solver.compiled.moves import DEAL, PILE, PackedMove, count_of, source_of, target_of
from hermann_solver.plain.position import (
    COLUMNS,
    EVERY_RULES,
    PACK,
    UNSEEN,
    Column,
    Position,
    Rules,
)

RealPosition = NewType("RealPosition", Record)
RealCard = int  # its place in one pack: 13 times the suit, plus the rank from the Ace up
Text = NDArray[np.uint8]

RANK_COUNT = len(RANKS)
ACE, TWO, KING = 0, 1, RANK_COUNT - 1
ONE_PACK = HIDDEN = CARDS // 2  # a view has HIDDEN for each unseen card
NO_WIN = ILLEGAL = -1
MOST_LETTERS = len("TH:10-pile ")  # of a move

REAL_POSITION = np.dtype(
    [
        ("columns", np.int8, (COLUMNS, CARDS)),  # the buried card first
        ("sizes", np.int64, COLUMNS),
        ("face_down", np.int64, COLUMNS),
        ("stock", np.int8, CARDS),  # it ends at the end of this array
        ("stock_size", np.int64),
        ("piled", np.int64),
        ("reserve_size", np.int64),
        ("pile", np.int8, CARDS),
        ("reserve", np.int8, CARDS // RANK_COUNT),  # the oldest first
        ("deal_any_time", np.bool_),
        ("pile_runs", np.bool_),
        ("any_king", np.bool_),
    ],
    align=True,
)

_RANKS, _SUITS = tuple(RANKS.encode()), tuple(SUITS.encode())
_DEAL_WORD, _PILE_WORD, _TEN = tuple(b"deal "), tuple(b"pile"), tuple(b"10")
_COLON, _DASH, _SPACE, _ONE = b":- 1"


_CARDS = np.fromiter([*PACK[:ONE_PACK], UNSEEN], object)
_SWITCHES = len(Rules._fields)  # the last fields of a position
_RULES = dict(zip(product((False, True), repeat=_SWITCHES), EVERY_RULES, strict=True))
_NUMBERS = {card: number for number, card in enumerate(_CARDS)}


def copy_position(real: RealPosition, position: Position) -> None:
    set_rules(real, position.rules)
    columns = [_numbers(column.down + column.up) for column in position.columns]
    padded = b"".join(cards.ljust(CARDS, b"\0") for cards in columns)
    real["columns"] = np.frombuffer(padded, np.int8).reshape(COLUMNS, CARDS)
    real["sizes"] = list(map(len, columns))
    real["face_down"] = [len(column.down) for column in position.columns]
    real["stock_size"] = len(position.stock)
    real["stock"] = np.frombuffer(_numbers(position.stock).rjust(CARDS, b"\0"), np.int8)
    real["piled"] = len(position.pile)
    real["pile"][: len(position.pile)] = np.frombuffer(_numbers(position.pile), np.int8)
    real["reserve_size"] = len(position.aces)
    real["reserve"][: len(position.aces)] = np.frombuffer(_numbers(position.aces), np.int8)


def plain_position(real: RealPosition, as_seen: bool = False) -> Position:
    """The other way round."""
    fields = cast(tuple[Any, ...], real.item())  # quicker than a look-up for each
    numbers, sizes, face_down, stock, stock_size, piled, ace_count, pile, aces = fields[:-_SWITCHES]
    sizes = sizes.tolist()
    rows = _CARDS.take(numbers[:, : max(sizes)]).tolist()
    columns = [
        Column([UNSEEN] * down if as_seen else cards[:down], cards[down:size])
        for cards, down, size in zip(rows, face_down.tolist(), sizes, strict=True)
    ]
    return Position(
        _RULES[fields[-_SWITCHES:]],
        columns,
        [UNSEEN] * stock_size if as_seen else _CARDS.take(stock[CARDS - stock_size :]).tolist(),
        _CARDS.take(pile[:piled]).tolist(),
        _CARDS.take(aces[:ace_count]).tolist(),
    )


def _numbers(cards: list[Card]) -> bytes:
    return bytes(map(_NUMBERS.__getitem__, cards))


@kernel
def lay_out_real_cards(real: RealPosition, deal: int) -> None:
    """The start of a numbered deal, under the rules that `real` has."""
    cards = real["stock"]
    for place in range(CARDS):
        cards[place] = place % ONE_PACK
    shuffle(cards, deal)
    real["stock_size"], real["piled"], real["reserve_size"] = CARDS, 0, 0
    for index in range(COLUMNS):
        real["sizes"][index] = 0
        for _ in range(index + 1):
            _deal_one(real, index)
        real["face_down"][index] = index + 1
    _settle(real, 0, COLUMNS)


@kernel
def replay(real: RealPosition, line: Integers, text: Text) -> int:
    """Play a solution and write it. Return the length of the text, or NO_WIN."""
    letters = follow(real, line, text)
    return letters if letters != ILLEGAL and real["piled"] == CARDS else NO_WIN


@inline
def follow(real: RealPosition, line: Integers, text: Text) -> int:
    """Play any line and write it. Return the length of the text, or ILLEGAL."""
    at = 0
    for move in line:
        if not is_legal(real, move):
            return ILLEGAL
        at = _write(real, move, text, at)
        play_move(real, move)
    return max(at - 1, 0)


@kernel
def is_legal(real: RealPosition, move: PackedMove) -> bool:
    if move == DEAL:
        return bool(real["stock_size"] > 0 and (real["deal_any_time"] or _is_stuck(real)))
    source, target, count = source_of(move), target_of(move), count_of(move)
    if source >= COLUMNS or target > PILE or target == source:
        return False
    if not 1 <= count <= run_length(real, source):
        return False
    card = from_end(real, source, count)
    if target == PILE:
        return bool((count == 1 or real["pile_runs"]) and pile_takes(real, card))
    return real["sizes"][target] == 0 or goes_on(card, from_end(real, target, 1))


@inline
def is_red_card(card: RealCard) -> bool:
    return 1 <= card // RANK_COUNT <= 2  # diamonds and hearts


@inline
def goes_on(card: RealCard, below: RealCard) -> bool:
    return card % RANK_COUNT + 1 == below % RANK_COUNT and is_red_card(card) != is_red_card(below)


@inline
def from_end(real: RealPosition, index: int, count: int) -> RealCard:
    return int(real["columns"][index, real["sizes"][index] - count])


@inline
def pile_top(real: RealPosition) -> RealCard:
    return int(real["pile"][real["piled"] - 1])


@kernel
def run_length(real: RealPosition, index: int) -> int:
    """Of the column's whole run."""
    face_up = real["sizes"][index] - real["face_down"][index]
    length = int(face_up > 0)
    while length < face_up and goes_on(
        from_end(real, index, length), from_end(real, index, length + 1)
    ):
        length += 1
    return length


@inline
def pile_takes(real: RealPosition, card: RealCard) -> bool:
    top, is_king = pile_top(real), card % RANK_COUNT == KING
    if real["piled"] == 0:
        return is_king
    if top % RANK_COUNT == ACE:
        return is_king and (real["any_king"] or is_red_card(card) != is_red_card(top))
    return goes_on(card, top)


@kernel
def _is_stuck(real: RealPosition) -> bool:
    for source in range(COLUMNS):
        length = run_length(real, source)
        for count in range(1, (length if real["pile_runs"] else min(length, 1)) + 1):
            if pile_takes(real, from_end(real, source, count)):
                return False
        for target in range(COLUMNS):
            has_cards = length and real["sizes"][target]
            if has_cards and goes_on(from_end(real, source, length), from_end(real, target, 1)):
                return False
    return True


@inline
def play_move(real: RealPosition, move: PackedMove) -> None:
    if move == DEAL:
        for index in range(min(COLUMNS, real["stock_size"])):
            _deal_one(real, index)
        _settle(real, 0, COLUMNS)
        return
    source, target, count = source_of(move), target_of(move), count_of(move)
    for left in range(count, 0, -1):
        card = from_end(real, source, left)
        if target == PILE:
            _pile(real, card)
        else:
            _append(real, target, card)
    real["sizes"][source] -= count
    _settle(real, source, source + 1)


@inline
def _append(real: RealPosition, index: int, card: RealCard) -> None:
    real["columns"][index, real["sizes"][index]] = card
    real["sizes"][index] += 1


@inline
def _deal_one(real: RealPosition, index: int) -> None:
    _append(real, index, real["stock"][CARDS - real["stock_size"]])
    real["stock_size"] -= 1


@inline
def _pile(real: RealPosition, card: RealCard) -> None:
    real["pile"][real["piled"]] = card
    real["piled"] += 1


@kernel
def _settle(real: RealPosition, first: int, end: int) -> None:
    """Do all that happens by itself, now that these columns have a new last card."""
    for index in range(first, end):
        while real["sizes"][index]:
            real["face_down"][index] = min(real["face_down"][index], real["sizes"][index] - 1)
            card = from_end(real, index, 1)
            if card % RANK_COUNT == ACE:
                real["reserve"][real["reserve_size"]] = card
                real["reserve_size"] += 1
            elif card % RANK_COUNT == KING and real["piled"] == 0:
                _pile(real, card)
            else:
                break
            real["sizes"][index] -= 1
    if real["piled"] and pile_top(real) % RANK_COUNT == TWO:
        _pile_an_ace(real)


@inline
def _pile_an_ace(real: RealPosition) -> None:
    """The one that fits and has waited longest, if there is one."""
    reserve = real["reserve"]
    for at in range(real["reserve_size"]):
        if goes_on(reserve[at], pile_top(real)):
            _pile(real, reserve[at])
            real["reserve_size"] -= 1
            for later in range(at, real["reserve_size"]):
                reserve[later] = reserve[later + 1]
            return


@inline
def _write(real: RealPosition, move: PackedMove, text: Text, at: int) -> int:
    if move == DEAL:
        return _put(text, at, _DEAL_WORD)
    card = from_end(real, source_of(move), count_of(move))
    at = _put(text, at, (_RANKS[card % RANK_COUNT], _SUITS[card // RANK_COUNT], _COLON))
    at = _put(text, _put_place(text, at, source_of(move)), (_DASH,))
    return _put(text, _put_place(text, at, target_of(move)), (_SPACE,))


@inline
def _put_place(text: Text, at: int, place: int) -> int:
    if place == PILE:
        return _put(text, at, _PILE_WORD)
    return _put(text, at, _TEN) if place == COLUMNS - 1 else _put(text, at, (_ONE + place,))


@inline
def _put(text: Text, at: int, letters: tuple[int, ...]) -> int:
    for letter in letters:
        text[at] = letter
        at += 1
    return at
