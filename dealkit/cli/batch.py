"""What every batch command does: gather its options, run the batch, and print the outcome."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from dealkit.batch.declarations import Form, Names, Repeats, declared_in
from dealkit.batch.options import BatchOptions, both_named_and_chosen
from dealkit.cli.completion import NameAmong, any_file
from dealkit.cli.options import Command, Decorator, flag_for, json_option
from dealkit.cli.program import echo_json
from dealkit.errors import InterruptedRunError
from dealkit.system.notes import note

if TYPE_CHECKING:
    from dealkit.batch.batch import AnyBatch

SomeOptions = TypeVar("SomeOptions", bound=BatchOptions)

deals_argument = click.argument(
    "named_deals", metavar="[DEAL]...", nargs=-1, shell_complete=any_file
)


def names_argument(*lists: Names) -> Decorator:
    return click.argument(
        "names", metavar="NAME...", type=NameAmong(*lists), nargs=-1, required=True
    )


def batch_command(
    options_class: type[SomeOptions],
) -> Callable[[Callable[[SomeOptions], "AnyBatch"]], Command]:
    """Give a function that builds a batch the flags of its options, and have it run the batch."""

    def decorate(build: Callable[[SomeOptions], "AnyBatch"]) -> Command:
        @wraps(build)
        def command(as_json: bool, named_deals: Sequence[str] = (), **given: Any) -> None:
            if named_deals and given["deals"] is not None:
                raise both_named_and_chosen()
            for keyword, option in declared.items():
                if option.form is Form.REPEATED:
                    given[keyword] = Repeats(given[keyword])
            given["deals"] = named_deals or given["deals"]
            _run_and_print(build(options_class(**given)), as_json)

        declared = declared_in(options_class)
        decorated: Command = json_option(command)
        for option in reversed(declared.values()):
            if option.form is not Form.NONE:
                decorated = flag_for(option)(decorated)
        return decorated

    return decorate


def _run_and_print(batch: "AnyBatch", as_json: bool) -> None:
    # Late, to keep help quick.
    from dealkit.batch.printout import printout_of
    from dealkit.batch.run import run_batch
    from dealkit.cli.styles import style_of_output

    outcome = run_batch(batch)
    if as_json:
        result: dict[str, Any] = outcome.summary.as_json() | {"notes": outcome.notes}
        for each in result, *result.get("runs", ()):  # under `vary`, each value has a run
            each["deal_numbers"] = outcome.deal_numbers
            if outcome.is_interrupted:
                each |= {"interrupted": True, "unfinished": outcome.total.unfinished}
        echo_json(result, batch.job.settings)
    else:
        click.echo(printout_of(batch, outcome).text(style_of_output()))
    advice = " ".join(outcome.advice)
    if outcome.is_interrupted and not outcome.failure:
        raise InterruptedRunError(advice)
    if advice:
        note(advice)
    if outcome.failure:
        raise outcome.failure
