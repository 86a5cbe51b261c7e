"""The digests cover what can change a kernel or a result, and no more."""

import ast
import re
from pathlib import Path

import pytest

from dealkit.jit.digests import BESIDE_KERNELS, OUR_PACKAGES, digest_of_kernels, digest_of_results
from tests.processes import stored
from tests.support import ROOT, run_json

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
    "*/players/defaults.py",
    "*/*/descriptions.py",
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
        ("solo_sim/players/built_in.py", ENGINES[2:], None),
        ("hermann_solver/players/networks.npz", ENGINES[1:2], None),
        ("solo_sim/players/master/master.npz", ENGINES[2:], None),
    ],
)
def test_a_kernel_or_a_weight_does(monkeypatch, file, engines, kernel):
    results, kernels = changed_by_editing([file], monkeypatch)
    assert results == set(engines)
    assert kernel in kernels if kernel else not kernels  # weights are arguments of kernels


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("hermann solve", "guide.toml"),
        ("hermann solve", "weights.toml"),
        ("hermann simulate", "guide.toml"),
        ("solo simulate", "first.book"),
        ("solo simulate", "master.npz"),
        ("solo simulate", "steady.toml"),
        ("solo simulate", "settlement.py"),
    ],
)
def test_work_is_not_reused_after_shipped_code_or_data_changes(
    tmp_path, monkeypatch, command, file
):
    def code_and_rows(change):
        read = Path.read_bytes
        with monkeypatch.context() as patch:
            patch.setattr(Path, "read_bytes", lambda path: change(path, read(path)))
            digest_of_results.cache_clear()
            result = run_json(*command.split(), "--deals", 1, "--store", tmp_path / "s.db")
        digest_of_results.cache_clear()
        return result["settings"]["code"], stored(tmp_path / "s.db")

    def as_on_windows(path, data):
        return data.replace(b"\n", b"\r\n") if path.suffix in (".py", ".toml") else data

    code, _ = code_and_rows(lambda _, data: data)
    assert code_and_rows(as_on_windows) == (code, 1)
    other, rows = code_and_rows(lambda path, data: data + b"\n" * (path.name == file))
    assert (other != code, rows) == (True, 2)


def test_no_kernel_uses_what_its_digest_leaves_out():
    kernels = 0
    for package in OUR_PACKAGES:
        for file in (ROOT / package).rglob("*.py"):
            tree = ast.parse(file.read_bytes())
            left_out = {
                alias.asname or alias.name
                for node in ast.walk(tree)
                if isinstance(node, ast.ImportFrom) and BESIDE_KERNELS.fullmatch(node.module)
                for alias in node.names
                if node.module != "dealkit" or alias.name == "__version__"
            }
            for function in tree.body:
                decorators = map(ast.unparse, getattr(function, "decorator_list", []))
                if {"kernel", "inline"} & set(decorators):
                    kernels += 1
                    used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
                    assert not used & left_out, (file, function.name)
    assert kernels > 100


@pytest.mark.parametrize(
    "module",
    [
        "solo_sim.players.book_learning.club_books",
        "solo_sim.players.simulation",
        "hermann_solver.api",
    ],
)
def test_stored_work_is_not_reused_after_symbols_are_named_anew(module, monkeypatch):
    digest, read = digest_of_results.__wrapped__, Path.read_bytes
    before = digest(module)
    monkeypatch.setattr(Path, "read_bytes", lambda f: b"" if f.name == "symbols.py" else read(f))
    assert digest(module) != before
