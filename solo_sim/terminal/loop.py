"""The loop that connects an evening to the keyboard and the screen."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from dealkit.cli.program import enable_line_editing
from dealkit.errors import InputError
from dealkit.files.drafts import write_whole
from dealkit.spelling import quoted
from solo_sim.plain.cards import Hands
from solo_sim.terminal.evening import Evening
from solo_sim.terminal.output import show

AFTER_A_GAME = "r reviews the deal, a plays it again, and s FILE saves its record."


def run_evening(evening: Evening, deals: Iterator[int | Hands]) -> None:
    enable_line_editing()
    show(evening.greeting())
    try:
        deal: int | Hands | None = next(deals)
        while deal:
            show(evening.start_game(deal))
            _play(evening)
            deal = next(deals, None)
            if not _look_back(evening, is_last=deal is None):
                break
    except click.Abort as abort:
        if not isinstance(abort.__context__, EOFError):  # the end of input is no interruption
            raise
    finally:
        show(evening.farewell())


def _play(evening: Evening) -> None:
    while evening.is_playing:
        if evening.is_your_turn:
            _ask_for_a_move(evening)
        else:
            show(evening.opponent_moves())


def _ask_for_a_move(evening: Evening) -> None:
    show(evening.situation())
    moves_before = len(evening.game.moves)
    while len(evening.game.moves) == moves_before and not evening.has_quit:
        if reply := evening.answer(click.prompt(evening.prompt, evening.only_move)):
            show(reply)


def _look_back(evening: Evening, is_last: bool) -> bool:
    """Offer the review, the same deal and the record. Return whether to go on."""
    question = (
        "That was the last deal. Enter ends the evening" if is_last else "Another deal? [Y/n]"
    )
    while not evening.has_quit:
        show(f"\n{AFTER_A_GAME}")
        word, _, rest = click.prompt(question, "y", show_default=False).strip().partition(" ")
        match word.lower():
            case "" | "y" | "yes" | "j" | "ja":
                return True
            case "n" | "no" | "nein" | "q" | "quit":
                break
            case "r" | "review":
                show(f"\n{evening.review()}")
            case "a" | "again":
                show(evening.start_again())
                _play(evening)
            case "s" | "save":
                show(_save(evening, rest))
            case "score":
                show(evening.totals())
    return False


def _save(evening: Evening, name: str) -> str:
    name = name.strip() or click.prompt("Save as", f"solo-{evening.deal or 'game'}.txt")
    path = Path(os.path.expanduser(name.strip().strip("\"'")))  # noqa: PTH111 - Path's may raise
    if os.path.lexists(path) and not click.confirm(f"Replace {path}?"):
        return "Not saved."
    try:
        write_whole(path, evening.record())
    except InputError as error:
        return f"Not saved: {error}"
    return f"Saved. To check it: solo replay {quoted(path)}"
