"""The players of built_in.py, as help, notes and reports describe them."""

from collections.abc import Sequence

from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF, Tariff, are_proportional
from solo_sim.players.built_in import BUILT_IN
from solo_sim.players.styles import Player

PLAYER_DESCRIPTIONS = {
    "random": "makes any legal move",
    "timid": "like steady, but bids only with a better hand",
    "steady": "bids and plays by rules of thumb",
    "bold": "like steady, but bids with a worse hand too",
    "book": "bids from a learned table, and plays its cards like steady",
    "master": "learned in self-play, no search",
    "expert": "like master, but tries each card on guesses at the other hands",
}
PLAYER_FORMS = {
    "expert@EFFORT": "the expert with its own --effort, as in expert@8",
    "BIDS+CARDS": "one player's bids and another's cards, as in steady+master",
    "steady:FILE.toml": "with your own thresholds for bidding",
    "book:FILE": "with bids from `solo book`; so too master:FILE, expert:FILE",
    "FILE.py:Class": "your own player, in Python",
}
EVERY_FORM = (
    f"{', '.join(BUILT_IN)}, steady:FILE.toml, book:FILE, master:FILE, expert:FILE,"
    " expert@EFFORT, BIDS+CARDS or FILE.py:Class"
)


def caveats(players: Sequence[Player], rules: Rules, tariff: Tariff) -> list[str]:
    """Warnings about the players whose bidding ignores these rules or this tariff."""
    fixed = dict.fromkeys(player.name for player in players if _bids_by_heuristics(player))
    ignored = []
    if not are_proportional(tariff, DEFAULT_TARIFF):
        ignored.append("this tariff")
    if rules.may_overcall:
        ignored.append("overcalling")
    if not (fixed and ignored):
        return []
    return [
        f"The bidding of {', '.join(fixed)} ignores {' and '.join(ignored)}."
        " The players book, master and expert adapt."
    ]


def _bids_by_heuristics(player: Player) -> bool:
    return not (player.bids_at_random or player.book or "bid" in player.phases)
