"""A position in writing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from dealkit.cards import Card, card_phrases, parse_card, words
from dealkit.errors import InputError, located
from dealkit.files.text import read_text
from dealkit.variants import format_assignments
from hermann_solver.plain.engine import UnseenCardError, settle
from hermann_solver.plain.pile import missing_cards, rebuild_pile
from hermann_solver.plain.position import (
    COLUMNS,
    PACK,
    STOCK_SIZES,
    UNSEEN,
    Column,
    Position,
    Rules,
)

NOT_WON = "Legal, but not won:"  # begins the line that `replay` prints above a position
MOST_CARDS_NAMED = 6
# A saved game has these lines too, which tell how the position came about.
HISTORY_LINE = re.compile(
    r"\s*(?:(deal(?=\W+\d)|moves|begun|ended)\s*:|(start)\s(?=.*:))(.*)", re.IGNORECASE
)

_COLUMN_LABELS = [str(number) for number in range(1, COLUMNS + 1)]
_LABELS = [*_COLUMN_LABELS, "pile", "kings", "aces", "stock", "rules"]


def format_position(position: Position) -> str:
    lines = {}
    if position.rules != Rules():
        lines["rules"] = format_assignments(position.rules._asdict())
    for label, column in zip(_COLUMN_LABELS, position.columns, strict=True):
        face_down = f"[{_join(column.down)}] " if column.down else ""
        lines[label] = face_down + _join(column.up)
    lines["pile"] = _join(position.pile[-1:])
    if position.rules.kings == "any":
        lines["kings"] = _join(card for card in position.pile if card.rank == "K")
    lines["aces"] = _join(position.aces)
    stock = position.stock
    lines["stock"] = str(len(stock)) if set(stock) == {UNSEEN} else _join(stock)
    return "\n".join(f"{label}: {content}".rstrip() for label, content in lines.items())


def _join(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def read_position(path: Path, variants: Sequence[str] = ()) -> Position:
    text = read_text(path)
    with located(path):
        return parse_position(text, variants)


def parse_position(text: str, variants: Sequence[str] = ()) -> Position:
    """The position in `text`, under the variants that it records and those given."""
    position = parse_layout(text, variants)
    settle(position)
    return position


def parse_layout(text: str, variants: Sequence[str] = ()) -> Position:
    """The cards as they are written, before anything has happened by itself."""
    reader = _Reader(variants)
    history = set()
    for number, line in enumerate(text.splitlines(), 1):
        if match := HISTORY_LINE.match(line):
            history.add((match[1] or match[2]).lower())
        elif words(line) and not line.startswith(NOT_WON):
            with located(f"line {number}"):
                reader.read(line.partition("#")[0], number)
    if history and not history & {"deal", "start"}:
        raise InputError("a saved game's moves need its 'deal:' line, or its 'start' lines")
    return reader.finish()


class _Reader:
    def __init__(self, variants: Sequence[str]) -> None:
        self.variants = variants
        self.position = Position(Rules.parse(variants), [Column() for _ in range(COLUMNS)], [])
        self.labels: dict[str, int] = {}  # each with the number of its line
        self.spare = Counter(PACK)
        self.top: Card | None = None
        self.kings: list[Card] | None = None

    def read(self, line: str, number: int) -> None:
        label, colon, content = line.partition(":")
        label = label.strip().lower()
        if not colon or label not in _LABELS:
            raise InputError("a line starts with 1: to 10:, pile:, kings:, aces:, stock: or rules:")
        if label in self.labels:
            raise InputError(f"'{label}:' appears twice")
        self.labels[label] = number
        match label:
            case "rules":
                assignments = words(re.sub(r"\s*=\s*", "=", content))
                self.position.rules = Rules.parse([*self.variants, *assignments])
            case "kings":
                self.kings = [parse_card(word) for word in card_phrases(content)] or None
            case "pile":
                cards = self._take(content)
                if len(cards) > 1:
                    raise InputError("'pile:' names the top card only")
                self.top = cards[0] if cards else None
            case "aces":
                self.position.aces = self._take(content)
                if any(card.rank != "A" for card in self.position.aces):
                    raise InputError("'aces:' holds only Aces")
            case "stock":
                self.position.stock = self._stock(content)
            case _:
                self.position.columns[int(label) - 1] = self._column(content)

    def finish(self) -> Position:
        if not self.labels:
            raise InputError("the file is empty")
        for label in _COLUMN_LABELS:
            if label not in self.labels:
                raise InputError(f"column {label} is missing: write an empty one as '{label}:'")
        position = self.position
        try:
            position.pile = self._pile()
        except InputError as error:
            raise InputError(f"{error}{self._missing()}") from None
        with suppress(UnseenCardError):
            settled = position.copy()
            settle(settled)
            _refuse_covered_king(settled)
        return position

    def _pile(self) -> list[Card]:
        position = self.position
        if len(position.stock) not in STOCK_SIZES:
            raise InputError(
                f"line {self.labels['stock']}: the stock holds 49, 39, 29, 19, 9 or 0 cards,"
                f" not {len(position.stock)}"
            )
        in_columns = sum(len(column.down) + len(column.up) for column in position.columns)
        in_play = in_columns + len(position.stock) + len(position.aces)
        if in_play > len(PACK):
            raise InputError(f"there are {in_play} cards, and the two packs have {len(PACK)}")
        spare = self.spare.copy()
        if self.top:
            spare[self.top] += 1
        size = len(PACK) - in_play
        return rebuild_pile(self.top, size, spare, position.rules, self.kings)

    def _missing(self) -> str:
        """A sentence to add to a refusal. Among unseen cards, any might be the missing one."""
        names = missing_cards(self.top, self.spare, self.position.rules)
        if not names or self.position.has_unseen_cards:
            return ""
        more = len(names) - MOST_CARDS_NAMED
        rest = f" and {more} more" if more > 0 else ""
        return f". Missing: {', '.join(names[:MOST_CARDS_NAMED])}{rest}"

    def _take(self, content: str, may_be_unseen: bool = False) -> list[Card]:
        written = card_phrases(content)
        cards = [UNSEEN if word == str(UNSEEN) else parse_card(word) for word in written]
        for card in cards:
            if card == UNSEEN:
                if not may_be_unseen:
                    raise InputError("?? stands only for a card in brackets or in the stock")
            elif self.spare[card]:
                self.spare[card] -= 1
            else:
                raise InputError(f"this is the third {card}, and the two packs have two")
        return cards

    def _column(self, content: str) -> Column:
        match = re.fullmatch(r"[\s,;]*(?:\[([^\[\]]*)\])?([^\[\]]*)", content)
        if not match:
            raise InputError("one pair of brackets holds the face-down cards, before the others")
        return Column(self._take(match[1] or "", may_be_unseen=True), self._take(match[2]))

    def _stock(self, content: str) -> list[Card]:
        if count := re.fullmatch(r"[0-9]{1,3}", " ".join(words(content))):
            return [UNSEEN] * int(count[0])
        return self._take(content, may_be_unseen=True)


def _refuse_covered_king(position: Position) -> None:
    """No game gets here, and the searches count on that: the first King shown starts the pile."""
    if position.pile:
        return
    for number, column in enumerate(position.columns, 1):
        for card in column.up:
            if card.rank == "K":
                raise InputError(
                    f"column {number}: a King cannot lie face up under another card while the pile"
                    f" is empty: move {card} to 'pile:', or into the brackets"
                )
