"""Earlier releases, to time beside today's code."""

import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMITS = {"0.4.0": "576b671"}


@cache
def checked_out(release: str) -> Path:
    folder = ROOT / "build" / COMMITS[release]
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", COMMITS[release]], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder
