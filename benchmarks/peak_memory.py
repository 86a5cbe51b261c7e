"""The peak memory of a command."""

import os
import subprocess
from collections.abc import Sequence


def peak_bytes(command: Sequence[object]) -> int:
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return usage.ru_maxrss * 1024  # Linux counts in KiB
