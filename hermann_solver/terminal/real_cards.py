"""Following a game with real cards, by asking for each card as it is turned or dealt."""

from dealkit.cards import card_phrases, card_with_symbol, parse_card
from dealkit.errors import InputError
from hermann_solver.plain.named_cards import ThirdCopyError, last_named, with_cards
from hermann_solver.plain.position import UNSEEN
from hermann_solver.plain.record import Record
from hermann_solver.terminal import corrections
from hermann_solver.terminal.dialogue import Dialogue, Say
from hermann_solver.terminal.prompts import Prompts, split_command

HELP = """\
Name each card that comes to light, such as 7h or 10s, or several on a line.
u goes back one card, c 9h 9d corrects any 9♥ to 9♦, s FILE saves and q quits."""


def name_cards(record: Record, prompts: Prompts) -> Dialogue[None]:
    """Ask for the cards of the layout, or of the move that is begun, and then make that move."""
    typed: list[str] = []  # several cards may come on one line
    while unnamed := record.unnamed():
        try:
            if not typed:
                typed = yield from _cards_or_command(record, prompts, f"Card {unnamed.how}")
            elif (word := typed.pop(0)).lower() in ("u", "undo"):
                yield from go_back(record)
            else:
                record.start = with_cards(record.start, {unnamed.spot: (card := parse_card(word))})
                if (following := record.unnamed()) and following.how == unnamed.how:
                    fate = "goes to the reserve" if card.rank == "A" else "starts the pile"
                    yield Say(f"The {card_with_symbol(card)} {fate}. Turn up the card under it.")
        except ThirdCopyError as error:
            yield Say(f"No: {error}. If one of them was mistyped, c corrects it.")
            typed = []
        except InputError as error:
            yield Say(f"No: {error}.")
            typed = []
    record.moves, record.begun = record.line, None
    if typed:
        yield Say(f"Not needed, and left out: {' '.join(typed)}")


def go_back(record: Record) -> Dialogue[None]:
    """Forget the last card of the layout or of the move that is begun, or else that move."""
    if spot := last_named(record):
        spot.put(record.start, UNSEEN)
    elif record.begun:
        record.begun = None
        yield Say("The move is taken back.")
    else:
        raise InputError("there is nothing to take back")


def _cards_or_command(record: Record, prompts: Prompts, question: str) -> Dialogue[list[str]]:
    line = yield from prompts.ask(question)
    command, argument = split_command(line)
    if command in corrections.COMMANDS:
        yield from corrections.correct(record, prompts, argument)
    elif command in ("?", "help"):
        yield Say(HELP)
    else:
        return card_phrases(line)
    return []
