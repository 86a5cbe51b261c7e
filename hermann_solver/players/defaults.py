"""The defaults of the options for players and hints. No batch's work depends on this file."""

DEFAULT_PLAYER = "planner"
DEFAULT_EFFORT = 32
HINT_EFFORT = 128
DEFAULT_HINTS = 4  # first moves that are listed
