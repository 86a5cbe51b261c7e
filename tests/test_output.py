"""Output under the shell's redirections, signals and code pages."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import PATIENCE, ended, started, wait_until
from tests.support import ROOT, read_rows, refusal, run

SIMULATE = ["solo", "simulate", "--deals", 3]


@pytest.mark.parametrize(
    ("name", "mode"), [("/dev/stdout", "a"), ("/dev/stdout", "w"), ("/dev/fd/1", "a")]
)
def test_rows_and_summary_join_a_redirected_output(tmp_path, name, mode):
    summary = run(*SIMULATE, "--out", tmp_path / "rows.csv").stdout
    with (tmp_path / "log.txt").open(mode) as log:
        print("before", file=log, flush=True)
        with started(*SIMULATE, "--out", name, cwd=tmp_path, stdout=log) as process:
            assert process.wait(PATIENCE) == 0
    rows = (tmp_path / "rows.csv").read_text()
    assert (tmp_path / "log.txt").read_text() == "before\n" + rows + summary


def test_a_finished_file_that_cannot_take_its_name_is_kept(tmp_path, monkeypatch):
    def in_use(*_):
        raise PermissionError(13, "In use")

    (tmp_path / "rows.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", in_use)
    message = run(*SIMULATE, "--out", tmp_path / "rows.csv", status=2).stderr
    [kept] = tmp_path.glob("*.part")
    assert f"In use. The finished file is kept as {kept}" in message
    assert [row["deal"] for row in read_rows(kept)] == ["1", "2", "3"]
    assert (tmp_path / "rows.csv").read_text() == "old"


def test_a_failed_rename_does_not_cost_the_other_file(tmp_path, monkeypatch):
    def in_use(*_):
        raise PermissionError(13, "In use")

    monkeypatch.setattr(Path, "replace", in_use)
    run(*SIMULATE, "--out", tmp_path / "rows.csv", "--summary", tmp_path / "sums.csv", status=2)
    assert len(list(tmp_path.glob("*.part"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_kill_leaves_no_draft(tmp_path, number):
    def as_at_a_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    command = ["solo", "book", "--out", "my.book", "--jobs", 1]
    with started(*command, cwd=tmp_path, preexec_fn=as_at_a_terminal) as process:
        wait_until(lambda: list(tmp_path.iterdir()), process)
        process.send_signal(number)
        assert "Interrupted" in ended(process, 130)[1]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "stream"),
    [
        (["--help"], "stdout"),
        (["hermann", "show", 1], "stdout"),
        (["hermann", "show", 0], "stderr"),
        ([*SIMULATE, "--out", "/dev/stdout", "--summary", "s.csv"], "stdout"),
    ],
)
def test_a_closed_pipe_ends_a_command_quietly(tmp_path, command, stream):
    reader, writer = os.pipe()
    os.close(reader)
    with started(*command, cwd=tmp_path, **{stream: writer}) as process:
        os.close(writer)
        assert not any(process.communicate(timeout=PATIENCE))
        assert process.returncode == 141
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "code_page"),
    [(["hermann", "hint", 7], "cp1252"), (["solo", "advise", "--help"], "cp850")],
)
def test_a_code_page_gets_stand_ins(tmp_path, command, code_page):
    printed = {}
    for encoding in "utf-8", code_page:
        variables = os.environ | {"PYTHONIOENCODING": encoding}
        with started(*command, cwd=tmp_path, env=variables, encoding=encoding) as process:
            printed[encoding] = ended(process)[0]
    letters = str.maketrans({"♣": "C", "♦": "D", "♥": "H", "♠": "S", "…": "..."})
    assert printed["utf-8"] != printed[code_page] == printed["utf-8"].translate(letters)


def test_a_report_ignores_the_users_matplotlib_settings(tmp_path):
    run(*SIMULATE, "--out", tmp_path / "rows.csv")
    run("solo", "report", tmp_path / "rows.csv", "--out", tmp_path / "plain.html")
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\naxes.facecolor: black\n")
    (tmp_path / "ansi.rc").write_text("# Größe", encoding="cp1252")
    (tmp_path / "elsewhere").mkdir()
    jupyter = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    variables = os.environ | jupyter | {"MATPLOTLIBRC": str(tmp_path / "ansi.rc")}
    command = ["solo", "report", tmp_path / "rows.csv", "--out", "page.html"]
    for folder in tmp_path, tmp_path / "elsewhere":
        with started(*command, cwd=folder, env=variables) as process:
            ended(process)
        assert (folder / "page.html").read_text() == (tmp_path / "plain.html").read_text()


def test_a_dash_sends_the_rows_to_standard_output_and_the_summary_aside(tmp_path):
    summary = run(*SIMULATE, "--out", "rows.csv").stdout
    with started(*SIMULATE, "--out", "-", cwd=tmp_path) as process:
        assert ended(process) == (Path("rows.csv").read_text(), summary)
    assert not list(tmp_path.iterdir())
    assert "the same file" in refusal(*SIMULATE, "--out", "-", "--summary", "-")
    assert "needs a file" in refusal(*SIMULATE, "--store", "-")


@pytest.mark.parametrize("command", ["hermann simulate --player", "solo simulate --players"])
def test_nothing_that_a_bot_writes_spoils_the_json(tmp_path, command):
    (tmp_path / "bot.py").write_text(
        "import ctypes, os, sys\nos.write(1, b'loaded ')\nclass Bot:\n"
        "  def choose(self, view, legal):\n"
        "    os.write(1, b'raw '); ctypes.CDLL(None).puts(b'buffered')\n"
        "    print('original', file=sys.__stdout__)\n    return legal[0]"
    )
    with started(*command.split(), "bot.py:Bot", "--deals", 2, "--json", cwd=tmp_path) as process:
        result, messages = ended(process)
    assert result["deals"] == 2
    assert {"loaded", "raw", "buffered", "original"} <= set(messages.split())


def redirected(redirection, command, folder):
    line = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, ROOT / "cli.py"]
    run = subprocess.run([*line, *command.split()], cwd=folder, capture_output=True, text=True)
    return run.returncode, run.stdout, run.stderr


@pytest.mark.parametrize(
    "command",
    ["hermann play 7", "solo play 7 --players steady", "solo sheet /dev/stdin"],
)
def test_a_closed_input_is_an_empty_one(tmp_path, command):
    status, printed, _ = redirected("</dev/null", command, tmp_path)
    closed_status, closed_printed, notes = redirected("<&-", command, tmp_path)
    assert (closed_status, closed_printed) == (status, printed)
    assert status == (2 if "sheet" in command else 0)
    assert "Traceback" not in notes
    assert "No such file" not in notes


def test_with_standard_error_closed_no_note_gets_into_the_output(tmp_path):
    assert redirected("2>&-", "hermann show nonsense", tmp_path) == (2, "", "")
