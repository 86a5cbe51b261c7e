"""What people scribble on a sheet, spelled out in the words that a game's line is read by."""

import re

from dealkit.cards import fold, parse_card
from solo_sim.plain.language import BilingualError
from solo_sim.sheet.score import SeatedNames

BONUS = r"\b(?:matador\w*|tout?|first|erste\w?)\b"
CALL = "call:"  # before the card that is called

_PUNCTUATION = ".:!()\"'-\u2013"
_MARKS = f"[{re.escape(_PUNCTUATION)}]*"
_WORD_START = rf"(?<![^\s,;|])(?P<marks>{_MARKS})"
_WORD_END = rf"(?={_MARKS}(?![^\s,;|]))"

# Not K (Kreuz or Karo), Gr (Großer or Grün) or Sp (spades or spielt).
_ABBREVIATIONS = {
    "kr|krz|cl": "clubs",
    "ka|di|dia": "diamonds",
    "he|hz": "hearts",
    "pi|pk|sch": "spades",
    "fr": "question",
    "versch": "verscheih",
    "mat|mats|matad": "matadors",
}
_WON = "gewonnen|gew|won|win"
_LOST = "verloren|verl|lost|lose"
_NOT = "nicht|not|did not|didn['\u2019]?t"
_HAS = "hat|haben|has|have"
_SYNONYMS = {
    "w/o": "without",
    "(?:3|drei|three) ?mat(?:s|ad)?\\.?": "matadors",
    "(?:first|erste[nr]?) (?:four|vier|4)(?: tricks| stichen?)?": "first",
    "(?:(?:hat|has) )?(?:geklopft|knocked)|gross(?:e[ns]?)?": "large",
    "(?:(?:hat|has) )?(?:gefragt|asked)|asks?|fragen": "question",
    "(?:goes|went|is) down|verlieren|verlor": "loses",
    "down": "lost",
    "gewinnen|gewann": "wins",
    "das|ein|eine|einen|spielen|gespielt|played": "the",
}
_RESULTS = {
    f"(?:{_NOT}) (?:{_WON})": "lost",
    f"(?:{_NOT}) (?:{_LOST})": "won",
    f"(?:{_HAS}) (?:{_WON})|verliert nicht(?=[.!]?(?:[,;]|$))": "wins",
    f"(?:{_HAS}) (?:{_LOST})|gewinnt nicht(?=[.!]?(?:[,;]|$))": "loses",
}
_SUIT = "kreuz|treff|karo|herz|pik|sch(?:ue|i)ppen?|clubs?|diamonds?|hearts?|spades?|[♣♦♥♠]"
_RANK = "ass?|ace|koenig|king"
_CARD = (
    f"(?:{_SUIT})[ -]?(?:{_RANK})|(?:ace|king) of (?:{_SUIT})|[♣♦♥♠][ak]|[ak][♣♦♥♠]|a[cdh]|k[cdhs]"
)
_CALLED = f"(?:(?:ruft|calls|called|calling) (?:the )?)?(?P<card>{_CARD})(?: gerufen| called)?"
# Is "nicht" about the matadors or about winning, and which of the two suits is the Ace's?
_READS_TWO_WAYS = re.compile(
    rf"{BONUS}[ :]+(?:{_NOT}) (?:{_WON}|{_LOST})\b|(?:{_SUIT}) (?:{_RANK}) (?:{_SUIT})(?![\w-])"
)


def plain_words(text: str) -> list[str]:
    """The words of a line or a name, whatever their case and punctuation."""
    found = (word.strip(_PUNCTUATION) for word in re.findall(r"[^\s,;|]+", fold(text)))
    return [word for word in found if word]


def spelled_out(text: str, table: SeatedNames) -> str:
    """The line, folded. A player may be named Mat or Groß, and a name is never changed."""
    line = _Line(fold(text), table)
    line.text = re.sub(r"(?<!\w)m\.(?=\w)", "mit ", line.text)
    line.replace(r"w/(?!o\b)(?P<partner>[^\s,;|]*)", r"with \g<partner>")
    line.join_a_pair()
    for written, plain in _SYNONYMS.items():
        line.replace(written, plain)
    for written, plain in _ABBREVIATIONS.items():
        line.replace(rf"(?P<short>{written})\.?(?P<solo>-solo)?", rf"{plain}\g<solo>")
    line.refuse_two_readings()
    for written, plain in _RESULTS.items():
        line.replace(written, plain)
    line.drop_the_declarers_has()
    line.replace(_CALLED, CALL)
    return line.text


class _Line:
    def __init__(self, text: str, table: SeatedNames) -> None:
        self.text = text
        self._players = {word: name for name in table for word in plain_words(name)}
        self._any_name = "|".join(re.escape(fold(name)) for name in table)

    def replace(self, pattern: str, template: str) -> None:
        def plain(found: re.Match[str]) -> str:
            if self._has_a_name(found[0]):
                return found[0]
            if short := found.groupdict().get("short"):
                self._refuse_the_start_of_a_name(short)
            if card := found.groupdict().get("card"):
                return found["marks"] + template + str(parse_card(card)).lower()
            return found["marks"] + found.expand(template).strip()

        self.text = re.sub(f"{_WORD_START}(?:{pattern}){_WORD_END}", plain, self.text)

    def join_a_pair(self) -> None:
        """As in `Nord/Süd`."""
        pair = re.search(rf"(?<!\S)({self._any_name}) ?[/+&] ?({self._any_name})(?!\w)", self.text)
        if pair and pair[1] and not set(plain_words(pair[0])) <= self._players.keys():
            self.text = self.text.replace(pair[0], f"{pair[1]} with {pair[2]}", 1)

    def drop_the_declarers_has(self) -> None:
        """Later in a line, `Nord hat` may be said of an opponent."""
        side = rf"(?:{self._any_name})(?: (?:und|and|mit|with) (?:{self._any_name}))?"
        found = re.match(rf"((?:[0-9]+\W* )?{side}) ({_HAS}) ", self.text)
        if found and not self._has_a_name(found[2]):
            self.text = f"{found[1]} {self.text[found.end() :]}"

    def refuse_two_readings(self) -> None:
        found = _READS_TWO_WAYS.search(self.text)
        if found and not self._has_a_name(found[0]):
            raise BilingualError(
                f"{found[0]!r} is ambiguous: put a comma between what does not belong together",
                f"„{found[0]}“ ist mehrdeutig: Trenne mit einem Komma, was nicht zusammengehört",
            )

    def _has_a_name(self, text: str) -> bool:
        return any(word in self._players for word in plain_words(text))

    def _refuse_the_start_of_a_name(self, short: str) -> None:
        for word, name in self._players.items():
            if word.startswith(short):
                raise BilingualError(
                    f"{short!r} is ambiguous, as it may stand for {name}: write the word in full",
                    f"„{short}“ könnte auch für {name} stehen: Schreib das Wort aus",
                )
