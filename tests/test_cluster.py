"""Dask, on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

from dealkit.batch import cluster
from dealkit.batch.loop import run_job
from dealkit.batch.store import open_store
from dealkit.errors import InputError
from solo_sim.jobs.simulate import SimulateJob
from solo_sim.players.seating import GameConditions
from solo_sim.players.styles import Player
from tests.processes import PATIENCE, ended, started, stored, timeless_rows, wait_until
from tests.support import ROOT, refusal, run, run_json

pytestmark = pytest.mark.slow

SOLVE = ["hermann", "solve", "--deals", 300, "--budget", "2e4", "--moves"]
ENDLESS = ["solo", "simulate", "--deals", "1e9", "--store", "s.db"]
DASK = ["-m", "dask"]
DASK_WITHOUT_US = [
    "-c",
    "import sys; sys.modules['dealkit'] = None; from dask.__main__ import main; main()",
]


@pytest.fixture
def scheduler():
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=quiet) as cluster:
        yield cluster.scheduler_address


@contextmanager
def workers(scheduler, count, code=ROOT, memory="0"):
    options = "--no-nanny --no-dashboard --host 127.0.0.1 --dashboard-address 127.0.0.1:0"
    arguments = [scheduler, "--nthreads", 1, "--memory-limit", memory, *options.split()]
    with ExitStack() as stack:
        processes = [
            stack.enter_context(
                started(
                    *arguments,
                    program=[*DASK, "worker"],
                    cwd=code,
                    env=os.environ | {"PYTHONPATH": str(code)},
                    stderr=subprocess.DEVNULL,
                )
            )
            for _ in range(count)
        ]
        with Client(scheduler) as client:
            client.wait_for_workers(count, timeout=60)
        yield processes


def test_a_worker_killed_in_mid_run_changes_no_row(tmp_path, scheduler):
    class Assassin(WorkerPlugin):
        """It strikes as its victim ends a task, so the run cannot be over yet."""

        def __init__(self, victim):
            self.victim = victim

        def transition(self, key, start, finish, **_):
            if finish == "memory" and os.getpid() == self.victim:
                os.kill(self.victim, signal.SIGKILL)

    run(*SOLVE, "--out", tmp_path / "threads.csv")
    options = ["--scheduler", scheduler, "--store", "s.db", "--out", "dask.csv"]
    with workers(scheduler, 2) as [victim, _], Client(scheduler) as client:
        client.register_plugin(Assassin(victim.pid))
        with started(*SOLVE, *options, cwd=tmp_path) as process:
            ended(process)
        assert victim.wait(PATIENCE) == -signal.SIGKILL
    assert timeless_rows(tmp_path / "dask.csv") == timeless_rows(tmp_path / "threads.csv")


@pytest.mark.parametrize(
    "line",
    [
        "solo simulate --players book --deals 1e5",
        "solo simulate --players book --deals 1e5 --vary bidding=first,overcall",
        "hermann simulate --player greedy --deals 3000 --vary pile=cards,runs",
    ],
)
def test_a_local_cluster_gives_the_same_summary(tmp_path, line):
    command = line.split()
    alone = run_json(*command)
    with started(*command, "--json", "--scheduler", "local", "--jobs", 1, cwd=tmp_path) as process:
        assert ended(process) == (alone, "")


def test_a_worker_with_other_weights_is_refused(tmp_path, scheduler):
    for package in ("dealkit", "hermann_solver"):
        shutil.copytree(ROOT / package, tmp_path / package)
    with (tmp_path / "hermann_solver/solving/guide.toml").open("a") as weights:
        weights.write("# retuned\n")
    with workers(scheduler, 1, code=tmp_path):
        assert "another version" in refusal(*SOLVE, "--scheduler", scheduler)


def test_a_worker_with_too_little_memory_is_refused(scheduler):
    with workers(scheduler, 1, memory="390MB"):
        line = refusal("hermann", "solve", "--scheduler", scheduler)
    assert "needs 400 MB" in line


@contextmanager
def scheduler_process(folder, program=DASK):
    options = "--no-dashboard --host 127.0.0.1 --port 0 --dashboard-address 127.0.0.1:0"
    file = folder / "scheduler.json"
    arguments = ["scheduler", *options.split(), "--scheduler-file", file]
    with started(*arguments, program=program, cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), process)
        yield process, json.loads(file.read_text())["address"]


def last_words(process):
    """The one line with which a run fails."""
    lines = ended(process, 2)[1].splitlines()
    [line] = (line for line in lines if not line.startswith(("Compiling", "Waiting for")))
    return line


def test_the_tasks_under_way_follow_the_number_of_threads():
    class GrowingCluster:
        """It has 1 thread, then 5, and finishes nothing."""

        def __init__(self):
            self.submitted, self.counts = 0, []

        @property
        def threads(self):
            self.counts.append(self.submitted)
            if len(self.counts) == 4:
                signal.raise_signal(signal.SIGINT)
            return 1 if len(self.counts) < 3 else 5

        def submit(self, _):
            self.submitted += 1
            return Future()

        def is_running(self, _):
            return False

        def halt(self):
            pass

    job, cluster = (
        SimulateJob(players=[Player("steady")] * 4, conditions=GameConditions()),
        GrowingCluster(),
    )
    with open_store(None) as store:
        assert run_job(job, range(1, 10**9), cluster, store, print).finished == 0
    assert cluster.counts == [0, 0, job.needs.chunks_ahead, 5 * job.needs.chunks_ahead]


def test_a_worker_that_joins_late_is_checked_too(tmp_path, scheduler):
    with (
        workers(scheduler, 1),
        started(*ENDLESS, "--scheduler", scheduler, cwd=tmp_path) as process,
    ):
        wait_until(lambda: stored(tmp_path / "s.db"), process)
        with workers(scheduler, 1, memory="240MB"):
            assert "needs 250 MB" in last_words(process)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_lost_scheduler_gives_one_line(tmp_path, number):
    with (
        scheduler_process(tmp_path) as (victim, address),
        workers(address, 1),
        started(*ENDLESS, "--scheduler", address, cwd=tmp_path) as process,
    ):
        wait_until(lambda: stored(tmp_path / "s.db"), process)
        victim.send_signal(number)
        assert f"the scheduler {address} was lost" in last_words(process)


def test_a_scheduler_lost_before_any_worker_came_gives_one_line(tmp_path):
    with (
        scheduler_process(tmp_path) as (victim, address),
        started(*ENDLESS, "--scheduler", address, cwd=tmp_path) as process,
    ):
        assert process.stderr.readline() == "Waiting for a worker.\n"
        victim.kill()
        assert f"the scheduler {address} was lost" in last_words(process)


def test_a_scheduler_without_the_package_gives_one_line(tmp_path):
    with (
        scheduler_process(tmp_path, DASK_WITHOUT_US) as (_, address),
        started(*ENDLESS, "--scheduler", address, cwd=tmp_path) as process,
    ):
        assert f"the scheduler {address} has another version" in last_words(process)


def test_workers_that_join_late_get_their_share_of_tasks(tmp_path, scheduler):
    def tasks_under_way(dask_scheduler):
        return sum(task.state in ("queued", "processing") for task in dask_scheduler.tasks.values())

    with (
        workers(scheduler, 1),
        started(*ENDLESS, "--scheduler", scheduler, cwd=tmp_path) as process,
        Client(scheduler) as client,
    ):
        wait_until(lambda: stored(tmp_path / "s.db"), process)
        assert client.run_on_scheduler(tasks_under_way) <= 3
        with workers(scheduler, 2):
            wait_until(lambda: client.run_on_scheduler(tasks_under_way) > 6, process)


def test_a_worker_with_another_python_is_refused():
    run = cluster._Requirements("", (), (), 0, "3.11.7")
    cluster._check_python("tcp://w", "3.11.2.final.0", run)
    with pytest.raises(InputError, match=r"tcp://w has Python 3\.12, and this run 3\.11"):
        cluster._check_python("tcp://w", "3.12.1", run)


def test_a_local_cluster_needs_no_main_guard():
    shutil.copy(ROOT / "tests/cases/bot_helper.py", ".")
    shutil.copy(ROOT / "tests/cases/bot_with_helper.py", ".")
    Path("script.py").write_text(
        "from hermann_solver import api\n"
        "result = api.simulate(2, player='bot_with_helper.py:Bot', scheduler='local', jobs=1)\n"
        "print(len(result.rows))"
    )
    assert subprocess.check_output([sys.executable, "script.py"], timeout=180) == b"2\n"


def test_what_was_set_in_a_module_travels_to_the_workers():
    Path("mine.py").write_text(
        "PLACE = 0\nclass Bot:\n    def choose(self, view, legal):\n        return legal[PLACE]\n"
    )
    Path("script.py").write_text(
        "import mine\n"
        "from solo_sim import api\n"
        "mine.PLACE = -1\n"
        "here = api.simulate(8, players=mine.Bot, jobs=1).rows\n"
        "print(here.equals(api.simulate(8, players=mine.Bot, jobs=1, scheduler='local').rows))"
    )
    assert subprocess.check_output([sys.executable, "script.py"], timeout=180) == b"True\n"
