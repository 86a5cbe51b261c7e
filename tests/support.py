import csv
import json
from pathlib import Path

from click.testing import CliRunner
from hypothesis import strategies as st

from cli import cli
from dealkit.deals import LAST_DEAL

ROOT = Path(__file__).parent.parent
FAULTS = ROOT / "tests" / "cases" / "faults"
deal_numbers = st.integers(1, LAST_DEAL)


def read_rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def cases(name):
    return read_rows(ROOT / "tests" / "cases" / f"{name}.csv")


def run(*arguments, status=0):
    result = CliRunner().invoke(cli, [str(part) for part in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def refusal(*arguments, status=2):
    """The one line with which a command refuses its input."""
    result = run(*arguments, status=status)
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    return line


def report(game, *files):
    """The page that a game's `report` makes of the files."""
    run(game, "report", *files, "--out", "page.html")
    return Path("page.html").read_text(encoding="utf-8")
