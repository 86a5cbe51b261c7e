"""`hermann play` in a window of 80 by 24."""

import os
import re
import select
from contextlib import contextmanager

import click
import pytest

from dealkit.cards import parse_card
from dealkit.stats.intervals import rate
from hermann_solver.advice.hints import Advice, Option
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import Column, Rules
from hermann_solver.plain.record import Record
from hermann_solver.plain.saved_game import format_game
from hermann_solver.terminal.advice_text import format_hint
from hermann_solver.terminal.screen import Message, draw, screenful
from tests.hermann.playing import START, winning_line
from tests.processes import PATIENCE, started

WIDTH, HEIGHT = 80, 24
NUMBERS = [str(number) for number in range(1, 11)]
DEAL_7 = """
6D:4-7 8S:4-9 deal QC:6-pile JD:7-pile 5H:3-8 7H:6-9 6C:8-9 deal 2H:7-4 7C:7-6 JC:2-10 TD:2-10
7D:9-2 4S:5-9 8D:6-10 QD:10-6 deal 8C:2-6 5C:9-2 8D:5-8 4D:1-2 5C:2-1 9D:9-2 8S:9-7 3C:5-1 5D:5-3
4S:5-3 4H:5-9 3D:5-3 7D:6-7 5D:3-7 deal"""


@contextmanager
def terminal(*arguments, cwd, rows=HEIGHT):
    """The game on a pseudo-terminal, as a function that types a line and gives the screen."""
    termios = pytest.importorskip("termios")
    ours, its = os.openpty()
    termios.tcsetwinsize(its, (rows, WIDTH))
    environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
    streams = {"stdin": its, "stdout": its, "stderr": its, "env": environment}
    printed = bytearray()

    def typing(line=None):
        begun = len(printed)
        if line is not None:
            os.write(ours, f"{line}\n".encode())
        while not re.search(rb"(Move \d+|column \d+|/[nN]\]): $", printed[begun:]):
            assert select.select([ours], [], [], PATIENCE)[0], printed.decode()
            printed.extend(os.read(ours, 4096))
        lines = click.unstyle(printed.decode()).split("\r\n")
        assert max(map(len, lines)) <= WIDTH
        return lines[-rows:]

    with started("hermann", "play", *arguments, cwd=cwd, **streams) as process:
        os.close(its)
        yield typing
        os.write(ours, b"q\ny\n")
        assert process.wait(PATIENCE) == 0
    os.close(ours)


def has_the_board(screen):
    tops = [at for at, line in enumerate(screen) if line.startswith("Pile: ")]
    return bool(tops) and screen[tops[-1] + 1].split() == NUMBERS


def test_the_board_stays_on_a_real_terminal(tmp_path):
    record = Record(engine.lay_out(7, Rules()), parse_line(DEAL_7), deal=7)
    (tmp_path / "game.txt").write_text(format_game(record))
    with terminal("game.txt", cwd=tmp_path) as typing:
        assert has_the_board(typing())
        for line, expected in [
            ("u", "Move 33: "),
            ("d", "The A♠ goes from column 10 to the reserve."),
            ("h", "Chance of winning"),
            ("d", "you can still move the"),
            ("1 3", "2♣ does not go on 2♠"),
            ("", "p plays"),
            ("?", "undo a move"),
            ("", "p plays"),
            ("s copy.txt", "hermann play copy.txt"),
            ("p", "Played: "),
        ]:
            screen = typing(line)
            assert has_the_board(screen) or line == "?"  # the rules take its place
            assert expected in "\n".join(screen)
        typing("u\x02\x02\x04w")  # back to the start of the line, and replace its letter
        assert "with every card known" in "\n".join(typing("\x1b[A")[-3:])  # the line before


def test_real_cards_on_a_real_terminal_with_fewer_rows(tmp_path):
    with terminal("--table", cwd=tmp_path, rows=20) as typing:
        assert typing()[-1] == "Card turned up in column 1: "
        screen = typing("8s 9h 9c kc 3d qc 6c 5d 8d qh qc")
        assert has_the_board(screen)
        assert "Chance of winning" in "\n".join(screen)
        assert typing("7 6")[-1] == "Card turned up in column 7: "


def column(down, up):
    return Column([parse_card("2C")] * down, list(map(parse_card, up.split())))


def test_the_tallest_column_fits_with_the_longest_hint_and_a_refusal():
    position = START.copy()
    runs = "KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H"
    position.columns[9] = column(9, f"{runs} " * 6)
    longest = Advice([Option(winning_line(), rate(1, 9), START)])
    texts = [Message("No: a long reason, " * 8), Message(format_hint(longest))]
    lines = screenful(texts, position, WIDTH, HEIGHT)
    assert has_the_board([*lines, "Move 1: "][-HEIGHT:])
    assert max(map(len, lines)) <= WIDTH
    assert "\n".join(lines).count("K♠-2♥") == 6


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        (9, "## ## ## 5♠ 4♥ 10♦ 9♣ 8♥ K♣"),
        (8, "3x## 5♠ 4♥ 10♦ 9♣ 8♥ K♣"),
        (6, "3x## 5♠ 4♥ 10♦-8♥ K♣"),
        (1, "3x## 5♠-4♥ 10♦-8♥ K♣"),
    ],
)
def test_a_column_folds_no_more_than_it_must(rows, cells):
    position = START.copy()
    position.columns = [column(3, "5S 4H TD 9C 8H KC"), *[Column()] * 9]
    assert " ".join(draw(position, 3 + rows)[3:]).split() == cells.split()
