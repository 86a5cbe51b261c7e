"""Following a game with real cards, by asking for each new card and correcting mistyped ones."""

from dealkit.cards import Card, card_phrases, card_with_symbol, parse_card
from dealkit.errors import InputError
from hermann_solver.plain.named_cards import (
    ThirdCopyError,
    last_named,
    played_from,
    spots_of,
    whereabouts,
    with_cards,
)
from hermann_solver.plain.position import UNSEEN, Position
from hermann_solver.plain.record import Record, Spot, UnnamedCardError
from hermann_solver.terminal.prompts import Prompts, split_command

HELP = """\
Name each card that comes to light, such as 7h or 10s, or several on a line.
u goes back one card, c 9h 9d corrects any 9♥ to 9♦, s FILE saves and q quits."""


def name_cards(record: Record, prompts: Prompts) -> None:
    """Ask for the cards of the layout, or of the move that is begun, and then make that move."""
    typed: list[str] = []  # several cards may come on one line
    while unnamed := record.unnamed():
        try:
            if not typed:
                typed = _cards_or_command(record, prompts, f"Card {unnamed.how}")
                continue
            word = typed.pop(0)
            if word.lower() in ("u", "undo"):
                go_back(record, prompts)
            else:
                card = parse_card(word)
                record.start = with_cards(record.start, {unnamed.spot: card})
                following = record.unnamed()
                if following and following.how == unnamed.how:
                    fate = "goes to the reserve" if card.rank == "A" else "starts the pile"
                    prompts.screen.say(
                        f"The {card_with_symbol(card)} {fate}. Turn up the card under it."
                    )
        except ThirdCopyError as error:
            prompts.screen.say(f"No: {error}. If one of them was mistyped, c corrects it.")
            typed = []
        except InputError as error:
            prompts.screen.say(f"No: {error}.")
            typed = []
    record.moves = record.line
    record.begun = None
    if typed:
        prompts.screen.say(f"Not needed, and left out: {' '.join(typed)}")


def go_back(record: Record, prompts: Prompts) -> None:
    """Forget the last card of the layout or of the move that is begun, or else that move."""
    if spot := last_named(record):
        spot.put(record.start, UNSEEN)
    elif record.begun:
        record.begun = None
        prompts.screen.say("The move is taken back.")
    else:
        raise InputError("there is nothing to take back")


def _cards_or_command(record: Record, prompts: Prompts, question: str) -> list[str]:
    line = prompts.ask(question)
    command, argument = split_command(line)
    if command in CORRECTING:
        correct(record, prompts, argument)
    elif command in ("?", "help"):
        prompts.screen.say(HELP)
    else:
        return card_phrases(line)
    return []


CORRECTING = ("c", "correct")
_UNCHANGED = "nothing is corrected"


def correct(record: Record, prompts: Prompts, text: str) -> None:
    """`text` has pairs of a wrong card and the right one. After an InputError all is as it was."""
    text = text or prompts.ask("The wrong card, and then the right one")
    cards = list(map(parse_card, card_phrases(text)))
    if not cards or len(cards) % 2:
        raise InputError("name the wrong card and then the right one, as in: c 9h 9d")
    changes: dict[Spot, Card] = {}
    for wrong, right in zip(cards[::2], cards[1::2], strict=True):
        spots = [spot for spot in spots_of(record.start, wrong) if spot not in changes]
        chosen = _chosen(record, prompts, wrong, spots)
        changes[chosen] = right
    try:
        start = with_cards(record.start, changes)
    except ThirdCopyError as error:
        raise InputError(
            f"{error}. If one of them is wrong too, correct both at once, as in: c 9h 9d, 9d 9h"
        ) from None

    corrected, obstacle = _played_from(start, record, prompts)
    had_left_by_itself = any(card.rank in "AK" for card in cards[::2])
    if obstacle:
        number = len(corrected.moves) + 1
        note = f"Then move {number} could not be made: {obstacle}."
        if not prompts.confirm(f"Take back the moves from {number} on?", note=note):
            raise InputError(_UNCHANGED)
        prompts.screen.say(
            f"Lay the cards as they were before move {number}. Those named stay known."
        )
    elif had_left_by_itself and not (corrected.begun or corrected.unnamed()):
        corrected.forget(corrected.position)  # the card under it has not been turned after all
    for spot, right in changes.items():
        prompts.screen.say(
            f"The {card_with_symbol(spot.card(record.start))} is now the {card_with_symbol(right)}."
        )
    record.start = corrected.start
    record.moves = corrected.moves
    record.begun = corrected.begun


def _chosen(record: Record, prompts: Prompts, card: Card, spots: list[Spot]) -> Spot:
    if not spots:
        raise InputError(f"no {card_with_symbol(card)} has been named")
    if len(spots) == 1:
        return spots[0]
    places = dict(zip("12", spots, strict=True))
    note = "\n".join(f"{key}  {whereabouts(record, spot)}" for key, spot in places.items())
    answer = prompts.ask(f"Which {card_with_symbol(card)}, 1 or 2", note=note)
    if answer not in places:
        raise InputError(_UNCHANGED)
    return places[answer]


def _played_from(start: Position, record: Record, prompts: Prompts) -> tuple[Record, str | None]:
    while True:
        try:
            return played_from(start, record)
        except UnnamedCardError as unnamed:
            answer = prompts.ask(f"Card {unnamed.how}")
            start = with_cards(start, {unnamed.spot: parse_card(answer)})
