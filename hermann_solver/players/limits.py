"""The most that can be asked of a player."""

LARGEST_EFFORT = 1_000_000
MOST_HINTS = 100
LONGEST_GAME = 20_000  # moves
