"""What the cards of a lost deal have in common."""

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.findings.study import tidy
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import kernel
from dealkit.jit.splitmix import shuffle
from dealkit.stats.intervals import Z, bracketed_rate
from hermann_solver.compiled.board import CODES
from hermann_solver.compiled.column import RED_ACE, RED_KING, SERIES
from hermann_solver.plain.position import COLUMNS, PACK

CLASSES = range(6)  # counts, of which the last stands for all larger ones too
FIRST_DEALS_TRAITS = ["first_twos", "first_fits"]
NEWTON_STEPS = 12

_FACE_UP = np.cumsum(range(1, COLUMNS + 1)) - 1  # places in the shuffled pack
_FIRST_THREE_DEALS = _FACE_UP[-1] + 1 + np.arange(3 * COLUMNS)


def traits(deals: Integers) -> dict[str, Integers]:
    """An *opener* is a card laid out face up that is an Ace, or fits on another of those.

    The `first_` traits are of the ten cards of the first deal from the stock.
    """
    packs = np.tile(np.array([CODES[card] for card in PACK], np.int8), (len(deals), 1))
    _shuffle_all(packs, deals)
    face_up, early = packs[:, _FACE_UP], packs[:, _FIRST_THREE_DEALS]
    marks = {
        "openers": _fits_another(face_up) | (face_up % SERIES == RED_ACE),
        "early_kings": early % SERIES == RED_KING,
        "first_twos": early[:, :COLUMNS] % SERIES == RED_ACE - 1,
        "first_fits": _fits_another(early[:, :COLUMNS]),
    }
    return {trait: cards.sum(axis=1) for trait, cards in marks.items()}


def by_layout(rows: pd.DataFrame) -> pd.DataFrame:
    """The share of deals that are lost, by each trait."""
    figures = []
    for trait, counts in traits(rows["deal"].to_numpy(np.int64, copy=True)).items():
        for count in CLASSES:
            results = rows["result"][np.minimum(counts, CLASSES[-1]) == count]
            lost, unknown = (int((results == result).sum()) for result in ("lost", "unknown"))
            figures.append((trait, count, "lost", *bracketed_rate(lost, unknown, len(results))))
    return tidy(figures, "trait", "count")


def odds_by_first_deal(rows: pd.DataFrame) -> pd.DataFrame:
    """The factor by which one more card of a trait changes the odds of a loss, other things equal.

    It is a logistic regression over the settled deals, with Wald's intervals.
    """
    rows = rows[rows["result"] != "unknown"]
    counts = traits(rows["deal"].to_numpy(np.int64, copy=True))
    terms = np.column_stack([*(counts[trait] for trait in FIRST_DEALS_TRAITS), np.ones(len(rows))])
    is_lost = (rows["result"] == "lost").to_numpy()
    slopes = np.zeros(terms.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = expit(terms @ slopes)
        covariance = np.linalg.pinv(terms.T * (chances * (1 - chances)) @ terms)
        slopes += covariance @ (terms.T @ (is_lost - chances))
    margins = Z * np.sqrt(covariance.diagonal())
    with np.errstate(over="ignore"):  # without a loss, an interval has no end
        factors = np.exp([slopes, slopes - margins, slopes + margins]).T
    figures = zip(FIRST_DEALS_TRAITS, factors, strict=False)
    return tidy(((trait, "odds", *factor, len(rows)) for trait, factor in figures), "trait")


def _fits_another(cards: Integers) -> Integers:
    """For each row of cards, those that may lie on another in it."""
    follows = (cards[:, :, None] == cards[:, None, :] + 1).any(axis=2)
    fits: Integers = follows & (cards % SERIES != RED_KING)
    return fits


@kernel
def _shuffle_all(packs: Integers, deals: Integers) -> None:
    for number in range(len(deals)):
        shuffle(packs[number], deals[number])
