"""A command's help: its options under headings, the names that they take, and examples."""

from collections.abc import Callable, Sequence
from typing import Any

import click
import cloup

from dealkit.batch.declarations import Names, Topic
from dealkit.cli.completion import NameAmong

_MOST_OPTIONS_WITHOUT_HEADINGS = 6


class Flag(cloup.Option):
    def __init__(self, *args: Any, topic: Topic | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.topic = topic


class ExplainedCommand(cloup.Command):
    def __init__(
        self,
        *args: Any,
        params: list[click.Parameter],
        examples: Sequence[str],
        names: Sequence[Names],
        **kwargs: Any,
    ) -> None:
        # Cloup keeps a group's options in the group, so no two commands can share one.
        groups = {topic: cloup.OptionGroup(topic.value) for topic in Topic}
        options = [param for param in params if isinstance(param, click.Option)]
        if len(options) > _MOST_OPTIONS_WITHOUT_HEADINGS:
            for option in options:
                if isinstance(option, Flag) and option.topic:
                    option.group = groups[option.topic]
        super().__init__(*args, params=params, align_option_groups=False, **kwargs)
        self.option_groups.sort(key=list(groups.values()).index)
        self.examples = examples
        self.names = list(names)
        for param in params:
            if isinstance(param.type, NameAmong):
                self.names += [each for each in param.type.lists if each not in self.names]

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for names in self.names:
            if names.heading:
                with formatter.section(names.heading):
                    formatter.write_dl([*names.meanings.items(), *names.forms.items()])
        write_commands(formatter, "Examples", self.examples)


def command(
    *examples: str, names: Sequence[Names] = (), **more: Any
) -> Callable[[Callable[..., None]], click.Command]:
    """Help lists the names that the parameters' types know, and any other `names`."""
    return click.command(cls=ExplainedCommand, examples=examples, names=names, **more)


def write_commands(formatter: click.HelpFormatter, heading: str, lines: Sequence[str]) -> None:
    """They are not wrapped, so that they can be copied."""
    if lines:
        with formatter.section(heading):
            for line in lines:
                formatter.write(f"{' ' * formatter.current_indent}{line}\n")
