"""The names and settings that a page explains at its end."""

import re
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
    """The runs' compound names, and then those of the terms that the runs or their names use."""
    used = set()
    names = []
    for setting, text in chain.from_iterable(runs):
        used.add(unnumbered(setting))
        if setting == "rules":
            used.update(text.split())
        if setting == "tariff":
            used.update(f"{price}=N" for price in re.findall(r"(\w+)=", text))
        if setting in _SETTINGS_WITH_NAMES:
            names += text.split(",")
    compound = {}
    known = set()
    for name in names:  # which grows by the names that their descriptions use
        if name in known:
            continue
        known.add(name)
        if name in terms:
            names += [word for word in re.findall(r"[\w-]+", terms[name]) if word in terms]
        else:
            compound[name], parts = _taken_apart(name, terms)
            names += parts
    simple = {term: words for term, words in terms.items() if term in used | known}
    return compound | simple


def _taken_apart(name: str, terms: Mapping[str, str]) -> tuple[str, list[str]]:
    """What a name that is not built in stands for, and the names that it is made of."""
    if ".py:" in name.lower():
        return "a player of your own, in Python", []
    # A file's name may have a + or an @ too.
    for plus in re.finditer(r"\+([\w-]+)(?=$|[:@])", name):
        if plus[1] in terms:
            bids = name[: plus.start()]
            cards = name[plus.start(1) :]
            return f"bids like {bids}, and plays its cards like {cards}", [bids, cards]
    if with_effort := re.fullmatch(r"(.+)@(\d+)", name):
        player, effort = with_effort.groups()
        return f"{player}, with an effort of {effort}", [player, "effort"]
    kind, _, file = name.partition(":")
    if kind in terms and re.fullmatch(r"(\w+=-?\d+ ?)+", file):
        return f"{kind}, with numbers of your own", [kind]
    if kind in terms and file:
        return f"{kind}, with a file of your own", [kind]
    if name.lower().endswith(".toml"):
        return "a player with thresholds of your own", []
    return "your own, or built into another release", []
