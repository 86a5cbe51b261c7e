"""The players by name. The three heuristic ones differ only in their thresholds."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from dealkit.cards import words
from dealkit.errors import InputError
from solo_sim.plain.cards import SEATS

Thresholds = Mapping[str, int]

STEADY_FILE = Path(__file__).with_name("steady.toml")
STEADY: Thresholds = tomllib.loads(STEADY_FILE.read_text(encoding="utf-8"))


def _more_careful(strength: int, tou: int) -> Thresholds:
    bids = [f"{game}_{seat}" for game in ("solo", "question") for seat in SEATS]
    return {**STEADY, **{bid: STEADY[bid] + strength for bid in bids}, "tou": STEADY["tou"] + tou}


# A player without thresholds moves at random.
PLAYERS: dict[str, Thresholds | None] = {
    "random": None,
    "timid": _more_careful(strength=6, tou=30),
    "steady": STEADY,
    "bold": _more_careful(strength=-6, tou=-30),
}


def parse_players(text: str) -> Sequence[str]:
    """A name for each seat. One name fills all four."""
    names = words(text.lower())
    for name in names:
        if name not in PLAYERS:
            raise InputError(f"unknown player {name!r}: the players are {', '.join(PLAYERS)}")
    if len(names) not in (1, len(SEATS)):
        raise InputError(f"--players takes one name or four, not {len(names)}")
    return names * (len(SEATS) // len(names))
