"""The command that builds a bidding book."""

from collections.abc import Sequence
from pathlib import Path

import click

from dealkit.batch.declarations import Topic
from dealkit.cli.help import command
from dealkit.cli.options import FILE, OUTPUT, Count, flag, jobs_option
from dealkit.deals import FIRST_TUNING_DEAL, LARGEST_SEED, LAST_DEAL
from dealkit.errors import InputError, InterruptedRunError
from dealkit.files.drafts import Draft, is_special, refuse_to_overwrite
from dealkit.spelling import quoted
from dealkit.system.notes import progress_bar
from solo_sim.batches.options import PLAYER_NAMES
from solo_sim.book.file import encode_book, is_book, read_book, shipped_file
from solo_sim.commands.shared import rule_option, tariff_option
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import read_tariff
from solo_sim.players.built_in import built_in_player
from solo_sim.players.styles import Player

DEFAULT_DEALS = {"book": 40_000_000, "master": 4_000_000}
_MOST_DEALS = 10**10


@command("solo book --tariff club.toml --out club.book", names=[PLAYER_NAMES.only(DEFAULT_DEALS)])
@flag("--out", type=OUTPUT, required=True, topic=Topic.OUTPUT, help="The file to write.")
@flag(
    "--player",
    type=click.Choice(list(DEFAULT_DEALS), case_sensitive=False),
    default="book",
    show_default=True,
    topic=Topic.PLAYERS,
    help="Whose card play the bids are to suit. For the expert, give master.",
)
@flag("--start", type=FILE, topic=Topic.LONG_RUNS, help="Go on learning from this book.")
@flag(
    "--deals",
    type=Count(1, _MOST_DEALS),
    topic=Topic.DEALS,
    help="How many deals to learn from.  [default: 4e7, or 4e6 for master; about two minutes of"
    " CPU]",
)
@flag(
    "--seed",
    type=Count(0, LARGEST_SEED),
    default=0,
    topic=Topic.DEALS,
    help="Another seed gives other deals.  [default: 0]",
)
@jobs_option
@tariff_option
@rule_option
def book(
    out: Path,
    player: str,
    start: Path | None,
    deals: int | None,
    seed: int,
    jobs: int,
    tariff_file: Path | None,
    variants: Sequence[str],
) -> None:
    """Learn a book: a table of the best bids for your prices and rules.

    Use it as the player book:FILE, master:FILE or expert:FILE. Without one, those players adapt to
    your prices too, but from fewer deals. After Ctrl-C, the book so far is kept as
    NAME.partial.book.
    """
    rules = Rules.parse(variants)
    tariff = read_tariff(tariff_file)
    refuse_to_overwrite({"--out": out}, tariff_file, start)
    if out.is_file() and not is_special(out) and out.stat().st_size and not is_book(out):
        raise InputError(f"{out} is not a book, and is not overwritten")
    bidder = _first_bidder(player, start, rules)
    deals = deals or DEFAULT_DEALS[player]
    before = 0  # the deals that it has learned from already
    if start and bidder.book and bidder.book.tariff == tariff:
        before = bidder.book.deals
    first = _first_deal(seed) + before

    with Draft(out) as draft:
        from solo_sim.players.book_learning.learning import Learner, check_memory

        check_memory()
        learner = Learner(rules, tariff, bidder)
        try:
            with progress_bar(deals) as progress:
                learner.study(range(first, first + deals), jobs, progress.update)
        except KeyboardInterrupt:
            if not learner.deals:
                raise
        draft.write(encode_book(learner.book()._replace(deals=before + learner.deals)))
        written = draft.finish(is_whole=learner.deals == deals)
    if learner.deals < deals:
        raise InterruptedRunError(
            f"Interrupted. The book from {learner.deals:,} deals is kept. To go on, give the same"
            f" command with --start {quoted(written)} --deals {deals - learner.deals}"
        )
    kinds = ["master", "expert"] if player == "master" else [player]
    use = " or ".join(quoted(f"{kind}:{out}") for kind in kinds)
    options = []
    if tariff_file:
        options.append(f"--tariff {quoted(tariff_file)}")
    if rules.may_overcall:
        options.append("--rule bidding=overcall")
    if options:
        use += f", with {' '.join(options)}"
    click.echo(f"Learned from {deals:,} deals. Use it as {use}.")


def _first_bidder(player: str, start: Path | None, rules: Rules) -> Player:
    """Whose bids the learning starts from. `book` is quick enough to start from the heuristics."""
    if player == "book" and not start:
        return Player("steady")
    first_book = read_book(start or shipped_file(rules, of_master=True))
    if first_book.rules != rules:
        raise InputError(f"--start {start} needs --rule bidding={first_book.rules.bidding}")
    return built_in_player(player, rules, first_book)


def _first_deal(seed: int) -> int:
    """Each seed has a stretch of the tuning deals, until they run out and go round."""
    stretches = (LAST_DEAL - FIRST_TUNING_DEAL) // _MOST_DEALS
    return FIRST_TUNING_DEAL + seed % stretches * _MOST_DEALS
