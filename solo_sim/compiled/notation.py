"""The compiled engine's games and moves, to and from their written form."""

from collections.abc import Iterable
from functools import cache

from dealkit.cards import SUITS, Card
from dealkit.jit.arrays import Integers
from dealkit.jit.kernel import Record
from solo_sim.compiled.cards import CardSet
from solo_sim.compiled.game import PackedGame, new_game, play, start
from solo_sim.compiled.public_state import pack_rules
from solo_sim.plain.cards import HAND_SIZE, PACK, SEATS, Hands
from solo_sim.plain.game import PlainGame, Rules, replay


@cache
def move_names(trumps: int) -> list[str]:
    """The name of every move, by its number."""
    suit = SUITS[trumps]
    return [
        *map(str, PACK),
        *(rank + suit for rank in "TJQKA"),
        *("QS", "7" + suit, "QC"),
        *("pass", "question", "knock", "stop", "tou"),
        *(kind + suit for kind in ("solo:", "call:A", "call:K", "trumps:") for suit in SUITS),
    ]


def move_number(name: str, trumps: int) -> int:
    """The number of a written move. For a trump it is that of the arranged card."""
    return _move_numbers(trumps)[name]


@cache
def _move_numbers(trumps: int) -> dict[str, int]:
    return {name: move for move, name in enumerate(move_names(trumps))}


def compiled_game(real: PlainGame) -> PackedGame:
    """The compiled game with the same hands, rules and moves."""
    game = new_game()
    game["pack"] = [PACK.index(card) for seat in SEATS for card in real.dealt[seat]]
    game["hands"] = [dealt_cards(real.dealt[seat]) for seat in SEATS]
    start(game, pack_rules(real.rules))
    for _, move in real.moves:
        play_written(game, move)
    return game


def plain_game(game: PackedGame) -> PlainGame:
    """The other way round."""
    public = game["public"]
    rules = plain_rules(public["rules"]["may_overcall"])
    return replay(hands_in(game["pack"]), rules, written_moves(public))


def plain_rules(may_overcall: bool) -> Rules:
    return Rules("overcall") if may_overcall else Rules()


def play_written(game: PackedGame, move: str) -> None:
    play(game, move_number(move, int(game["public"]["trumps"])))


def dealt_cards(cards: Iterable[Card]) -> CardSet:
    return sum(1 << PACK.index(card) for card in set(cards))


def hands_in(pack: Integers) -> Hands:
    cards = [PACK[card] for card in pack.tolist()]
    return {seat: cards[(seat - 1) * HAND_SIZE : seat * HAND_SIZE] for seat in SEATS}


def arranged_cards(cards: Iterable[Card], trumps: str) -> CardSet:
    return sum(1 << move_number(str(card), SUITS.index(trumps)) for card in cards)


def written_moves(record: Record) -> list[str]:
    """The moves of a public state or a result: a record with `trumps`, `length` and `moves`."""
    names = move_names(int(record["trumps"]))
    return [names[move] for move in record["moves"][: record["length"]].tolist()]
