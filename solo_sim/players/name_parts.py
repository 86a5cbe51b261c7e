"""The parts of a player's name, such as `bold+expert:mine.npz@8`. names.py parses one."""

from pathlib import Path
from typing import NamedTuple, Self

from dealkit.bots.sources import Source
from dealkit.files.named_numbers import WithNumbers
from solo_sim.players.built_in import BUILT_IN, BuiltInPlayer


class Half(NamedTuple):
    """`KIND` or `KIND:FILE`, which may stand alone or on one side of the + in BIDS+CARDS."""

    kind: str  # a key of BUILT_IN
    file: str = ""  # a book, a network or thresholds, as the kind takes
    is_file_alone: bool = False  # FILE.toml stands for steady:FILE.toml
    numbers: WithNumbers | None = None  # in place of a file of thresholds

    @property
    def built_in(self) -> BuiltInPlayer:
        return BUILT_IN[self.kind]

    @property
    def path(self) -> Path | None:
        return Path(self.file) if self.file else None

    def __str__(self) -> str:
        if self.numbers:
            return str(self.numbers)
        if self.is_file_alone:
            return self.file
        return f"{self.kind}:{self.file}" if self.file else self.kind


class NamedBot(NamedTuple):
    name: str
    source: Source
    phases: frozenset[str]  # in which it decides


class PlayerName(NamedTuple):
    """With a bot, the other fields are of the player that decides outside the bot's phases."""

    cards: Half
    bids: Half | None = None  # unless the same player bids too
    effort: int = 0  # an expert's own, in place of the run's
    bot: NamedBot | None = None

    @property
    def halves(self) -> list[Half]:
        return [self.bids, self.cards] if self.bids else [self.cards]

    @property
    def takes_effort(self) -> bool:
        return self.cards.built_in.is_expert and not self.effort

    def without_bot(self) -> Self:
        return self._replace(bot=None)

    def without_search(self) -> Self:
        """Of an expert, the name of the `master` that it checks."""
        return self._replace(cards=self.cards._replace(kind="master"), effort=0)

    def __str__(self) -> str:
        if self.bot:
            return self.bot.name
        text = "+".join(map(str, self.halves))
        return f"{text}@{self.effort}" if self.effort else text
