"""The commands in processes of their own."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

from tests.support import ROOT, read_rows

PATIENCE = 180  # seconds, which only a hang uses up


def python(*arguments, cwd=ROOT, **variables):
    command = [sys.executable, *arguments]
    environment = os.environ | variables
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, check=True
    )


@contextmanager
def started(*arguments, cwd, program=(ROOT / "cli.py",), **options):
    command = [sys.executable, *map(str, (*program, *arguments))]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=cwd, **(pipes | options)) as process:
        try:
            yield process
        finally:
            process.kill()


def ended(process, status=0):
    """Its JSON, if it printed any, and its messages."""
    output, messages = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, messages
    assert "Traceback" not in messages
    return json.loads(output) if output.startswith("{") else output, messages


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def stored(path):
    """How many rows and tallies a store has, those in blocks included."""
    if path.exists():
        with closing(sqlite3.connect(path)) as store, suppress(sqlite3.OperationalError):
            query = "SELECT (SELECT count(*) FROM rows) + (SELECT count(*) FROM tallies)"
            query += " + (SELECT coalesce(sum(last - first + 1), 0) FROM blocks)"
            return store.execute(query).fetchone()[0]
    return 0


def timeless_rows(path):
    return [row | {"seconds": None} for row in read_rows(path)]
