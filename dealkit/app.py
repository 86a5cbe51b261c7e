"""A command group that turns every mistake of its user into one line and an exit status."""

import json
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

import click

from dealkit import __version__
from dealkit.errors import InputError

INTERRUPTED = 130


class Program(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        kwargs["standalone_mode"] = False
        try:
            sys.exit(super().main(*args, **kwargs))
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(error.exit_code)
        except click.ClickException as error:
            _fail(error.format_message(), error.exit_code)
        except InputError as error:
            _fail(str(error), error.exit_status)
        except click.Abort:
            _fail("interrupted", INTERRUPTED)


def echo_json(result: Mapping[str, object], settings: Mapping[str, object]) -> None:
    click.echo(json.dumps({**result, "settings": {**settings, "version": __version__}}, indent=2))


def _fail(message: str, status: int) -> NoReturn:
    click.echo("Error: " + " ".join(message.split()), err=True)
    sys.exit(status)
