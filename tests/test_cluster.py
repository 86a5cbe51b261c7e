"""Dask, on loopback."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from distributed import Client, LocalCluster

from tests.processes import ended, started, stored, timeless_rows, wait_until
from tests.support import ROOT, refusal, run, run_json

SOLVE = ["hermann", "solve", "--deals", 300, "--budget", "2e4", "--moves"]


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
                    program=["-m", "dask", "worker"],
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
    run(*SOLVE, "--out", tmp_path / "threads.csv")
    options = ["--scheduler", scheduler, "--store", "s.db", "--out", "dask.csv"]
    with workers(scheduler, 2) as [victim, _], started(*SOLVE, *options, cwd=tmp_path) as process:
        wait_until(lambda: stored(tmp_path / "s.db") > 20, process)
        victim.kill()
        assert stored(tmp_path / "s.db") < 300
        ended(process)
    assert timeless_rows(tmp_path / "dask.csv") == timeless_rows(tmp_path / "threads.csv")


def test_a_local_cluster_gives_the_same_summary(tmp_path):
    command = ["solo", "simulate", "--players", "book", "--deals", "1e5"]
    alone = run_json(*command)
    with started(*command, "--json", "--scheduler", "local", "--jobs", 1, cwd=tmp_path) as process:
        assert ended(process) == (alone, "")


def test_a_worker_with_other_weights_is_refused(tmp_path, scheduler):
    for package in ("dealkit", "hermann_solver"):
        shutil.copytree(ROOT / package, tmp_path / package)
    with (tmp_path / "hermann_solver/learned/guide.toml").open("a") as weights:
        weights.write("# retuned\n")
    with workers(scheduler, 1, code=tmp_path):
        assert "another version" in refusal(*SOLVE, "--scheduler", scheduler)


def test_a_worker_with_too_little_memory_is_refused(scheduler):
    with workers(scheduler, 1, memory="1GB"):
        line = refusal("hermann", "solve", "--budget", "1e8", "--scheduler", scheduler)
    assert "needs 6.9 GB" in line
