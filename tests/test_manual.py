"""The examples of the README and the docs run, on few deals, and their links lead somewhere.

A block that opens with `# NAME.toml` or `# NAME.py` is a file for the commands of its page.
The Python blocks of a page are the cells of one notebook.
"""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import cli
from dealkit.batch import precision
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FEW = {"--deals": "6", "--budget": "1e4"}


def page_id(page):
    return str(page.relative_to(ROOT))


def run_example(line):
    words = shlex.split(line, comments=True)
    words, saved_as = (words[:-2], words[-1]) if ">" in words else (words, None)
    words = [FEW.get(before, word) for before, word in zip(["", *words], words, strict=False)]
    if "--scheduler" in words:  # test_cluster.py has real ones
        words = words[: words.index("--scheduler")]
    if words[:2] == ["solo", "chart"]:
        words += ["--deals", FEW["--deals"]]
    result = CliRunner().invoke(cli, words, "q\n", catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    if saved_as:
        Path(saved_as).write_text(result.stdout)


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(precision, "deals_for", lambda *_: 6)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    notebook = {"__name__": "__main__"}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text()):
        if named := re.match(r"# (\w+\.\w+)\n", block):
            Path(named[1]).write_text(block)
        elif language == "python":
            exec(block, notebook)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                if line.startswith(("hermann ", "solo ")):
                    run_example(line)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results/README.md"], ids=page_id)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
