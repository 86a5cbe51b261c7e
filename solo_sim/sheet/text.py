"""A score in words and rows, for the terminal and for a page."""

from collections.abc import Iterable, Sequence

from dealkit.cards import SUIT_NAMES
from dealkit.stats.formatting import counted, format_table
from solo_sim.plain.settlement import Settlement
from solo_sim.sheet.score import Cents, Score, ScoredGame

Row = list[str]  # a label, and a cell for each name

_ITEM_NAMES = {"matadors": "matadors", "first": "the first", "tou": "Tou"}


def headline(game: ScoredGame) -> str:
    outcome = game.outcome
    side = f"{game.declarer} with {game.partner}" if game.partner else game.declarer
    result = "won" if outcome.won else "lost"
    return f"{outcome.game.title()} in {SUIT_NAMES[outcome.trumps]}, {result} by {side}"


def itemised(settlement: Settlement) -> str:
    """As in `(game 4 + matadors 6 + Tou 8) x 2 = 36`."""
    items = [
        f"{_ITEM_NAMES.get(key.removesuffix('_hearts'), 'game')} {cents}"
        for key, cents in settlement.items.items()
    ]
    text = " + ".join(items)
    if settlement.factor != 1:
        text = f"({text}) x {settlement.factor}"
    return f"{text} = {settlement.value}" if len(items) > 1 else text


def payment_rows(game: ScoredGame, score: Score) -> list[Row]:
    """What was paid for the game, and for a knock."""
    settlement = game.settlement
    paid = {itemised(settlement): settlement.for_game}
    if game.outcome.game == "large":
        paid[f"knock {score.tariff['knock']}"] = settlement.for_knock
    return [cents_row(label, game.by_name(cents), score.totals) for label, cents in paid.items()]


def cents_row(label: str, cents: Cents, names: Iterable[str]) -> Row:
    """The cell of someone who sat out is empty."""
    return [label, *(_signed(cents[name]) if name in cents else "" for name in names)]


def format_score(score: Score) -> str:
    """Every game with its running totals, and then the totals."""
    blocks = [
        (
            f"{game.number}. {headline(game)}",
            [*payment_rows(game, score), cents_row("so far", game.totals, score.totals)],
        )
        for game in score.games
    ]
    total = cents_row("Total", score.totals, score.totals)
    return format_blocks(score, [*blocks, (f"After {counted(len(blocks), 'game')}", [total])])


def format_blocks(score: Score, blocks: Sequence[tuple[str, Sequence[Row]]]) -> str:
    """One table, with a heading above each block of rows. Headings do not widen its columns."""
    indented = ([f"   {label}", *cells] for _, rows in blocks for label, *cells in rows)
    lines = iter(format_table(["Cents", *score.totals], indented).split("\n"))
    text = [next(lines), next(lines)]
    for heading, rows in blocks:
        text += [heading, *(next(lines) for _ in rows)]
    return "\n".join(text)


def _signed(cents: int) -> str:
    return f"{cents:+}" if cents else "0"
