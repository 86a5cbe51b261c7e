"""Building and running yardstick.cpp, the C++ solver that Hermann's speed is measured against."""

import io
import subprocess
from functools import cache
from pathlib import Path

import pandas as pd

SOURCE = Path(__file__).with_suffix(".cpp")


@cache
def program() -> Path:
    path = SOURCE.parent.parent / "build" / "yardstick"
    path.parent.mkdir(exist_ok=True)
    subprocess.run(["g++", "-O3", "-march=native", "-o", path, SOURCE], check=True)
    return path


def run_yardstick(deals: range, budget: int) -> pd.DataFrame:
    command = [str(part) for part in (program(), deals[0], deals[-1], budget)]
    return pd.read_csv(io.BytesIO(subprocess.check_output(command)))
