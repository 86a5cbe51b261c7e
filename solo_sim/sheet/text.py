"""A score in words and rows, for the terminal and for a page."""

from collections.abc import Iterable, Sequence
from textwrap import wrap

from dealkit.prose import listed
from dealkit.stats.formatting import format_table
from solo_sim.plain.language import ENGLISH, GERMAN_SUITS, Language
from solo_sim.sheet.score import Cents, Score, ScoredGame, fewest_payments

WIDTH = 80
NARROWEST_TEXT = 40


def result_in_words(score: Score, say: Language) -> list[str]:
    """Who has won, and then who pays whom."""
    count = len(score.games)
    if count == 1:
        after = say("After 1 game", "Nach einem Spiel")
    else:
        after = say(f"After {count} games", f"Nach {count} Spielen")
    most = max(score.totals.values())
    if not most:
        return [say(f"{after} nobody owes anything.", f"{after} sind alle quitt.")]
    winners = [name for name, cents in score.totals.items() if cents == most]
    names = listed(winners, say("and", "und"))
    gain = say.cents(most)
    if len(winners) > 1:
        won = say(f"{names} have won, with {gain} each", f"liegen {names} mit je {gain} vorn")
    else:
        won = say(f"{names} has won, with {gain}", f"liegt {names} mit {gain} vorn")
    sentences = [f"{after} {won}."]
    for payer, payee, cents in fewest_payments(score.totals):
        owed = say.cents(cents)
        sentences.append(say(f"{payer} pays {payee} {owed}.", f"{payer} zahlt {owed} an {payee}."))
    return sentences


def headline(game: ScoredGame, say: Language = ENGLISH) -> str:
    outcome = game.outcome
    side = f"{game.declarer} with {game.partner}" if game.partner else game.declarer
    result = "won" if outcome.won else "lost"
    english = f"{say.game(outcome.game)} in {say.suit(outcome.trumps)}, {result} by {side}"
    return say(english, _german_headline(game))


def _german_headline(game: ScoredGame) -> str:
    outcome = game.outcome
    trumps = GERMAN_SUITS[outcome.trumps]
    if not game.partner:
        return f"{game.declarer} {'gewinnt' if outcome.won else 'verliert'} das {trumps}-Solo"
    played = {
        "question": "die Frage",
        "large": f"den Großen in {trumps}",
        "verscheih": f"den Verscheih in {trumps}",
    }
    verb = "gewinnen" if outcome.won else "verlieren"
    return f"{game.declarer} und {game.partner} {verb} {played[outcome.game]}"


def empty_cells_in_words(score: Score, say: Language) -> str:
    """Nothing, if all have played every game."""
    if all(len(game.table) == len(score.totals) for game in score.games):
        return ""
    return say(
        "An empty cell means that the player sat that game out.",
        "Ein leeres Feld heißt: Der Spieler hat ausgesetzt.",
    )


def itemised(game: ScoredGame, score: Score, say: Language = ENGLISH) -> str:
    """As in `(8¢ + Tou 8¢) x 2, knock 2¢`."""
    names = {
        "matadors": say("matadors", "Matadore"),
        "first": say("the first", "die Ersten"),
        "tou": "Tou",
    }
    text = " + ".join(
        f"{names.get(key.removesuffix('_hearts'), '')} {say.price(cents)}".strip()
        for key, cents in game.settlement.items.items()
    )
    if game.settlement.factor != 1:
        text = f"({text}) x {game.settlement.factor}"
    if game.outcome.game == "large":
        text += f", {say('knock', 'Klopfen')} {say.price(score.tariff['knock'])}"
    return text


def cents_cells(cents: Cents, names: Iterable[str]) -> list[str]:
    """The cell of someone who sat out is empty."""
    return [_signed(cents[name]) if name in cents else "" for name in names]


def _signed(cents: int) -> str:
    return f"{cents:+}" if cents else "0"


def game_row(game: ScoredGame, score: Score, say: Language = ENGLISH) -> tuple[Cents, str]:
    text = f"{headline(game, say)}: {itemised(game, score, say)}"
    if game.note:
        text += f" ({game.note})"
    return game.by_name(game.settlement.pay), text


def format_score(score: Score, say: Language) -> str:
    rows = [(str(game.number), *game_row(game, score, say)) for game in score.games]
    table = format_rows(score, [*rows, (say("Total", "Summe"), score.totals, "")], say)
    paragraphs = ["\n".join(result_in_words(score, say)), table, empty_cells_in_words(score, say)]
    return "\n\n".join(filter(None, paragraphs))


def format_rows(
    score: Score, rows: Sequence[tuple[str, Cents, str]], say: Language = ENGLISH
) -> str:
    """Each row is a label, the cents, and a text, which runs on below if it is too long."""
    cells = ([label, *cents_cells(cents, score.totals)] for label, cents, _ in rows)
    header, rule, *lines = format_table([say("Cents", "Cent"), *score.totals], cells).split("\n")
    table = [header, rule]
    indent = len(rule) + 2
    for line, (*_, text) in zip(lines, rows, strict=True):
        parts = wrap(text, max(WIDTH - indent, NARROWEST_TEXT), break_on_hyphens=False)
        first, *rest = [part.replace("\N{NO-BREAK SPACE}", " ") for part in parts] or [""]
        table.append(f"{line:{indent}}{first}".rstrip())
        table += [" " * indent + more for more in rest]
    return "\n".join(table)
