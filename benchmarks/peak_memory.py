"""The peak memory of a command."""

import subprocess
import sys
from collections.abc import Sequence

# A process's peak starts at its parent's size, so the parent must be a small one.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_bytes(command: Sequence[object]) -> int:
    kibibytes = subprocess.check_output([sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)])
    return int(kibibytes) * 1024
