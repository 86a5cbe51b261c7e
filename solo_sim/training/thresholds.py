"""Set `steady`'s thresholds, so that its marginal bid does about as well as passing.

One player moves one threshold by a step, in a field of the current `steady`, on the same deals.
The deals that then go differently are its marginal ones. A step that pays is adopted by the whole
field, until none does. The result is printed, as a file for steady:FILE.toml.
"""

import re
from collections.abc import Mapping

import click
import numpy as np

from dealkit.cli.options import Count
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.jit.arrays import Integers
from dealkit.stats.formatting import format_estimate, format_table
from dealkit.stats.intervals import Estimate, mean
from dealkit.stats.moments import moments
from dealkit.system.notes import note
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.simulation import simulate
from solo_sim.players.styles import STEADY, STEADY_FILE, Player, Thresholds

MOST_SWEEPS = 12
MOST_STEPS = 5
TOU_STEP = 5  # per cent; the other thresholds move by a tenth of a trick
FEWEST_TO_JUDGE = 100  # deals that a step must change
CONDITIONS = GameConditions()
PAYMENTS = CONDITIONS.payments


class Field:
    """Four players with the same thresholds, and how they play the deals."""

    def __init__(self, thresholds: Thresholds, deals: range) -> None:
        self.thresholds = thresholds
        self.deals = deals
        self.cells = self._play([thresholds] * 4)

    def gain(self, name: str, step: int) -> Estimate:
        """The cents that a step wins in each deal whose outcome it changes."""
        changed = {**self.thresholds, name: self.thresholds[name] + step}
        gains = []
        for seat in _seats_of(name):
            cells = self._play([changed if at == seat else self.thresholds for at in range(4)])
            differs = cells != self.cells
            gains.append(PAYMENTS[cells[differs], seat] - PAYMENTS[self.cells[differs], seat])
        return mean(*moments(np.concatenate(gains)))

    def nearest_change(self, name: str, direction: int) -> tuple[int, Estimate]:
        """The smallest step that changes enough deals to judge, and its gain."""
        for size in range(1, MOST_STEPS + 1):
            step = direction * size * (TOU_STEP if name == "tou" else 1)
            gain = self.gain(name, step)
            if gain.n >= FEWEST_TO_JUDGE:
                break
        return step, gain

    def _play(self, players: list[Thresholds]) -> Integers:
        seating = Seating([Player("", thresholds) for thresholds in players], CONDITIONS)
        return simulate(self.deals, seating)["cell"].copy()


def _seats_of(threshold: str) -> list[int]:
    """Those that it applies to, from 0. A name such as `solo_3` has its seat at the end."""
    if threshold[-1].isdigit():
        return [int(threshold[-1]) - 1]
    return list(range(4))


def sweep(field: Field) -> tuple[Field, list[list[object]]]:
    """The field after trying each threshold once, and a row to print for each."""
    rows = []
    for name in field.thresholds:
        row: list[object] = [name, field.thresholds[name]]
        for direction in (-1, 1):
            step, gain = field.nearest_change(name, direction)
            row.append(format_estimate(gain))
            if gain.low is not None and gain.low > 0:
                moved = {**field.thresholds, name: field.thresholds[name] + step}
                field = Field(moved, field.deals)
                row[-1] = f"{row[-1]}, moved"
                break
        rows.append(row + [""] * (4 - len(row)))
    return field, rows


def as_file(thresholds: Mapping[str, int]) -> str:
    """The text of steady.toml, with its comments, for these values."""
    text = STEADY_FILE.read_text(encoding="utf-8")
    for name, value in thresholds.items():
        text = re.sub(rf"(?m)^{name} = .*", f"{name} = {value}", text)
    return text


@click.command(help=__doc__)
@click.option("--deals", type=Count(1, 10**8), default=200_000, show_default=True)
def thresholds(deals: int) -> None:
    field = Field(STEADY, range(FIRST_TUNING_DEAL, FIRST_TUNING_DEAL + deals))
    for _ in range(MOST_SWEEPS):
        before = field
        field, rows = sweep(field)
        note(format_table(["Threshold", "Value", "Gain if lower", "Gain if higher"], rows))
        if field is before:
            break
    click.echo(as_file(field.thresholds), nl=False)
