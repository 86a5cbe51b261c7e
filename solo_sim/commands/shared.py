"""The options that several commands have."""

from dealkit.cli.options import Count, borrowed
from solo_sim.batches.options import SoloOptions
from solo_sim.plain.cards import SEATS
from solo_sim.players.defaults import DEFAULT_EFFORT, LARGEST_EFFORT

SEAT = Count(SEATS[0], SEATS[-1])
EFFORT = Count(1, LARGEST_EFFORT)

rule_option = borrowed(SoloOptions, "rules", "variants")
tariff_option = borrowed(SoloOptions, "tariff", "tariff_file")
effort_option = borrowed(SoloOptions, "effort", default=DEFAULT_EFFORT)
