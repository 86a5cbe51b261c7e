"""The digests cover what can change a kernel or a result, and no more."""

import re
from pathlib import Path

import pytest

from dealkit.jit.digests import OUR_PACKAGES, digest_of_kernels, digest_of_results
from tests.support import ROOT

ENGINES = [
    *("hermann_solver.jobs.solve", "hermann_solver.jobs.simulate"),
    *("solo_sim.jobs.simulate", "solo_sim.jobs.compare"),
]
WITH_KERNELS = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts)
    for package in sorted(OUR_PACKAGES)
    for file in sorted((ROOT / package).rglob("*.py"))
    if re.search(r"(?m)^@(kernel|inline)", file.read_text())
]
WORDING = [
    "dealkit/__init__.py",
    "dealkit/batch/options.py",
    "dealkit/batch/printout.py",
    "dealkit/cli/*.py",
    "dealkit/stats/verdicts.py",
    "*/batches/*.py",
    "*/commands/*.py",
    "*/pages/*.py",
    "*/players/descriptions.py",
    "*/summaries/*.py",
]


def changed_by_editing(patterns, monkeypatch):
    """The engines whose stored work, and the modules whose kernels, would be made again."""

    def digests():
        results = {name: digest_of_results.__wrapped__(name) for name in ENGINES}
        return results, {name: digest_of_kernels.__wrapped__(name) for name in WITH_KERNELS}

    files = [set(ROOT.glob(pattern)) for pattern in patterns]
    assert all(files)
    edited, read, before = set.union(*files), Path.read_bytes, digests()
    monkeypatch.setattr(Path, "read_bytes", lambda f: read(f) + (b"#" if f in edited else b""))
    return [
        {name for name in old if old[name] != new[name]}
        for old, new in zip(before, digests(), strict=True)
    ]


def test_help_wording_and_the_version_cost_no_kernel_and_no_stored_work(monkeypatch):
    assert changed_by_editing(WORDING, monkeypatch) == [set(), set()]


@pytest.mark.parametrize(
    ("file", "engines", "kernel"),
    [
        ("hermann_solver/proof/pruning.py", ENGINES[:2], "hermann_solver.solving.solve"),
        ("solo_sim/players/bidding.py", ENGINES[2:], "solo_sim.players.simulation"),
        ("hermann_solver/players/networks.npz", ENGINES[1:2], None),
        ("solo_sim/players/master/master.npz", ENGINES[2:], None),
    ],
)
def test_a_kernel_or_a_weight_does(monkeypatch, file, engines, kernel):
    results, kernels = changed_by_editing([file], monkeypatch)
    assert results == set(engines)
    assert kernel in kernels if kernel else not kernels  # weights are arguments of kernels
