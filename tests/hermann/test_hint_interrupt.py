import signal
import time

import pytest

from tests.processes import ended, started
from tests.support import ROOT

# It says when the command has begun its work, which nothing that it prints would tell.
PROGRAM = """
from cli import cli
from hermann_solver.advice import hints as advice

def announced(*arguments, work=advice.{}):
    print("begun", flush=True)
    return work(*arguments)

advice.{} = announced
cli()
"""


@pytest.mark.parametrize("stage", ["networks_of", "_candidates"])
def test_a_long_hint_obeys_ctrl_c_at_once(stage):
    program = ("-c", PROGRAM.format(stage, stage))
    with started("hermann", "hint", 1, "--effort", 10**6, cwd=ROOT, program=program) as process:
        assert process.stdout.readline() == "begun\n"
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        process.wait(timeout=3)
        assert "Interrupted" in ended(process, status=130)[1]
