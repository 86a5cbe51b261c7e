"""One game of a score sheet, as in `Süd Frage mit Nord verloren`."""

import re
from contextlib import suppress
from difflib import get_close_matches

from dealkit.cards import SUIT_NAMES, fold, parse_suit
from dealkit.errors import InputError
from dealkit.prose import listed
from solo_sim.plain.language import GERMAN_GAMES, GERMAN_SUITS, BilingualError
from solo_sim.plain.moves import parse_game, parse_move
from solo_sim.plain.settlement import GAMES, Outcome
from solo_sim.sheet.score import SeatedNames
from solo_sim.sheet.shorthand import BONUS, CALL, plain_words, spelled_out

# What a line says of its game, trumps, partner, called card, result, ending and matadors.
Details = dict[str, str]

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
_AND = ("and", "und")
_BEFORE_A_PARTNER = ("with", "mit", "m", *_AND, "partner", "&", "+")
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
_NUMBERING = re.compile(r"^\s*[0-9]+[.)]\s")
_VERBS = "wins|loses|gewinnt|verliert"
_VERBS_OR_PARTICIPLES = "won|lost|win|lose|gew|verl"
_PARTICIPLES = "gewonnen|verloren"  # these have a subject only in a clause of their own
_DASHES = "-\u2013\u2014"
_LEFT_BLANK = re.compile(rf"{BONUS} *: *[{_DASHES}]+(?!\w)")  # as on a form: "matadors: -"
_PERHAPS_STRUCK = re.compile(rf"{BONUS} *[{_DASHES}:]+ *$|(?<![^ ,;])[{_DASHES}]{BONUS}")
_GERMAN_DETAILS = {
    "game": "Als Spielart",
    "trumps": "Als Trumpf",
    "partner": "Als Partner",
    "called card": "Als gerufene Karte",
    "result": "Als Ergebnis",
    "ending": "Als Prämie",
}
_GERMAN_VALUES = {"won": "gewonnen", "lost": "verloren", "first": "die Ersten", "tou": "Tou"}
_GERMAN_CALLS = {
    rank + suit: f"{suit_name}-{rank_name}"
    for rank, rank_name in (("A", "Ass"), ("K", "König"))
    for suit, suit_name in GERMAN_SUITS.items()
}


def tells_a_result(text: str) -> bool:
    return any("result" in _meaning(word) for word in plain_words(text))


def parse_game_line(line: str, table: SeatedNames, sitting_out: str | None = None) -> Outcome:
    """The declarer's name comes first, and the other words in any order."""
    text = _LEFT_BLANK.sub(" ", spelled_out(_NUMBERING.sub("", line), table))
    text = _ALL_THREE.sub("", text)
    denied = _NOT_SO.findall(text)
    text = _NOT_SO.sub(" ", text)
    if struck := _PERHAPS_STRUCK.search(text):
        raise BilingualError(
            f"{struck[0]!r} is ambiguous: write the word alone, or leave it out",
            f"„{struck[0]}“ ist mehrdeutig: Schreib nur das Wort oder lass es ganz weg",
        )
    words = _without_a_number(plain_words(text), table)
    declarer = _name_at_start(words, table)
    if not declarer:
        raise _with_a_suggestion(
            f"a game starts with its declarer, one of {', '.join(table)}",
            f"Die Zeile muss mit dem Spielmacher beginnen, also mit {listed(table, 'oder')}",
            _suggestion(words[0], table) if words and not _meaning(words[0]) else None,
        )
    words = words[len(plain_words(declarer)) :]
    details = _read_details(words, table)
    for phrase in denied:
        if _meaning(phrase.split()[-1]).items() & details.items():
            raise BilingualError(
                f"it says both {phrase!r} and the opposite",
                f"Hier steht „{phrase}“, aber auch das Gegenteil",
            )
    partner = details.get("partner")
    if (
        partner
        and partner != declarer
        and details.get("game") != "solo"
        and "result" in details
        and not _is_called_a_partner(partner, words, table)
        and _is_said_to_win_or_lose(partner, line, table)
    ):
        raise _partner_or_opponent(partner, declarer, details["result"])
    if sitting_out in (declarer, details.get("partner", "")):
        raise BilingualError(
            f"{sitting_out} deals this game, and sits it out",
            f"{sitting_out} gibt bei diesem Spiel und setzt deshalb aus",
        )
    return _outcome(declarer, details, [name for name in table if name != sitting_out])


def is_a_game(text: str, table: SeatedNames) -> bool:
    """Whether a line that may be a title or a note starts with a player, and names a game."""
    words = plain_words(text)
    if _name_at_start(words, table) and any("game" in _meaning(word) for word in words):
        return True
    return is_a_whole_game(text, table)


def is_a_whole_game(text: str, table: SeatedNames) -> bool:
    """Whether a line starts with a player, and has a game and a result, if only in shorthand."""
    words = _without_a_number(_words_spelled_out(text, table), table)
    return bool(_name_at_start(words, table)) and {"game", "result"} <= _kinds_of_detail(words)


def tells_of_a_game(text: str) -> bool:
    """Whether it has a game or a result, if only in shorthand."""
    return bool({"game", "result"} & _kinds_of_detail(_words_spelled_out(text, [])))


def _words_spelled_out(text: str, table: SeatedNames) -> list[str]:
    with suppress(InputError):  # what is ambiguous is named when the line is read as a game
        text = spelled_out(text, table)
    return plain_words(text)


def _kinds_of_detail(words: list[str]) -> set[str]:
    return {kind for word in words for kind in _meaning(word)}


def _without_a_number(words: list[str], table: SeatedNames) -> list[str]:
    is_numbered = words and words[0].isdecimal() and not _name_at_start(words, table)
    return words[1:] if is_numbered else words


def _is_called_a_partner(name: str, words: list[str], table: SeatedNames) -> bool:
    """In the words after the declarer. Unless it joins the two names, `and` may start a clause."""
    return any(
        word in _BEFORE_A_PARTNER
        and (after == 1 or word not in _AND)
        and _name_at_start(words[after:], table) == name
        for after, word in enumerate(words, 1)
    )


def _is_said_to_win_or_lose(name: str, line: str, table: SeatedNames) -> bool:
    """As in `Ost Frage, Nord gewinnt`, but not in a list such as `Ost, question, Nord, won`."""
    text = spelled_out(line.replace("\t", ";"), table)  # folding would make a tab a space
    subject = r"(?<!\w)" + r"\W+".join(map(re.escape, plain_words(name))) + r"(?!\w)"
    asides = rf"(?:\W+(?:{BONUS}|{'|'.join(_FILLERS)}))*"
    gap = r"[^\w,;|]+"
    clauses = (
        rf"{subject}{asides}\W+(?:{_VERBS})\b",
        rf"\b(?:{_VERBS}){gap}{subject}",
        rf"{subject}{asides}{gap}(?:{_VERBS_OR_PARTICIPLES})\b",
        rf"[^\w\s] ?{subject}{asides}{gap}(?:{_PARTICIPLES})\b",
    )
    return any(re.search(clause, text) for clause in clauses)


def _partner_or_opponent(name: str, declarer: str, result: str) -> BilingualError:
    opposite = "lost" if result == "won" else "won"
    return BilingualError(
        f"it is ambiguous whether {name} played with or against {declarer}. If with, write"
        f" 'with {name} {result}'; if against, write 'with', the partner's name and '{opposite}'",
        f"Hat {name} mit oder gegen {declarer} gespielt? Wenn mit, schreib „mit {name}"
        f" {_GERMAN_VALUES[result]}“; wenn gegen, schreib „mit“, den Namen des Partners und"
        f" „{_GERMAN_VALUES[opposite]}“",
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
            raise _with_a_suggestion(
                f"{word!r} is neither a player nor a word of the sheet",
                f"„{word}“ ist weder ein Spielername noch ein bekanntes Wort",
                _suggestion(word, expected),
            )
        for kind, value in said.items():
            if details.setdefault(kind, value) != value:
                raise _contradiction(kind, details[kind], value)
        previous = word
        words = words[length:]
    return details


def _contradiction(kind: str, one: str, other: str) -> BilingualError:
    words = GERMAN_GAMES | GERMAN_SUITS | _GERMAN_VALUES | _GERMAN_CALLS
    german = {} if kind == "partner" else words
    return BilingualError(
        f"it gives both {one} and {other} for the {kind}",
        f"{_GERMAN_DETAILS[kind]} steht hier sowohl „{german.get(one, one)}“ als auch"
        f" „{german.get(other, other)}“",
    )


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
        if move.startswith(CALL):
            return {"called card": move.removeprefix(CALL)}
        return _DETAILS_OF_MOVE.get(move, {})
    return {}


def _suggestion(word: str, expected: SeatedNames) -> str | None:
    """The word that a slip of the pen stands for, if there is no doubt. It is never a result.

    Whoever follows a wrong suggestion gets a wrong score, and nothing tells them so.
    """
    spellings = {fold(name): name for name in expected if abs(len(fold(name)) - len(word)) <= 1}
    close = get_close_matches(word, spellings, n=len(expected), cutoff=_LIKENESS_OF_A_SLIP)
    meanings = [_meaning(match) or {"word": match} for match in close]
    if not close or "result" in meanings[0] or any(other != meanings[0] for other in meanings):
        return None
    return spellings[close[0]]


def _with_a_suggestion(english: str, german: str, word: str | None) -> BilingualError:
    if not word:
        return BilingualError(english, german)
    return BilingualError(f"{english} (is it {word}?)", f"{german} (ist „{word}“ gemeint?)")


def _outcome(declarer: str, details: Details, table: SeatedNames) -> Outcome:
    if "game" not in details:
        raise BilingualError(
            "it names no game: write question, solo, large or verscheih",
            "Die Spielart fehlt: Schreib Frage, Solo, Großer oder Verscheih",
        )
    game = details["game"]
    partner = details.get("partner")
    if "result" not in details:
        raise BilingualError(
            "write won or lost, as it went for the declarer",
            "Das Ergebnis fehlt: Schreib „gewonnen“ oder „verloren“, aus Sicht des Spielmachers",
        )
    if "trumps" not in details and game != "question":
        raise BilingualError(
            f"a {game.title()} needs its trumps: clubs, diamonds, hearts or spades",
            "Die Trumpffarbe fehlt: Schreib Kreuz, Karo, Herz oder Pik",
        )
    if game != "solo" and partner in (None, declarer):
        raise BilingualError(
            f"a {game.title()} needs a partner: write with and another player's name",
            "Der Partner fehlt: Schreib „mit“ und den Namen eines anderen Spielers",
        )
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
    if "called card" in details:
        _check_the_call(details["called card"], outcome)
    return outcome


def _check_the_call(card: str, outcome: Outcome) -> None:
    """The card changes no payment, but one that cannot be called shows a slip in the line."""
    if outcome.game == "solo":
        raise BilingualError("a Solo calls no card", "Beim Solo wird keine Karte gerufen")
    if card[-1] == outcome.trumps:
        raise BilingualError(
            "the called card cannot be a trump", "Die gerufene Karte kann kein Trumpf sein"
        )
