"""How an option is declared: once, as a field, for the command line and for Python alike."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, Generic, TypeVar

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
    ) -> None:
        self.check = check
        self.help = help
        self.default = default
        self.form = form
        self.metavar = metavar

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
