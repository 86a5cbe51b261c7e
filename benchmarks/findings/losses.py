"""What the cards of a lost deal have in common."""

import numpy as np
import pandas as pd

from benchmarks.findings.study import tidy
from dealkit.jit.kernel import Integers, kernel
from dealkit.jit.splitmix import shuffle
from dealkit.stats.intervals import bracketed_rate
from hermann_solver.compiled.board import CODES
from hermann_solver.compiled.column import RED_ACE, RED_KING, SERIES
from hermann_solver.plain.position import COLUMNS, PACK

CLASSES = range(6)  # counts, of which the last stands for all larger ones too

_FACE_UP = np.cumsum(range(1, COLUMNS + 1)) - 1  # places in the shuffled pack
_FIRST_THREE_DEALS = _FACE_UP[-1] + 1 + np.arange(3 * COLUMNS)


def traits(deals: Integers) -> dict[str, Integers]:
    """An *opener* is a card laid out face up that is an Ace, or fits on another of those."""
    packs = np.tile(np.array([CODES[card] for card in PACK], np.int8), (len(deals), 1))
    _shuffle_all(packs, deals)
    face_up, ranks = packs[:, _FACE_UP], packs % SERIES
    fits = (face_up[:, :, None] == face_up[:, None, :] + 1).any(axis=2)
    opens = (fits & (ranks[:, _FACE_UP] != RED_KING)) | (ranks[:, _FACE_UP] == RED_ACE)
    kings = ranks[:, _FIRST_THREE_DEALS] == RED_KING
    return {"openers": opens.sum(axis=1), "early_kings": kings.sum(axis=1)}


def by_layout(rows: pd.DataFrame) -> pd.DataFrame:
    """The share of deals that are lost, by each trait."""
    figures = []
    for trait, counts in traits(rows["deal"].to_numpy(np.int64, copy=True)).items():
        for count in CLASSES:
            results = rows["result"][np.minimum(counts, CLASSES[-1]) == count]
            lost, unknown = (int((results == result).sum()) for result in ("lost", "unknown"))
            figures.append((trait, count, "lost", *bracketed_rate(lost, unknown, len(results))))
    return tidy(figures, "trait", "count")


@kernel
def _shuffle_all(packs: Integers, deals: Integers) -> None:
    for number in range(len(deals)):
        shuffle(packs[number], deals[number])
