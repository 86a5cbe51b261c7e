"""Following a game with real cards, by asking for each card as it is turned or dealt."""

from collections.abc import Callable

from dealkit.cards import Card, card_phrases, parse_card
from dealkit.errors import InputError
from hermann_solver.plain import engine
from hermann_solver.plain.engine import UnseenCardError
from hermann_solver.plain.moves import DEAL, Move
from hermann_solver.plain.position import COLUMNS, STOCK_SIZES, UNSEEN, Column, Position, Rules
from hermann_solver.terminal.dialogue import Ask, Dialogue, Say

BACK = ("u", "undo")


class TakenBack(Exception):  # noqa: N818, as it is no error
    """The player has taken back the move, rather than name its card."""


class RealCards:
    """Makes moves in a position with unseen cards, and asks for each card that comes to light."""

    def __init__(self, guessed: int = 0) -> None:
        # A position file names only the pile's top card, so the suits of these others are guesses.
        self.guessed = guessed
        self.has_laid_out = False

    def lay_out(self, rules: Rules) -> Dialogue[Position]:
        """The position at the start of a game."""
        yield Say("Name each column's face-up card, such as 7h or 10s. u goes back one card.")
        self.has_laid_out = True
        columns = [Column([UNSEEN] * size) for size in range(1, COLUMNS + 1)]
        start = Position(rules, columns, [UNSEEN] * STOCK_SIZES[0])
        while True:
            try:
                return (yield from self._asking(start, engine.settle, dealt=0))
            except TakenBack:
                yield Say("There is nothing to take back yet.")

    def play(self, before: Position, move: Move) -> Dialogue[Position]:
        """The position after a legal move. Raises TakenBack if the player undoes it instead."""
        dealt = min(COLUMNS, len(before.stock)) if move is DEAL else 0
        return (yield from self._asking(before, lambda after: engine.play(after, move), dealt))

    def _asking(
        self, before: Position, act: Callable[[Position], None], dealt: int
    ) -> Dialogue[Position]:
        """The position after `act`, which is tried anew whenever it has needed one more card."""
        filled: list[Position] = [before]
        typed: list[str] = []  # several cards may come on one line
        while True:
            known, after = filled[-1].copy(), filled[-1].copy()
            if UNSEEN in known.stock[:dealt]:
                cards, place = known.stock, known.stock.index(UNSEEN)
                question = f"Card dealt to column {place + 1}"
            else:
                try:
                    act(after)
                except UnseenCardError as error:
                    cards, place = known.columns[error.column].down, error.place
                    question = f"Card turned up in column {error.column + 1}"
                else:
                    if typed:
                        yield Say(f"Not needed, and left out: {' '.join(typed)}")
                    return after
            while not typed:
                typed = card_phrases((yield Ask(question)))
            word = typed.pop(0)
            if word.lower() in BACK:
                filled.pop()
                if not filled:
                    raise TakenBack
                continue
            try:
                cards[place] = self._available(known, parse_card(word))
                filled.append(known)
            except InputError as error:
                yield Say(f"{error}. Try again.")
                typed = []

    def _available(self, position: Position, card: Card) -> Card:
        """The card, if one is still unseen. A wrong guess in the pile is put right to free it."""
        unseen = position.unseen_cards()
        if card not in unseen:
            twins = [c for c in unseen if (c.rank, c.is_red) == (card.rank, card.is_red)]
            if not twins or card not in position.pile[: self.guessed]:
                raise InputError(f"Both {card} have been seen already")
            position.pile[position.pile.index(card)] = twins[0]
        return card
