"""The options that several commands have."""

from dealkit.cli.options import borrowed
from hermann_solver.batches.options import HermannOptions

rule_option = borrowed(HermannOptions, "rules", "variants")
