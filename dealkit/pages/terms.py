"""The names and settings that a page explains at its end."""

from collections.abc import Iterable, Mapping
from itertools import chain

from dealkit.batch.saved_runs import SavedSettings, unnumbered

_SETTINGS_WITH_NAMES = ("solver", "player", "players", "field")
SHARED_TERMS = {
    "rules": "the variants in force",
    "contents": "a fingerprint of your own players' files",
    "seed": "fixes the random choices of players and solvers, and never changes the deals",
    "picked": "whether the deals were chosen one by one, and so may be untypical",
    "code": "a fingerprint of the program and the data behind the result",
    "version": "the release of the program",
}


def explained(runs: Iterable[SavedSettings], terms: Mapping[str, str]) -> dict[str, str]:
    """Those of the terms that the runs have, after any players of the user's own."""
    used = set()
    names = []
    for setting, text in chain.from_iterable(runs):
        used.add(unnumbered(setting))
        if setting == "rules":
            used.update(text.split())
        if setting in _SETTINGS_WITH_NAMES:
            names += text.split(",")
    own = {}
    for name in names:
        kind, _, file = name.partition(":")
        used.add(kind)
        if ".py:" in name.lower():
            own[name] = "a player of your own, in Python"
        elif kind in terms and file:
            own[name] = f"{kind}, with a file of your own"
        elif name.lower().endswith(".toml"):
            own[name] = "a player with thresholds of your own"
    return own | {term: words for term, words in terms.items() if term in used}
