"""The game that a person plays by typing."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from dealkit.console import Console
from dealkit.deals import LAST_DEAL, parse_count
from dealkit.errors import InputError
from dealkit.prose import counted
from hermann_solver.advice.hindsight import can_it_be_won, post_mortem
from hermann_solver.advice.hints import Advice, advise, has_no_way_forward
from hermann_solver.advice.reasons import positions_along
from hermann_solver.plain.descriptions import VARIANT_DESCRIPTIONS
from hermann_solver.plain.moves import Move
from hermann_solver.plain.position import Position, Rules
from hermann_solver.plain.position_file import format_position
from hermann_solver.plain.record import Record
from hermann_solver.plain.shorthand import parse_typed_move
from hermann_solver.plain.words import (
    happening_in_words,
    happenings,
    move_in_words,
    refusal_in_words,
)
from hermann_solver.players.defaults import HINT_EFFORT
from hermann_solver.terminal import real_cards
from hermann_solver.terminal.advice_text import NO_WAY_FORWARD, format_hint, moves_in_short
from hermann_solver.terminal.method_text import format_method
from hermann_solver.terminal.prompts import Leaving, Prompts, split_command
from hermann_solver.terminal.screen import Screen

HELP = """\
7 6, 7 p  move from column 7 to 6; to the pile    h, m    hint; method of points
7 6 2     move just the last 2 cards              p, n    play h's plan; a move
6d, 6d 3  move the 6♦; to column 3                w       can this still be won?
d         deal                                    s FILE  save
u, u 5    undo a move; five. redo, restart, new   r, q    resign; quit
4x## is four face-down cards, and 9♠-5♠ is a run. ? shows this and the rules."""
RULES = """\
Build all 104 cards into one pile: King down to Ace, eight times over, red and
black in turn. Suits do not matter. Aces wait aside, and go on by themselves.
A run is cards at a column's end that go down by one in alternating colours.
Move a run, or the end of one, onto a card one higher and of the other colour,
or into an empty column. Only a column's last card goes to the pile.
Deal a card onto each column when nothing goes to the pile, and no whole run
goes onto a card."""
HELP_WITH_REAL_CARDS = f"{HELP}\nc 9h 9d corrects a 9♥ that is really the 9♦."

MOST_HINTS_RETRACED = 10  # a player who has left so many plans in a row is following none


class _GameOver(Exception):  # noqa: N818, as it is no error
    """The player resigns."""


class _NewGame(Exception):  # noqa: N818
    """The player turns to another game."""

    def __init__(self, record: Record) -> None:
        super().__init__()
        self.record = record


class TerminalGame:
    """A game in progress. With real cards it asks for each new card, and hints at every step."""

    def __init__(
        self,
        record: Record,
        has_real_cards: bool,
        seed: int,
        new_record: Callable[[], Record],
        console: Console,
    ) -> None:
        self.screen = Screen(console)
        self.has_real_cards = has_real_cards
        self.seed = seed
        self._new_record = new_record
        self._take_up(record)

    def _take_up(self, record: Record) -> None:
        self.record = record
        self.prompts = Prompts(record, self.has_real_cards, self.seed, self.screen)
        self._undone: list[Move] = []  # for redo, in the order of play
        self._losing: dict[tuple[str, Move], str] = {}  # what a post-mortem said, by view and move
        self.advice: Advice | None = None  # on the screen: what is left of a plan, or a dead end

    def run(self) -> None:
        """One game after another, until the player leaves."""
        with suppress(Leaving):
            while record := self._one_game():
                self.prompts.keep()
                self._take_up(record)
        self.screen.show()

    def _one_game(self) -> Record | None:
        """Return the next game, if the player wants one."""
        if self.record.deal:
            self.screen.say(f"Deal {self.record.deal}")
        made = len(self.record.moves)
        if self.record.unnamed():
            self.screen.say(real_cards.HELP)
            real_cards.name_cards(self.record, self.prompts)
        if not self.record.position.is_won:
            self.screen.say(self._help)
        if len(self.record.moves) > made:  # a saved game's begun move
            self._finish_move(is_on_plan=False)
        elif not (self.record.position.is_won or self._look_ahead()) and self.has_real_cards:
            self._take_up_the_plan()
        try:
            self._take_commands()
            self._offer_to_keep_the_win()
        except _NewGame as new:
            return new.record
        except _GameOver:
            pass
        if self.prompts.confirm("Another game?"):
            return self._new_record()
        return None

    def _record_of(self, deal: str) -> Record:
        if deal and not self.has_real_cards:
            return Record.of_deal(parse_count(deal, 1, LAST_DEAL), self.record.start.rules)
        if deal:
            raise InputError("type new alone with real cards, and else new 7 for deal 7")
        return self._new_record()

    @property
    def _rules(self) -> str:
        chosen = self.record.start.rules._asdict().items() - Rules()._asdict().items()
        variants = (VARIANT_DESCRIPTIONS[f"{name}={value}"] for name, value in sorted(chosen))
        return " ".join([RULES, *(f"In this game {variant}." for variant in variants)])

    @property
    def _help(self) -> str:
        return HELP_WITH_REAL_CARDS if self.has_real_cards else HELP

    def _take_commands(self) -> None:
        line = ""
        while not self.record.position.is_won:
            shown: Position | None = self.record.position
            note = ""
            if line.lower() in ("?", "help"):
                note = f"{self._rules}\n\n{self._help}\nEnter shows the cards."
                shown = None  # it has no room beside the rules
            elif line.lower() in ("m", "method"):
                note = format_method(self.record.position)
            elif self.advice or self.has_real_cards:
                note = format_hint(self._hint(), self._warning())
            line = self.prompts.ask(f"Move {len(self.record.moves) + 1}", shown, note)
            try:
                self._obey(line)
            except InputError as error:
                self.screen.say(f"No: {error}.")

    def _obey(self, line: str) -> None:
        match split_command(line):
            case "" | "?" | "help" | "m" | "method", "":
                pass
            case "u" | "undo", count:
                self._undo(count)
            case "redo", count:
                if not self._undone:
                    raise InputError("there is no move to redo")
                redone = parse_count(count or "1", 1, len(self._undone))
                self._play(self._undone[:redone])
            case "restart", "":
                self._undo(str(len(self.record.moves)), is_restart=True)
            case "new", deal:
                raise _NewGame(self._record_of(deal))
            case "h" | "hint", "":
                self._hint()
            case "p" | "plan", "":
                self._follow_hint(None)
            case "n" | "next", "":
                self._follow_hint(1)
            case "w", "":
                self.screen.say(can_it_be_won(self.record.position))
            case "r" | "resign", "":
                self.record.is_resigned = True
                if not self._offer_a_post_mortem():
                    raise _GameOver
                self.record.is_resigned = False
            case command, cards if command in real_cards.CORRECTING and self.has_real_cards:
                real_cards.correct(self.record, self.prompts, cards)
                real_cards.name_cards(self.record, self.prompts)
                self._look_ahead()
            case _:
                self._play([parse_typed_move(self.record.position, line)])

    def _hint(self) -> Advice:
        # Keeping to one plan means that following the hints never goes round in a circle.
        self.advice = self.advice or advise(self.record.position, 1, HINT_EFFORT, self.seed)
        return self.advice

    def _warning(self, most_moves: int | None = None) -> str:
        """If the hint's plan has a move that a post-mortem has named, a word on that."""
        if not self._losing:
            return ""
        for option in self._hint().options:
            views = (
                format_position(p.as_seen()) for p in positions_along(option.view, option.plan)
            )
            for key in zip(views, option.plan[:most_moves], strict=False):
                if key in self._losing:
                    return self._losing[key]
        return ""

    def _follow_hint(self, most_moves: int | None) -> None:
        options = self._hint().options
        if not options:
            raise InputError("there is no plan to play")
        moves = options[0].plan[:most_moves]
        undo = f" (u {len(moves)} takes them back)" if len(moves) > 1 else ""
        self.screen.say(
            f"Played: {moves_in_short(moves)}{undo} {self._warning(most_moves)}".strip()
        )
        self._play(moves)

    def _play(self, moves: Sequence[Move]) -> None:
        record = self.record
        after = self.record.position
        for move in moves:
            if reason := refusal_in_words(after, move):
                raise InputError(reason)
            made = len(record.moves)
            record.begun = move
            real_cards.name_cards(record, self.prompts)
            if len(record.moves) <= made:  # it was taken back when its card was asked for
                self._look_ahead()
                return
            if self._undone and self._undone[0] == move:
                del self._undone[0]
            else:
                self._undone.clear()
            after = record.position
            is_on_plan = self._tick_off(move)
        self._finish_move(is_on_plan)

    def _finish_move(self, is_on_plan: bool) -> None:
        """Tell what has happened by itself, and look at where the move has led."""
        record = self.record
        before = record.position_after(len(record.moves) - 1)
        events = happenings(before, record.moves[-1], record.position)
        if told := [happening_in_words(event) for event in events if event.kind != "turned"]:
            self.screen.say(" ".join(told))
        if not is_on_plan and self._look_ahead():
            self._offer_a_post_mortem()

    def _tick_off(self, move: Move) -> bool:
        """Take a move off the hint's plan, and tell whether some of that is left to follow."""
        options = self.advice.options if self.advice else []
        if not options or options[0].plan[0] != move or len(options[0].plan) == 1:
            self.advice = None
            return False
        rest = options[0]._replace(
            plan=options[0].plan[1:], view=positions_along(options[0].view, [move])[-1]
        )
        self.advice = Advice([rest])
        return True

    def _take_up_the_plan(self) -> None:
        """In a resumed game, find what is left of the hint that was being followed.

        A plan ends at a new card, so the hints since the last one are worked out again.
        """
        record = self.record
        hidden = record.position.hidden_count
        first = len(record.moves)
        while first and record.position_after(first - 1).hidden_count == hidden:
            first -= 1
        hints = 0
        for place in range(first, len(record.moves)):
            if not self.advice:
                if hints == MOST_HINTS_RETRACED:
                    return
                hints += 1
                self.advice = advise(record.position_after(place), 1, HINT_EFFORT, self.seed)
            self._tick_off(record.moves[place])

    def _look_ahead(self) -> bool:
        """Drop the hint for the last position, and tell whether this one is a dead end."""
        is_dead_end = has_no_way_forward(self.record.position)
        self.advice = Advice([], is_hopeless=True) if is_dead_end else None
        return is_dead_end

    def _undo(self, count: str, is_restart: bool = False) -> None:
        record = self.record
        if record.moves:
            self._go_back_to(len(record.moves) - parse_count(count or "1", 1, len(record.moves)))
            if self.has_real_cards:
                record.forget(record.position)
        elif self.has_real_cards and not is_restart:
            real_cards.go_back(record, self.prompts)
            real_cards.name_cards(record, self.prompts)
        else:
            raise InputError("there is no move to take back")
        self._look_ahead()

    def _go_back_to(self, place: int) -> None:
        self._undone[:0] = self.record.moves[place:]
        del self.record.moves[place:]

    def _offer_a_post_mortem(self) -> bool:
        """Tell whether the player goes on from a position that it found."""
        record = self.record
        if record.start.has_unseen_cards:
            return False
        note = NO_WAY_FORWARD if self.advice and self.advice.is_hopeless else ""
        question = "Look for the move that lost the game?"
        if not self.prompts.confirm(question, default=True, position=record.position, note=note):
            return False
        story, place, better = post_mortem(record, self.seed)
        if place is None:
            self.screen.say(story)
            return False
        position = record.position_after(place)
        if better:
            made = record.moves[place]
            self._losing[format_position(position.as_seen()), made] = (
                f"But {moves_in_short([made])} is the move that lost, which the hint cannot see."
                f" {moves_in_short([better])} in its place keeps the win."
            )
        if not self.prompts.confirm("Go on from here?", position=position, note=story):
            return False
        self._go_back_to(place)
        self._look_ahead()
        if better:
            self.screen.say(f"To keep the win, {move_in_words(position, better)}.")
        return True

    def _offer_to_keep_the_win(self) -> None:
        self.screen.say(f"Won, in {counted(len(self.record.moves), 'move')}!")
        if self.prompts.is_saved:
            self.screen.say("View it with: hermann replay FILE --html win.html")
        else:
            self.prompts.offer_to_save()
