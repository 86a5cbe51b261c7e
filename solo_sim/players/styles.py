"""What a player is made of. The heuristic ones differ only in their thresholds."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NewType

from dealkit.bots.sources import Source
from solo_sim.book.file import Book
from solo_sim.plain.cards import SEATS
from solo_sim.plain.settlement import Tariff

if TYPE_CHECKING:  # to keep help quick
    import numpy as np

Thresholds = Mapping[str, int]
Style = NewType("Style", "np.void")  # a player's kind and thresholds, as kernels read them

STEADY_FILE = Path(__file__).with_name("steady.toml")
STEADY: Thresholds = tomllib.loads(STEADY_FILE.read_text(encoding="utf-8"))
NO_TOU_RULE = -1


class Player(NamedTuple):
    name: str
    thresholds: Thresholds = STEADY
    book: Book | None = None
    network: bytes = b""  # a file's contents. Without one, it plays its cards by heuristics.
    tariff: Tariff | None = None  # by which the network chooses a Tou, if there is no book
    bids_at_random: bool = False
    plays_at_random: bool = False
    is_expert: bool = False
    effort: int = 0  # an expert's own, in place of the run's
    masters_name: str = ""  # an expert's: that of the same player without the search
    tou_risk: int = NO_TOU_RULE  # of a chart, by which it then chooses a Tou
    script: Source | None = None  # a user's bot, from a file or in memory
    files: tuple[Path, ...] = ()  # the user's, with a digest of their contents
    fingerprint: str = ""
    phases: frozenset[str] = frozenset()  # in which the script decides, and not the fields above

    @property
    def is_slow(self) -> bool:
        return self.is_expert or self.script is not None

    @property
    def takes_effort(self) -> bool:
        """That of the run."""
        return self.is_expert and not self.effort

    @property
    def plays_by_chance(self) -> bool:
        return (
            self.bids_at_random or self.plays_at_random or self.is_expert or self.script is not None
        )


def more_careful(strength: int, tou: int) -> Thresholds:
    """Those of `steady`, with so much added to what a bid and a Tou need."""
    bids = [f"{game}_{seat}" for game in ("solo", "question") for seat in SEATS]
    return {**STEADY, **{bid: STEADY[bid] + strength for bid in bids}, "tou": STEADY["tou"] + tou}
