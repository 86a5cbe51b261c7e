"""One game of a score sheet, as in `Süd Frage mit Nord verloren`."""

import re
from contextlib import suppress
from difflib import get_close_matches

from dealkit.cards import SUIT_NAMES, fold, parse_suit
from dealkit.errors import InputError
from solo_sim.plain.language import GERMAN_GAMES, GERMAN_SUITS
from solo_sim.plain.moves import parse_game, parse_move
from solo_sim.plain.settlement import GAMES, Outcome
from solo_sim.sheet.score import SeatedNames

Details = dict[
    str, str
]  # what a line says of its game, trumps, partner, result, ending and matadors

_WORDS = {
    ("result", "won"): "won win wins gewonnen gewinnt gew",
    ("result", "lost"): "lost lose loses verloren verliert verl",
    ("ending", "first"): "first erste ersten erster",
    ("matadors", "yes"): "matadors matador matadore matadoren",
}
_DETAIL_OF_WORD = {word: detail for detail, said in _WORDS.items() for word in said.split()}
_DETAILS_OF_MOVE = {
    "knock": {"game": "large"},
    "stop": {"ending": "first"},
    "tou": {"ending": "tou"},
}
_BEFORE_A_PARTNER = ("with", "mit", "m", "and", "und", "partner", "&", "+")
_VOCABULARY = (
    *_DETAIL_OF_WORD,
    *GAMES,
    *GERMAN_GAMES.values(),
    *SUIT_NAMES.values(),
    *GERMAN_SUITS.values(),
    *("Schüppen", "Tou", "with", "mit"),
)
_LIKENESS_OF_A_SLIP = 0.75  # one wrong letter in four
_FILLERS = ("in", "the", "der", "die", "den", "dem", "trumps", "trump", "trumpf", "spielt", "plays")
_NOT_SO = re.compile(r"\b(?:ohne|o\.|without|keine?|no) +(?:matador\w*|tout?)\b")
_ALL_THREE = re.compile(r"\b(?:3|drei|three) +(?=matador)")
_PUNCTUATION = ".:!()\"'-\u2013"
_NUMBERING = re.compile(r"^\s*[0-9]+[.)]\s")
_VERBS = ("wins", "loses", "gewinnt", "verliert")
_DASHES = "-\u2013\u2014"
_BONUS = r"\b(?:matador\w*|tout?|first|erste\w?)\b"
_LEFT_BLANK = re.compile(rf"{_BONUS} *: *[{_DASHES}]+(?!\w)")  # as on a form: "matadors: -"
_PERHAPS_STRUCK = re.compile(rf"{_BONUS} *[{_DASHES}:]+ *$|(?<![^ ,;])[{_DASHES}]{_BONUS}")


def plain_words(text: str) -> list[str]:
    """The words of a line or a name, whatever their case and punctuation."""
    found = (word.strip(_PUNCTUATION) for word in re.findall(r"[^\s,;|]+", fold(text)))
    return [word for word in found if word]


def tells_a_result(text: str) -> bool:
    return any("result" in _meaning(word) for word in plain_words(text))


def parse_game_line(text: str, table: SeatedNames, sitting_out: str | None = None) -> Outcome:
    """The declarer's name comes first, and the other words in any order."""
    text = _LEFT_BLANK.sub(" ", fold(_NUMBERING.sub("", text)))
    text = re.sub(r"(?<!\w)m\.(?=\w)", "mit ", _ALL_THREE.sub("", text))
    denied = _NOT_SO.findall(text)
    text = _NOT_SO.sub(" ", text)
    if struck := _PERHAPS_STRUCK.search(text):
        raise InputError(f"{struck[0]!r} is ambiguous: write the word alone, or leave it out")
    words = plain_words(text)
    if words and words[0].isdecimal() and not _name_at_start(words, table):
        words = words[1:]  # the game's number
    declarer = _name_at_start(words, table)
    if not declarer:
        guess = _suggestion(words[0], table) if words and not _meaning(words[0]) else ""
        raise InputError(f"a game starts with its declarer, one of {', '.join(table)}{guess}")
    details = _read_details(words[len(plain_words(declarer)) :], table)
    for phrase in denied:
        if _meaning(phrase.split()[-1]).items() & details.items():
            raise InputError(f"it says both {phrase!r} and the opposite")
    if "partner" in details:
        _refuse_a_possible_opponent(details["partner"], text)
    if sitting_out in (declarer, details.get("partner", "")):
        raise InputError(f"{sitting_out} deals this game, and sits it out")
    return _outcome(declarer, details, [name for name in table if name != sitting_out])


def is_a_game(text: str, table: SeatedNames) -> bool:
    """Whether a line that may be a title or a note starts with a player, and names a game."""
    words = plain_words(text)
    return bool(_name_at_start(words, table)) and any("game" in _meaning(word) for word in words)


def _refuse_a_possible_opponent(name: str, text: str) -> None:
    """In `Ost Frage - Nord gewinnt`, Nord may be the partner or the one who beat Ost."""
    for found in re.finditer(rf"(\S+) {re.escape(fold(name))} (\w+)", text):
        before, after = found.groups()
        starts_a_clause = after in _VERBS or before[-1] in _DASHES + ",:"
        if before not in _BEFORE_A_PARTNER and starts_a_clause and "result" in _meaning(after):
            raise InputError(
                f"'{name} {after}' is ambiguous: write with {name} for a partner, and won or lost"
                " as it went for the declarer"
            )


def _name_at_start(words: list[str], table: SeatedNames) -> str | None:
    """The longest one, so that Anna Maria is not taken for Anna."""
    fitting = [name for name in table if words[: len(plain_words(name))] == plain_words(name)]
    return max(fitting, key=lambda name: len(plain_words(name)), default=None)


def _read_details(words: list[str], table: SeatedNames) -> Details:
    details: Details = {}
    previous = ""
    while words:
        word = words[0]
        name = _name_at_start(words, table)
        length = 1
        said = _meaning(word)
        # Karo may be a player, but only after "mit".
        if name and (not said or previous in _BEFORE_A_PARTNER or len(plain_words(name)) > 1):
            said = {"partner": name}
            length = len(plain_words(name))
        elif not said and word not in (*_BEFORE_A_PARTNER, *_FILLERS):
            expected = table if previous in _BEFORE_A_PARTNER else [*table, *_VOCABULARY]
            guess = _suggestion(word, expected)
            raise InputError(f"{word!r} is neither a player nor a word of the sheet{guess}")
        for kind, value in said.items():
            if details.setdefault(kind, value) != value:
                raise InputError(f"it gives both {details[kind]} and {value} for the {kind}")
        previous = word
        words = words[length:]
    return details


def _meaning(word: str) -> Details:
    if word in _DETAIL_OF_WORD:
        return dict([_DETAIL_OF_WORD[word]])
    with suppress(InputError):
        return {"game": parse_game(word)}
    with suppress(InputError):
        return {"trumps": parse_suit(word)}
    with suppress(InputError):
        move = parse_move(word)
        if move.startswith("solo:"):
            return {"game": "solo", "trumps": move[-1]}
        return _DETAILS_OF_MOVE.get(move, {})
    return {}


def _suggestion(word: str, expected: SeatedNames) -> str:
    """The word that a slip of the pen stands for, if there is no doubt. It is never a result.

    Whoever follows a wrong suggestion gets a wrong score, and nothing tells them so.
    """
    spellings = {fold(name): name for name in expected if abs(len(fold(name)) - len(word)) <= 1}
    close = get_close_matches(word, spellings, n=len(expected), cutoff=_LIKENESS_OF_A_SLIP)
    meanings = [_meaning(match) or {"word": match} for match in close]
    if not close or "result" in meanings[0] or any(other != meanings[0] for other in meanings):
        return ""
    return f" (is it {spellings[close[0]]}?)"


def _outcome(declarer: str, details: Details, table: SeatedNames) -> Outcome:
    if "game" not in details:
        raise InputError("it names no game: write question, solo, large or verscheih")
    game = details["game"]
    partner = details.get("partner")
    if "result" not in details:
        raise InputError("write won or lost, as it went for the declarer")
    if "trumps" not in details and game != "question":
        raise InputError(f"a {game.title()} needs its trumps: clubs, diamonds, hearts or spades")
    if game != "solo" and partner in (None, declarer):
        raise InputError(f"a {game.title()} needs a partner: write with and another player's name")
    outcome = Outcome(
        game=game,
        trumps=details.get("trumps", "H"),
        declarer=table.index(declarer) + 1,
        partner=table.index(partner) + 1 if partner else None,
        won=details["result"] == "won",
        ending=details.get("ending", "plain"),
        matadors="matadors" in details,
    )
    outcome.check()
    return outcome
