"""The README and the docs: their examples run and print what is shown, and their links hold.

In a `console` block, each `$ command` is run as it is written, and must print the lines under it.
There, a line `...` stands for any lines, and a table's timings may differ.
The commands of an `sh` block only have to succeed, on few deals.
A block that opens with a name, such as `# club.toml`, is a file for the commands of its page,
and of any page that has no such block.
The Python blocks of a page are the cells of one notebook.
"""

import re
import shlex
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from cli import cli
from dealkit.batch import precision
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FEW = {"--deals": "6", "--budget": "1e4"}
FILE_NAME = re.compile(r"# (\w+\.\w+)\n")
ANY_LINES = "..."
TIME_HEADING = re.compile(r" {2,}(Seconds|ms a deal|A second)(?= {2}|$)")


def blocks_of(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"))


def page_id(page):
    return str(page.relative_to(ROOT))


def printed_by(words):
    if ">" in words:
        Path(words[-1]).write_text(printed_by(words[:-2]), encoding="utf-8")
        return ""
    result = CliRunner().invoke(cli, words, "q\n", catch_exceptions=False)
    assert result.exit_code == 0, f"{shlex.join(words)}\n{result.output}"
    return result.stdout


def few_deals_for_any_precision():
    return patch.object(precision, "deals_for", lambda *_: int(FEW["--deals"]))


def run_on_few_deals(line):
    words = shlex.split(line, comments=True)
    words = [FEW.get(before, word) for before, word in zip(["", *words], words, strict=False)]
    if "--scheduler" in words:  # test_cluster.py has real ones
        words = words[: words.index("--scheduler")]
    if words[:2] == ["solo", "chart"]:
        words += ["--deals", FEW["--deals"]]
    if words[:2] == ["solo", "advise"] and "--effort" not in words:
        words += ["--effort", FEW["--deals"]]
    with few_deals_for_any_precision():
        printed_by(words)


def without_timings(text):
    """Each line ends in a line break, and no table has a column of times."""
    kept, start, end = [], 0, 0
    for line in text.rstrip().splitlines():
        if heading := TIME_HEADING.search(line):
            start, end = heading.span()  # a column of numbers ends where its heading does
        elif not line:
            start = end = 0
        if line != ANY_LINES:
            line = line[:start] + line[end:]
        kept.append(f"{line.rstrip()}\n")
    return "".join(kept)


def is_shown(printed, shown):
    lines = without_timings(shown).splitlines()
    pattern = "".join(
        r"(?:.*\n)*" if line == ANY_LINES else f"{re.escape(line)}\n" for line in lines
    )
    return re.fullmatch(pattern, without_timings(printed)) is not None


def check_session(block):
    before, *examples = re.split(r"(?m)^\$ ", block)
    assert examples, "a console block needs a command"
    assert not before, "a console block starts with a command"
    for example in examples:
        command, shown = example.replace("\\\n", "").split("\n", 1)
        printed = printed_by(shlex.split(command, comments=True))
        assert is_shown(printed, shown), f"$ {command}\n{printed}\nThe page shows:\n{shown}"


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_examples(page):
    Path("examples").symlink_to(ROOT / "examples")
    notebook = {"__name__": "__main__"}
    for _, block in (each for other in PAGES[::-1] for each in blocks_of(other)):
        if named := FILE_NAME.match(block):
            Path(named[1]).write_text(block, encoding="utf-8")
    for language, block in blocks_of(page):
        if named := FILE_NAME.match(block):
            Path(named[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            with few_deals_for_any_precision():
                exec(block, notebook)
        elif language == "console":
            check_session(block)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                if line.startswith(("hermann ", "solo ")):
                    run_on_few_deals(line)


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_no_output_is_shown_where_it_is_not_compared(page):
    text = page.read_text(encoding="utf-8")
    assert not re.findall(r"(?m)^```sh\n(?:(?!```).*\n)*```\s*```(?:text)?\n(?!# ).*", text)


TABLE = """\
Deal  Seconds  Moves
1       0.250    274

Deals 1 to 1, and no more.
"""


@pytest.mark.parametrize(
    ("shown", "matches"),
    [
        (TABLE, True),
        ("Deal     Seconds  Moves\n1     12,345.678    274\n...\n", True),
        ("...\nDeals 1 to 1, and no more.\n...\n", True),
        (TABLE.replace("274", "275"), False),
        (TABLE.replace("1 to 1", "1 to 2"), False),
        ("Deal  Seconds  Moves\n", False),
        ("Deals 1 to 1, and no more.\n", False),
        ("...\nDeals 1 to ...\n", False),
        ("", False),
    ],
)
def test_shown_output_may_differ_only_by_its_gaps_and_timings(shown, matches):
    assert is_shown(TABLE, shown) == matches


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results/README.md"], ids=page_id)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
