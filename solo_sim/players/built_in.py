"""The built-in players. To add one, give it a row here and a line in descriptions.py."""

from pathlib import Path
from typing import NamedTuple

from solo_sim.book.file import Book, shipped_book
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import Tariff
from solo_sim.players.styles import STEADY, Player, Thresholds, more_careful


class BuiltInPlayer(NamedTuple):
    thresholds: Thresholds = STEADY
    is_random: bool = False
    has_book: bool = False
    has_network: bool = False
    is_expert: bool = False  # it checks the network's card by rollouts


BUILT_IN = {
    "random": BuiltInPlayer(is_random=True),
    "timid": BuiltInPlayer(more_careful(strength=6, tou=30)),
    "steady": BuiltInPlayer(),
    "bold": BuiltInPlayer(more_careful(strength=-6, tou=-30)),
    "book": BuiltInPlayer(has_book=True),
    "master": BuiltInPlayer(has_book=True, has_network=True),
    "expert": BuiltInPlayer(has_book=True, has_network=True, is_expert=True),
}


def built_in_player(
    kind: str, rules: Rules, book: Book | None = None, network_file: Path | None = None
) -> Player:
    """With the shipped book and network, as far as it has them and no others are given."""
    built_in = BUILT_IN[kind]
    if built_in.has_book and book is None:
        book = shipped_book(rules, of_master=built_in.has_network)
    network = b""
    if built_in.has_network:
        from solo_sim.players.master.weights import network_in  # late, to keep help quick

        network = network_in(network_file)
    return Player(
        name=kind,
        thresholds=built_in.thresholds,
        book=book,
        network=network,
        bids_at_random=built_in.is_random,
        plays_at_random=built_in.is_random,
        is_expert=built_in.is_expert,
    )


def combined(bids: Player, cards: Player, tariff: Tariff) -> Player:
    """One player's bids, with the other's cards and choice of a Tou."""
    return cards._replace(
        thresholds={**bids.thresholds, "tou": cards.thresholds["tou"]},
        bids_at_random=bids.bids_at_random,
        book=bids.book,
        tariff=tariff,
        files=(*bids.files, *cards.files),
        fingerprint=joint_fingerprint(bids.fingerprint, cards.fingerprint),
    )


def joint_fingerprint(*fingerprints: str) -> str:
    return "+".join(fingerprint for fingerprint in fingerprints if fingerprint)
