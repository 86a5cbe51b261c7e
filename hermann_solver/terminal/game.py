"""The game in the terminal."""

import os
import shlex
from pathlib import Path

import click

from dealkit.deals import looks_like_number
from dealkit.errors import InputError
from dealkit.files.drafts import write_whole
from hermann_solver.advice.hindsight import can_it_be_won, fatal_move
from hermann_solver.advice.hints import Advice, Option, advise, has_no_way_forward
from hermann_solver.plain import engine
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position
from hermann_solver.plain.position_file import format_position
from hermann_solver.terminal.real_cards import Table, TakenBack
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
    """With a `table`, it follows real cards, and hints at every step."""

    def __init__(self, start: Position, table: Table | None, seed: int, is_resumed: bool) -> None:
        self.positions = [start]
        self.moves: list[Move] = []
        self.table, self.seed, self.is_resumed = table, seed, is_resumed
        self.hinted: Option | None = None  # what is left of a plan that the player is following
        self.saved: dict[Path, Position] = {}

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def run(self) -> None:
        click.echo(HELP)
        self._show()
        while not self.position.is_won:
            try:
                if not self._obey(click.prompt(f"Move {len(self.moves) + 1}").strip()):
                    return
            except InputError as error:
                click.echo(f"No: {error}.")
            except click.Abort as abort:
                if isinstance(abort.__context__, EOFError):  # the end of input is no interruption
                    return
                raise
            except TakenBack:
                click.echo("The move is taken back.")
        click.echo(f"Won, in {len(self.moves)} moves!")

    def _obey(self, text: str) -> bool:
        """Carry out a line that was typed, and tell whether the game goes on."""
        command, _, argument = text.partition(" ")
        match command.lower():
            case "?" | "help":
                click.echo(HELP)
            case "u" | "undo":
                self._undo()
            case "h" | "hint":
                self._hint()
            case "w":
                click.echo(can_it_be_won(self.position))
            case "s" | "save":
                self._save(argument.strip() or click.prompt("File"))
            case "r" | "resign":
                self._offer_the_fatal_move()
                return False
            case "q" | "quit":
                is_safe = not self.moves or self.position in self.saved.values()
                return not (is_safe or click.confirm("Quit without saving?", default=False))
            case _:
                self._play(parse_typed_move(self.position, text))
        return True

    def _play(self, move: Move) -> None:
        if reason := engine.refusal(self.position, move):
            raise InputError(reason)
        if self.table:
            self.positions.append(self.table.play(self.position, move))
        else:
            self.positions.append(engine.replay(self.position, [move]))
        self.moves.append(move)
        if self.hinted and self.hinted.plan[0] == move and self.hinted.plan[1:]:
            self.hinted = Option(self.hinted.plan[1:], self.hinted.words[1:], self.hinted.chance)
        else:
            self.hinted = None
        if self._show():
            self._offer_the_fatal_move()
            click.echo("u takes a move back, and q quits.")

    def _show(self) -> bool:
        """Draw the position, and tell whether the game is lost."""
        click.echo(f"\n{draw(self.position)}\n")
        is_lost = has_no_way_forward(self.position)
        if is_lost:
            click.echo(NO_WAY_FORWARD)
        elif self.table and not self.position.is_won:
            self._hint()
        return is_lost

    def _undo(self) -> None:
        if self.moves:
            del self.moves[-1], self.positions[-1]
        elif self.table and self.table.has_laid_out and click.confirm("Name the layout again?"):
            self.positions = [self.table.lay_out(self.position.rules)]
        else:
            raise InputError("there is no move to take back")
        self.hinted = None
        self._show()

    def _hint(self) -> None:
        # Keeping to one plan means that following the hints never goes round in a circle.
        advice = (
            Advice([self.hinted]) if self.hinted else advise(self.position, 1, ROLLOUTS, self.seed)
        )
        self.hinted = advice.options[0] if advice.options else None
        click.echo(format_advice(advice))

    def _save(self, name: str) -> None:
        path = Path(os.path.expanduser(name))  # noqa: PTH111, which raises on ~nobody
        if path in self.saved or not os.path.lexists(path) or click.confirm(f"Replace {path}?"):
            write_whole(path, format_position(self.position) + "\n")
            self.saved[path] = self.position
            command = f"hermann play {_as_argument(path)}" + " --table" * bool(self.table)
            click.echo(f"Saved. Resume with: {command}")

    def _offer_the_fatal_move(self) -> None:
        if self.positions[0].has_unseen_cards:
            return
        if click.confirm("Look for the move that lost the game?", default=True):
            place, story = fatal_move(self.positions, self.moves, self.is_resumed)
            click.echo(story if place is None else f"\n{draw(self.positions[place])}\n\n{story}")


def _as_argument(path: Path) -> str:
    """For a shell, and so that it is not taken for a deal's number or an option."""
    name = str(path)
    return shlex.quote(f"./{name}" if looks_like_number(name) or name.startswith("-") else name)
