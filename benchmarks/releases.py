"""The last release, to time beside today's code."""

import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
RELEASE = "0.4.0"
COMMIT = "576b671"


@cache
def checked_out() -> Path:
    folder = ROOT / "build" / COMMIT
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder
