"""`solo play` on a pseudo-terminal of 80 columns and 24 rows."""

import os
import re
import select
import signal
from contextlib import contextmanager

import psutil
import pytest

from tests.processes import PATIENCE, started, wait_until

pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")

ROWS, COLUMNS = 24, 80
PROMPT = re.compile(r"\n(Bid|Call|Name|Play|Choose|Another|That was the last|Save)[^\n]*: $")


class Screen:
    def __init__(self, descriptor):
        self.descriptor, self.received = descriptor, b""

    @property
    def lines(self):
        """A carriage return starts a line again, as the progress bar does."""
        text = re.sub(r"\x1b\[[0-9;]*m", "", self.received.decode(errors="ignore"))
        return [line.rpartition("\r")[2] for line in text.split("\r\n")]

    @property
    def text(self):
        return "\n".join(self.lines[-ROWS:])

    def type(self, keys):
        """The screen at the next prompt."""
        os.write(self.descriptor, f"{keys}\n".encode())
        return self.wait_for(PROMPT)

    def wait_for(self, pattern):
        while True:
            assert select.select([self.descriptor], [], [], PATIENCE)[0], self.text
            self.received += os.read(self.descriptor, 1 << 16)
            if re.search(pattern, self.text):
                assert max(map(len, self.lines)) <= COLUMNS
                return self.text


@contextmanager
def playing(folder, *options, **variables):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
    inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = inherited | {"PYTHONIOENCODING": "utf-8", **variables}
    try:
        with started("solo", "play", *options, cwd=folder, env=environment, **streams) as process:
            screen = Screen(ours)
            screen.wait_for(PROMPT)
            yield screen, process
    finally:
        os.close(ours)
        os.close(theirs)


def test_a_deal_its_advice_and_its_review_each_fit_the_screen(tmp_path):
    with playing(tmp_path, "--first", 1, "--seat", 2, "--players", "book") as (screen, process):
        hand = "Your hand:  10♣ | K♦ | 7♥ | A♠ K♠ 7♠"
        assert hand in screen.text
        assert "\x1b[31m7♥".encode() in screen.received
        advised = screen.type("a")
        assert hand in advised
        assert "shuts out a dearer game" in " ".join(advised.split())

        screen.type("solo ♥")
        while "Another deal?" not in screen.text:
            assert all(part in screen.text for part in ("Solo by You", "Your hand", "[1]"))
            screen.type("1")
        assert all(part in screen.text for part in ("Trick ", "That was deal 1.", "so far"))

        review = screen.type("r")
        assert len(re.findall(r"(?m)^\w+ +(declarer|defender) ", review)) == 4
        assert "Your bid: solo ♥ cost" in review
        assert "solo replay game.txt" in screen.type("s game.txt")
        assert hand in screen.type("a")
        os.write(screen.descriptor, b"q\n")
        screen.wait_for("The evening's score")
        assert process.wait(PATIENCE) == 0


def test_seven_bids_fit_without_colour_and_ctrl_c_leaves_the_score(tmp_path):
    options = "--first", 8, "--players", "steady"
    with playing(tmp_path, *options, NO_COLOR="1") as (screen, process):
        assert "[3] knock" in screen.text
        assert "[7] solo ♥" in screen.text
        assert b"\x1b" not in screen.received
        # Python would miss a signal that came between its prompt and its read.
        wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING, process)
        process.send_signal(signal.SIGINT)
        assert "The evening's score" in screen.wait_for("Interrupted")
        assert process.wait(PATIENCE) == 130
