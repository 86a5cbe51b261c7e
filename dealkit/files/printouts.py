"""A moves file may be all that a command printed: tables, the moves, and the settings."""

import re
from collections.abc import Callable
from typing import NamedTuple

from dealkit.cards import can_read, words
from dealkit.deals import looks_like_number, parse_deal_number
from dealkit.errors import InputError

_SIGN_OF_PRINTOUT = re.compile(r"^(-+( +-+)+ *$|version: )|--details has more", re.MULTILINE)
_DEAL = re.compile(r"^Deal (\d+)\. ", re.MULTILINE)
_SETTING = re.compile(r"^([a-z_]+): +(.*)", re.MULTILINE)


class MovesFile(NamedTuple):
    moves: str
    settings: dict[str, str]
    answer: str = ""  # the first paragraph of a printout, on one line

    def assignments(self, setting: str) -> list[str]:
        """The parts of a setting such as `rules: deal=stuck pile=runs`, if the file has it."""
        return words(self.settings.get(setting, ""))

    @property
    def deal(self) -> str | None:
        """The number of the deal that the file says it is of."""
        said = self.settings.get("deal") or self.settings.get("deals", "")
        first, _, last = said.strip().partition(" to ")
        return first if looks_like_number(first) and last in ("", first) else None

    def check_deal(self, given: str) -> None:
        """Raises InputError if `given` is the number of another deal."""
        if not (self.deal and looks_like_number(given)):
            return
        if parse_deal_number(given) != parse_deal_number(self.deal):
            raise InputError(f"these are the moves of deal {self.deal}, and not of deal {given}")


def split_printout(text: str, parse_move: Callable[[str], object]) -> MovesFile:
    """Any other text is taken for moves alone."""
    if not _SIGN_OF_PRINTOUT.search(text):
        return MovesFile(text, {})

    def is_mostly_moves(paragraph: str) -> bool:
        # Mostly, so that a mistyped move is named and not passed over.
        is_other = paragraph.rstrip().endswith(".") or not _SETTING.sub("", paragraph).strip()
        items = [] if is_other else words(paragraph)  # a note or a setting may name moves
        return 2 * sum(can_read(parse_move, item) for item in items) > len(items)

    every = re.split(r"\n\s*\n", text.strip())
    paragraphs = list(filter(is_mostly_moves, every))
    if not paragraphs:
        raise InputError("this output has no moves: they are printed for one deal, with --moves")
    settings = dict(_SETTING.findall(text))
    if deal := _DEAL.search(text):
        settings["deal"] = deal[1]
    return MovesFile("\n".join(paragraphs), settings, " ".join(every[0].split()))
