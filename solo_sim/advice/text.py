"""Advice as it is read: the answer, and then a table of the moves that are worth a thought."""

from collections.abc import Iterator, Sequence
from math import floor

from dealkit.batch.glance import Glance, Grid
from dealkit.batch.printout import Printout, legend, unusual_settings
from dealkit.batch.settings import Settings
from dealkit.cards import can_read, parse_card
from dealkit.prose import counted, listed, wrapped
from dealkit.stats.brief import as_column, in_words
from dealkit.stats.intervals import Estimate
from solo_sim.advice.sequences import OR
from solo_sim.advice.weighing import Advice, Option
from solo_sim.plain.game import Rules
from solo_sim.plain.moves import Move
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.plain.words import move_as_noun, move_as_order, move_with_symbol

UNEXPLAINED = (
    "The assumed players would seldom or never have bid like this, so the advice takes the hands"
    " that come closest."
)
_DEFAULT_SETTINGS = {
    "players": ["master"] * 4,
    "rules": Rules()._asdict(),
    "tariff": dict(DEFAULT_TARIFF),
    "seed": 0,
}
_ALWAYS_SHOWN = 2  # the best move and the next


def advice_printout(advice: Advice, paragraphs: Sequence[str], settings: Settings) -> Printout:
    """The paragraphs come after the table. Of the settings, only the unusual ones are named."""
    shown = advice.options[:_ALWAYS_SHOWN]
    hopeless = []
    for option in advice.options[_ALWAYS_SHOWN:]:
        if option.is_hopeless:
            hopeless.append(option)
        else:
            shown.append(option)
    remarks = list(_remarks(advice, hopeless))
    body: list[Grid | str] = [_table(shown)] if len(shown) > 1 else []
    for lines in remarks, paragraphs:
        if text := "\n".join(wrapped(line) for line in lines if line):
            body.append(text)
    answer = answer_of(advice)
    deals = counted(advice.options[0].pay.n, "deal")
    footer = [f"From {deals} that fit what you know.{legend(Glance(answer, body))}"]
    footer += unusual_settings(settings, _DEFAULT_SETTINGS)
    return Printout(answer, body, "\n".join(map(wrapped, footer)))


def answer_of(advice: Advice) -> list[str]:
    """Sentences: the move, and then how sure that is and what it gains over the next best."""
    best, *others = advice.options
    order = _order(best)
    if not others:
        return [f"{order}: you have no other move.", f"You can expect {in_cents(best.pay)}."]
    equals = [option for option in others if option.is_tied_at_both_tables]
    rival = _rival(advice)
    if not rival:
        return [
            f"{order}, or any other move.",
            f"It is an exact tie: they all paid the same in each of {counted(best.pay.n, 'deal')}.",
        ]
    if equals:
        names = listed([move_as_noun(option.move) for option in equals])
        order += f". It is an exact tie with {names}"
    return [f"{order}.", _against(rival)]


def in_cents(figure: Estimate) -> str:
    return "".join(in_words(figure, " cents"))


def _rival(advice: Advice) -> Option | None:
    """The move to set against the best: the first that is not clearly worse, or else the next."""
    rivals = [option for option in advice.options[1:] if not option.is_tied_at_both_tables]
    return min(rivals, key=lambda option: option.is_clearly_worse, default=None)


def _order(best: Option) -> str:
    order = move_as_order(best.move)
    if best.then and not _is_card(best.move):
        order += f", then {_following(best.then)}"
    # A bid that loses money can only be best because passing lets a dearer game be played.
    if best.move.startswith(("question", "solo")) and best.pay.middle < 0:
        order += ". It loses, but shuts out a dearer game"
    return order[0].upper() + order[1:]


def _against(rival: Option) -> str:
    name = move_as_noun(rival.move)
    if rival.is_tied:
        gain = in_cents(rival.behind_at_another_table)
        if rival.loses_the_tie:
            return f"It ties with {name} here, but gains {gain} against other sound players."
        return f"It ties with {name} here, and is too close to call against other sound players."
    gain = f"it gains {in_cents(rival.behind)} over {name}"
    if rival.rivals_the_best:
        return f"It is too close to call: {gain}."
    if rival.depends_on_the_table:
        return f"It depends on the table: {gain}, but perhaps not against other sound players."
    if rival.is_clearly_worse:
        return f"That is clearly best: {gain}."
    return f"It hardly matters: {gain}."


def _table(options: Sequence[Option]) -> Grid:
    pays = as_column([option.pay for option in options])
    wins = _shares_won([option.won.scaled(100) for option in options])
    rows: list[list[str]] = []
    for option, pay, won in zip(options, pays, wins, strict=True):
        first_way, *other_ways = option.then.split(OR)
        label = move_with_symbol(option.move)
        if first_way:
            label += f", {_following(first_way)}"
        rows.append([label, pay, _behind(option) if rows else "", won])
        rows += [[f"  or {_following(way)}", "", "", ""] for way in other_ways]
    return Grid(["Move", "Cents", "Behind", "% won"], rows)


def _behind(option: Option) -> str:
    """Each gap has its own digits, since that of two similar moves is known far better."""
    return "tied" if option.is_tied else as_column([option.behind])[0]


def _shares_won(percentages: Sequence[Estimate]) -> list[str]:
    words = list(map(_extreme_share, percentages))
    others = [share for share, word in zip(percentages, words, strict=True) if not word]
    figures = iter(as_column(others) if others else [])
    return [word or next(figures) for word in words]


def _extreme_share(percent: Estimate) -> str | None:
    if percent.value == 100:
        return "all"
    if percent.value == 0:
        return "none"
    if percent.low is not None and percent.low > 99:
        return "over 99"
    if percent.high is not None and percent.high < 1:
        return "under 1"
    return None


def _remarks(advice: Advice, hopeless: Sequence[Option]) -> Iterator[str]:
    others = advice.options[1:]
    close = [option for option in others if option.rivals_the_best and not option.is_tied]
    kinds = {
        "Too close to call": close,
        "Tied, but worse against other sound players": [o for o in others if o.loses_the_tie],
        "Behind, but that depends on the table": [o for o in others if o.depends_on_the_table],
    }
    for kind, options in kinds.items():
        if options and options != [_rival(advice)]:  # the answer has spoken of that one
            yield f"{kind}: {_names(options)}."
    if hopeless:
        least = floor(min(option.behind.low or 0 for option in hopeless))
        yield f"Far behind, by {counted(least, 'cent')} or more: {_names(hopeless)}."
    if not advice.is_explained:
        yield UNEXPLAINED


def _names(options: Sequence[Option]) -> str:
    return ", ".join(move_with_symbol(option.move) for option in options)


def _following(moves: str) -> str:
    """As in "call A♦, lead 10♥". A card that follows its player's own move is always a lead."""
    return ", ".join(
        f"lead {move_with_symbol(move)}" if _is_card(move) else move_with_symbol(move)
        for move in moves.split()
    )


def _is_card(move: Move) -> bool:
    return can_read(parse_card, move)
