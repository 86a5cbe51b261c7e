"""The game that a person plays by typing. It does no input or output: see dialogue.py."""

import os
from pathlib import Path

from dealkit.cli.program import quoted
from dealkit.deals import looks_like_number
from dealkit.errors import InputError
from hermann_solver.advice.hindsight import can_it_be_won, fatal_move
from hermann_solver.advice.hints import Advice, Option, advise, has_no_way_forward
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.position_file import format_position
from hermann_solver.terminal.dialogue import Ask, Confirm, Dialogue, Exists, Say, Write
from hermann_solver.terminal.real_cards import RealCards, TakenBack
from hermann_solver.terminal.screen import NO_WAY_FORWARD, draw, format_advice
from hermann_solver.terminal.shorthand import parse_typed_move

ROLLOUTS = 60

HELP = """\
7 6     move from column 7 to column 6    h       hint
7 6 2   move just the last 2 cards        w       can this still be won?
7 p     move to the pile                  s FILE  save, to resume with: hermann play FILE
d       deal                              r       resign
u       undo                              q       quit"""


class Game:
    """A game in progress. With `real_cards` it asks for each new card, and hints at every step."""

    def __init__(
        self,
        start: Position,
        real_cards: RealCards | None = None,
        seed: int = 0,
        is_resumed: bool = False,
    ) -> None:
        self.positions = [start]
        self.moves: list[Move] = []
        self.real_cards, self.seed, self.is_resumed = real_cards, seed, is_resumed
        self.hinted: Option | None = None  # what is left of a plan that the player is following
        self.saved: dict[Path, Position] = {}

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def dialogue(self) -> Dialogue[None]:
        """The whole game, until it is won or the player leaves."""
        yield Say(HELP)
        yield from self._show()
        while not self.position.is_won:
            line = yield Ask(f"Move {len(self.moves) + 1}")
            try:
                if not (yield from self.obey(line.strip())):
                    return
            except InputError as error:
                yield Say(f"No: {error}.")
            except TakenBack:
                yield Say("The move is taken back.")
        yield Say(f"Won, in {len(self.moves)} moves!")

    def obey(self, text: str) -> Dialogue[bool]:
        """Carry out a line that was typed, and tell whether the game goes on."""
        command, _, argument = text.partition(" ")
        match command.lower():
            case "?" | "help":
                yield Say(HELP)
            case "u" | "undo":
                yield from self._undo()
            case "h" | "hint":
                yield from self._hint()
            case "w":
                yield Say(can_it_be_won(self.position))
            case "s" | "save":
                yield from self._save(argument.strip() or (yield Ask("File")))
            case "r" | "resign":
                yield from self._offer_the_fatal_move()
                return False
            case "q" | "quit":
                is_safe = not self.moves or self.position in self.saved.values()
                return not (is_safe or (yield Confirm("Quit without saving?")))
            case _:
                yield from self._play(parse_typed_move(self.position, text))
        return True

    def _play(self, move: Move) -> Dialogue[None]:
        if reason := engine.refusal(self.position, move):
            raise InputError(reason)
        if self.real_cards:
            self.positions.append((yield from self.real_cards.play(self.position, move)))
        else:
            self.positions.append(engine.replay(self.position, [move]))
        self.moves.append(move)
        if self.hinted and self.hinted.plan[0] == move and self.hinted.plan[1:]:
            self.hinted = Option(self.hinted.plan[1:], self.hinted.words[1:], self.hinted.chance)
        else:
            self.hinted = None
        if (yield from self._show()):
            yield from self._offer_the_fatal_move()
            yield Say("u takes a move back, and q quits.")

    def _show(self) -> Dialogue[bool]:
        """Draw the position, and tell whether the game is lost."""
        yield Say(f"\n{draw(self.position)}\n")
        is_lost = has_no_way_forward(self.position)
        if is_lost:
            yield Say(NO_WAY_FORWARD)
        elif self.real_cards and not self.position.is_won:
            yield from self._hint()
        return is_lost

    def _undo(self) -> Dialogue[None]:
        if self.moves:
            del self.moves[-1], self.positions[-1]
        elif (
            self.real_cards
            and self.real_cards.has_laid_out
            and (yield Confirm("Name the layout again?"))
        ):
            self.positions = [(yield from self.real_cards.lay_out(self.position.rules))]
        else:
            raise InputError("there is no move to take back")
        self.hinted = None
        yield from self._show()

    def _hint(self) -> Dialogue[None]:
        # Keeping to one plan means that following the hints never goes round in a circle.
        advice = (
            Advice([self.hinted]) if self.hinted else advise(self.position, 1, ROLLOUTS, self.seed)
        )
        self.hinted = advice.options[0] if advice.options else None
        yield Say(format_advice(advice))

    def _save(self, name: str) -> Dialogue[None]:
        path = Path(os.path.expanduser(name))  # noqa: PTH111, which raises on ~nobody
        is_another_file = path not in self.saved and (yield Exists(path))
        if not is_another_file or (yield Confirm(f"Replace {path}?")):
            yield Write(path, format_position(self.position) + "\n")
            self.saved[path] = self.position
            command = f"hermann play {_as_argument(path)}" + " --table" * bool(self.real_cards)
            yield Say(f"Saved. Resume with: {command}")

    def _offer_the_fatal_move(self) -> Dialogue[None]:
        if self.positions[0].has_unseen_cards:
            return
        if (yield Confirm("Look for the move that lost the game?", default=True)):
            place, story = fatal_move(self.positions, self.moves, self.is_resumed)
            yield Say(story if place is None else f"\n{draw(self.positions[place])}\n\n{story}")


def new_game_with_real_cards(rules: Rules, seed: int) -> Dialogue[None]:
    """Ask for the cards that lie face up, and then follow the game."""
    real_cards = RealCards()
    start = yield from real_cards.lay_out(rules)
    yield from Game(start, real_cards, seed).dialogue()


def _as_argument(path: Path) -> str:
    """The path as a shell needs it, in a form that is neither a deal's number nor an option."""
    name = str(path)
    return quoted(f"./{name}" if looks_like_number(name) or name.startswith("-") else name)
