"""The players that advice puts in place of the named ones: quicker ones, or different ones."""

from collections.abc import Sequence

from dealkit.errors import InputError
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import Tariff
from solo_sim.players.built_in import built_in_player
from solo_sim.players.master.weights import network_in
from solo_sim.players.styles import Player


def assumed_players(players: Sequence[Player]) -> list[Player]:
    """Those with which advice plays its samples out."""
    if any(player.script for player in players):
        raise InputError("advice cannot assume a player in Python: it would take too long")
    return list(map(as_assumed, players))


def as_assumed(player: Player) -> Player:
    """One that is quick enough to sample with: `steady` for a bot, `master` for an expert."""
    if player.script:
        return Player("steady")
    if player.is_expert:
        return player._replace(name=player.masters_name, is_expert=False)
    return player


def with_other_cards(player: Player, tariff: Tariff) -> Player:
    """Its bids, with the cards of `book` in place of `master`'s, or else with those of `master`."""
    network = b"" if player.network else network_in(None)
    return player._replace(network=network, tariff=tariff, plays_at_random=False)


def other_sound_player(player: Player, rules: Rules, tariff: Tariff) -> Player:
    """`book` in place of one with `master`'s cards, or else `master`. Its book is not adapted."""
    other = built_in_player("book" if player.network else "master", rules)
    assert other.book
    return other._replace(book=other.book._replace(tariff=tariff))
