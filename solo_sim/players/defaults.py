"""The defaults and limits of the players' options. No batch's work depends on this file."""

DEFAULT_EFFORT = 128
ADVICE_EFFORT = 20_000
LARGEST_EFFORT = 1_000_000
