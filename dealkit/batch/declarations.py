"""How an option is declared: once, as a field, for the command line and for Python alike."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from dealkit.errors import located
from dealkit.spelling import spelled

Given = TypeVar("Given")  # what a Python user may pass. The command line passes text.
Checked = TypeVar("Checked")


class Form(Enum):
    """How the command line takes an option."""

    VALUE = auto()
    SWITCH = auto()
    REPEATED = auto()  # the check gets a `Repeats`
    INPUT_FILE = auto()
    OUTPUT_FILE = auto()
    NONE = auto()  # it has no flag


class Topic(Enum):
    """The headings of options in help, in their order."""

    GAME = "The game"
    SEARCH = "The search"
    PLAYERS = "Who plays"
    DEALS = "Which deals"
    WHAT_IF = "What if"
    RULES = "Rules"
    OUTPUT = "Output"
    LONG_RUNS = "Long runs"


class Names(NamedTuple):
    """What an option may name. A shell completes these, and help lists them under the heading."""

    heading: str | None
    meanings: Mapping[str, str]
    forms: Mapping[str, str] = {}  # patterns, such as book:FILE. With any, files are completed.
    separators: str = ""  # after which another name may follow

    def only(self, names: Iterable[str]) -> "Names":
        return Names(self.heading, {name: self.meanings[name] for name in names})


class Repeats(tuple[str, ...]):
    """The values of a flag that may be given several times."""


class Option(Generic[Given, Checked]):
    """A field of a dataclass that checks what it is given. None stands for the default."""

    def __init__(
        self,
        check: Callable[[Any], Checked],
        help: str,
        default: Checked | None = None,
        form: Form = Form.VALUE,
        metavar: str | None = None,
        topic: Topic | None = None,
        names: Names | None = None,
    ) -> None:
        self.check = check
        self.help = help
        self.default = default
        self.form = form
        self.metavar = metavar
        self.topic = topic
        self.names = names

    def __set_name__(self, owner: type, keyword: str) -> None:
        self.keyword = keyword

    def __get__(self, options: object, owner: type) -> Checked:
        value: Checked = self.default if options is None else vars(options)[self.keyword]  # type: ignore[assignment]
        return value

    def __set__(self, options: object, given: Given) -> None:
        vars(options)[self.keyword] = self.checked(given)

    def checked(self, given: object) -> Checked | None:
        if given is None or given is self.default:
            return self.default
        with located(spelled(self.keyword)):
            return self.check(given)


def declared_in(options_class: type) -> dict[str, Option[Any, Any]]:
    """By keyword: the class's own options first, and then those that it shares."""
    found: dict[str, Option[Any, Any]] = {}
    for each in options_class.__mro__:
        for keyword, member in vars(each).items():
            if isinstance(member, Option):
                found.setdefault(keyword, member)
    return found
