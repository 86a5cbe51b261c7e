"""The options that the commands of both games share."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from dealkit.batch.declarations import Form, Option, Topic, declared_in
from dealkit.batch.options import BatchOptions
from dealkit.cli.completion import NameAmong
from dealkit.cli.help import Flag
from dealkit.deals import parse_count
from dealkit.errors import InputError
from dealkit.files.drafts import STANDARD_OUTPUT
from dealkit.spelling import flag_of
from dealkit.system.threads import usable_cores

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

FILE = click.Path(dir_okay=False, path_type=Path)


class _Output(click.Path):
    """A file to write. With `-` it is standard output, and what would be printed moves aside."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        if path == STANDARD_OUTPUT and ctx:
            ctx.with_resource(redirect_stdout(sys.stderr))
        return path


OUTPUT = _Output(dir_okay=False, path_type=Path)
_TYPES = {Form.INPUT_FILE: FILE, Form.OUTPUT_FILE: OUTPUT}


class Count(click.ParamType):  # type: ignore[type-arg]  # older clicks take no type
    """A whole number in any of the forms that `parse_count` takes."""

    name = "N"

    def __init__(self, lowest: int, highest: int) -> None:
        self.lowest, self.highest = lowest, highest

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return parse_count(str(value), self.lowest, self.highest)
        except InputError as error:
            self.fail(str(error), param, ctx)


def flag(*declarations: str, topic: Topic | None = None, **more: Any) -> Decorator:
    """Click's option, which help shows under the heading of its topic."""
    return click.option(*declarations, cls=Flag, topic=topic, **more)


def flag_for(option: Option[Any, Any], name: str | None = None, **more: Any) -> Decorator:
    """The flag passes on its text, unchecked."""
    has_default = option.form is Form.VALUE and option.default is not None
    return flag(
        flag_of(option.keyword),
        name or option.keyword,
        topic=option.topic,
        type=NameAmong(option.names) if option.names else _TYPES.get(option.form),
        is_flag=option.form is Form.SWITCH,
        multiple=option.form is Form.REPEATED,
        metavar=option.metavar,
        help=f"{option.help}  [default: {option.default}]" if has_default else option.help,
        **more,
    )


def borrowed(options_class: type, keyword: str, name: str | None = None, **more: Any) -> Decorator:
    """An option of a batch, for a command that is none."""
    option = declared_in(options_class)[keyword]
    return flag_for(option, name, callback=lambda _, __, given: option.checked(given), **more)


json_option = flag(
    "--json", "as_json", is_flag=True, topic=Topic.OUTPUT, help="Print the result as JSON."
)
seed_option = borrowed(BatchOptions, "seed")
jobs_option = borrowed(BatchOptions, "jobs", default=usable_cores)
csv_dialect_option = borrowed(BatchOptions, "csv_dialect")
