"""Remake the network and the books of `master`, from deals above 10^12.

Card play and bidding are learned in turn, since each depends on the other. The work is kept under
build/, so after a stop the same command goes on.
"""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click

from dealkit.cli.options import jobs_option
from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.files.drafts import write_whole
from dealkit.nn.network import write_network
from dealkit.system.notes import progress_bar
from solo_sim.book.file import Book, encode_book, read_book, shipped_file
from solo_sim.plain.cards import SEATS
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players.master.weights import NETWORK_FILE
from solo_sim.players.styles import HEURISTICS, Player
from solo_sim.training.books.learning import Learner
from solo_sim.training.pupil import (
    DEALS_IN_A_ROUND,
    Pupil,
    Table,
    in_each_seat,
    new_club,
    pace_at,
    random_model,
)

FIRST, OVERCALL = Rules("first"), Rules("overcall")
RATE = 2e-3


class Lesson(NamedTuple):
    """A piece of the training, after which the work is saved."""

    deals: int
    book_for: Rules | None = None  # or else it is card play that is learned


_CARDS = Lesson(100 * DEALS_IN_A_ROUND)
COURSE = (
    *[_CARDS] * 12,
    Lesson(2_000_000, FIRST),
    *[_CARDS] * 32,
    Lesson(7_000_000, FIRST),
    Lesson(2_000_000, OVERCALL),
)


@dataclass
class Progress:
    pupil: Pupil
    books: dict[Rules, Book]
    lessons: int = 0  # that are finished

    def player(self, rules: Rules) -> Player:
        return Player("master", book=self.books[rules], network=self.pupil.network.tobytes())


def tables(progress: Progress) -> list[Table]:
    """It makes half of its decisions among its own kind.

    The rest are among others, so that it does not count on their playing as it would.
    """
    master, overcaller = progress.player(FIRST), progress.player(OVERCALL)
    book = Player("book", book=read_book(shipped_file(FIRST)))
    return [
        *[Table(FIRST, [master] * len(SEATS))] * 9,
        *[Table(OVERCALL, [overcaller] * len(SEATS))] * 2,
        *in_each_seat(FIRST, master, book) * 9,
        *in_each_seat(FIRST, master, Player("steady")),
        Table(FIRST, [master, Player("bold", HEURISTICS["bold"]), master, Player("random", None)]),
    ]


def take_lesson(progress: Progress, course: tuple[Lesson, ...], jobs: int) -> None:
    """The next one of the course."""
    lesson, before = course[progress.lessons], course[: progress.lessons]
    first = FIRST_TUNING_DEAL + sum(earlier.deals for earlier in before)
    deals = range(first, first + lesson.deals)
    if rules := lesson.book_for:
        learner = Learner(rules, dict(DEFAULT_TARIFF), progress.player(rules))
        learner.study(deals, jobs)
        progress.books[rules] = learner.book()
    else:
        club = new_club(tables(progress))
        for done in range(0, len(deals), DEALS_IN_A_ROUND):
            pace = pace_at((_card_deals(before) + done) / _card_deals(course), RATE)
            progress.pupil.practise(club, deals[done : done + DEALS_IN_A_ROUND], pace, jobs)
    progress.lessons += 1


def _card_deals(lessons: tuple[Lesson, ...]) -> int:
    return sum(lesson.deals for lesson in lessons if not lesson.book_for)


def train(course: tuple[Lesson, ...], saved: Path, jobs: int) -> Iterator[Progress]:
    """The progress at the start, which is the saved one if there is any, and after each lesson."""
    if saved.exists():
        progress = pickle.loads(saved.read_bytes())
    else:
        books = {rules: read_book(shipped_file(rules)) for rules in (FIRST, OVERCALL)}
        progress = Progress(Pupil(random_model()), books)
    yield progress
    while progress.lessons < len(course):
        take_lesson(progress, course, jobs)
        write_whole(saved, pickle.dumps(progress))
        yield progress


@click.command(help=__doc__)
@jobs_option
def main(jobs: int) -> None:
    saved = Path("build", "master.pickle")
    saved.parent.mkdir(exist_ok=True)
    with progress_bar(sum(lesson.deals for lesson in COURSE)) as bar:
        for progress in train(COURSE, saved, jobs):
            bar.update(sum(lesson.deals for lesson in COURSE[: progress.lessons]) - bar.n)
    write_network(progress.pupil.network, NETWORK_FILE)
    for rules, book in progress.books.items():
        write_whole(shipped_file(rules, of_master=True), encode_book(book))
    click.echo(f"Wrote the network and the books. To learn them afresh, delete {saved}.")


if __name__ == "__main__":
    main()
