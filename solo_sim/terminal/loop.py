"""The loop that connects an evening to the keyboard and the screen."""

import os
from collections.abc import Iterator

from dealkit.cli.program import enable_line_editing
from dealkit.console import Console, EndOfInput, typed_path
from dealkit.errors import InputError
from dealkit.files.drafts import write_whole
from dealkit.spelling import quoted
from solo_sim.plain.cards import Hands
from solo_sim.terminal.evening import Evening

AFTER_A_GAME = "r reviews the deal, a plays it again, and s FILE saves its record."


def run_evening(evening: Evening, console: Console, deals: Iterator[int | Hands]) -> None:
    enable_line_editing()
    console.say(evening.greeting())
    try:
        deal: int | Hands | None = next(deals)
        while deal:
            console.say(evening.start_game(deal))
            _play(evening, console)
            deal = next(deals, None)
            if not _look_back(evening, console, is_last=deal is None):
                break
    except EndOfInput:
        pass  # it ends the evening, as quitting does
    finally:
        console.say(evening.farewell())


def _play(evening: Evening, console: Console) -> None:
    while evening.is_playing:
        if evening.is_your_turn:
            _ask_for_a_move(evening, console)
        else:
            console.say(evening.opponent_moves())


def _ask_for_a_move(evening: Evening, console: Console) -> None:
    console.say(evening.situation())
    moves_before = len(evening.game.moves)
    while len(evening.game.moves) == moves_before and not evening.has_quit:
        typed = console.ask(evening.prompt, evening.only_move, shows_default=True)
        reply = evening.answer(typed)
        if reply:
            console.say(reply)


def _look_back(evening: Evening, console: Console, is_last: bool) -> bool:
    """Offer the review, the same deal and the record. Return whether to go on."""
    question = (
        "That was the last deal. Enter ends the evening" if is_last else "Another deal? [Y/n]"
    )
    while not evening.has_quit:
        console.say(f"\n{AFTER_A_GAME}")
        word, _, rest = console.ask(question, "y").strip().partition(" ")
        match word.lower():
            case "" | "y" | "yes" | "j" | "ja":
                return True
            case "n" | "no" | "nein" | "q" | "quit":
                break
            case "r" | "review":
                console.say(f"\n{evening.review()}")
            case "a" | "again":
                console.say(evening.start_again())
                _play(evening, console)
            case "s" | "save":
                console.say(_save(evening, console, rest))
            case "score":
                console.say(evening.totals())
    return False


def _save(evening: Evening, console: Console, name: str) -> str:
    if not name.strip():
        name = console.ask("Save as", f"solo-{evening.deal or 'game'}.txt", shows_default=True)
    path = typed_path(name)
    if os.path.lexists(path) and not console.confirm(f"Replace {path}?"):
        return "Not saved."
    try:
        write_whole(path, evening.record())
    except InputError as error:
        return f"Not saved: {error}"
    return f"Saved. To check it: solo replay {quoted(path)}"
