"""What the Tab key offers in a shell, beyond the commands and options that click knows."""

import glob
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ShellComplete,
    ZshComplete,
    add_completion_class,
)

from dealkit.batch.declarations import Names

_BASH_WORD_BREAKS = ("=", ":", "@")


def how_to_complete(program: str) -> list[str]:
    variable = f"_{program.upper()}_COMPLETE"
    return [
        f'~/.bashrc                   eval "$({variable}=bash_source {program})"',
        f'~/.zshrc, after compinit    eval "$({variable}=zsh_source {program})"',
        f"~/.config/fish/config.fish  {variable}=fish_source {program} | source",
    ]


class NameAmong(click.ParamType):  # type: ignore[type-arg]  # older clicks take no type
    """Text that is completed from lists of names, and passed on unchecked."""

    name = "name"

    def __init__(self, *lists: Names) -> None:
        self.lists = lists

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        separators = "".join(names.separators for names in self.lists)
        start = 1 + max(map(incomplete.rfind, separators), default=-1)
        before, begun = incomplete[:start], incomplete[start:]
        found = [
            CompletionItem(before + name, help=meaning)
            for names in self.lists
            for name, meaning in names.meanings.items()
            if name.startswith(begun.lower())
        ]
        if found or not any(names.forms for names in self.lists):
            return found
        kind, colon, path = begun.rpartition(":")
        return [CompletionItem(before + kind + colon + each) for each in _paths_from(path)]


def any_file(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
    return [CompletionItem(incomplete, type="file")]


def _paths_from(begun: str) -> list[str]:
    """A lone folder gives way to what it holds, or the shell would end the word there."""
    matches = sorted(glob.glob(glob.escape(begun) + "*"))  # noqa: PTH207  # a Path drops "./"
    paths = [f"{match}/" if Path(match).is_dir() else match for match in matches]
    if len(paths) == 1 and paths[0].endswith("/"):
        return _paths_from(paths[0]) or paths
    return paths


class _WholeWords(ShellComplete):
    """Click would answer `--player=gr` with `greedy`, which the shell puts in place of it all."""

    def get_completions(self, args: list[str], incomplete: str) -> list[Any]:
        items = super().get_completions(args, incomplete)
        option, equals, _ = incomplete.partition("=")
        if not (option.startswith("--") and equals):
            return items
        return [CompletionItem(f"{option}={item.value}", item.type, item.help) for item in items]


class _Bash(_WholeWords, BashComplete):
    """Bash passes `deal=st` as three words, and replaces only the last."""

    def get_completions(self, args: list[str], incomplete: str) -> list[Any]:
        *whole_args, whole_word = _rejoined([*args, incomplete])
        kept = whole_word
        if incomplete not in _BASH_WORD_BREAKS:
            kept = whole_word.removesuffix(incomplete)
        items = super().get_completions(whole_args, whole_word)
        return [CompletionItem(item.value.removeprefix(kept), item.type) for item in items]


def _rejoined(pieces: Sequence[str]) -> list[str]:
    words: list[str] = []
    for piece in pieces:
        if (
            words
            and piece
            and (piece in _BASH_WORD_BREAKS or words[-1].endswith(_BASH_WORD_BREAKS))
        ):
            words[-1] += piece
        else:
            words.append(piece)
    return words


class _Zsh(_WholeWords, ZshComplete):
    pass


class _Fish(_WholeWords, FishComplete):
    """Click's script would cut `book,steady` off at the comma."""

    source_template = FishComplete.source_template.replace('split ","', 'split --max 1 ","')


add_completion_class(_Bash)
add_completion_class(_Zsh)
add_completion_class(_Fish)
