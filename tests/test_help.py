"""Help and shell completion."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import takewhile

import click
import pytest
from click.testing import CliRunner

from cli import cli
from dealkit.cli import batch
from hermann_solver.plain import descriptions as hermann_variants
from hermann_solver.plain.position import VARIANTS as HERMANN_VARIANTS
from hermann_solver.players.descriptions import PLAYER_DESCRIPTIONS as HERMANN_PLAYERS
from hermann_solver.solving.descriptions import SOLVER_DESCRIPTIONS
from hermann_solver.solving.names import SOLVERS
from solo_sim.plain import descriptions as solo_variants
from solo_sim.plain.game import VARIANTS as SOLO_VARIANTS
from solo_sim.players.descriptions import PLAYER_DESCRIPTIONS as SOLO_PLAYERS
from tests.support import ROOT, refusal, run

COMMANDS = {
    f"{game} {name}": command
    for game, program in cli.commands.items()
    for name, command in program.commands.items()
}
PAGES = ["", *cli.commands, *COMMANDS]
BATCHES = [
    name for name, command in COMMANDS.items() if "store" in [p.name for p in command.params]
]
VARIANTS = {
    "hermann": (HERMANN_VARIANTS, hermann_variants.VARIANT_DESCRIPTIONS),
    "solo": (SOLO_VARIANTS, solo_variants.VARIANT_DESCRIPTIONS),
}


def help_of(page):
    return run(*page.split(), "--help").stdout


def lines_under(heading, page):
    return help_of(page).partition(f"\n{heading}:\n")[2].partition("\n\n")[0].splitlines()


def examples_of(page):
    """The words of each, without a redirection."""
    lines = [line.replace("python cli.py", "") for line in lines_under("Examples", page)]
    return [list(takewhile(lambda word: word != ">", shlex.split(line))) for line in lines]


def assert_lists(meanings, page):
    text = " ".join(help_of(page).split())
    for name, meaning in meanings.items():
        assert f" {name} {meaning}" in text


@pytest.mark.parametrize("page", PAGES)
def test_help_fits_80_columns(page):
    assert max(map(len, help_of(page).splitlines())) <= 80


@pytest.mark.parametrize("name", [*cli.commands, *COMMANDS])
def test_a_summary_is_whole_and_on_one_line(name):
    program, _, command = name.rpartition(" ")
    summary = help_of(name).split("\n\n")[1].strip()
    assert re.search(rf"(?m)^  {command} +{re.escape(summary)}$", help_of(program))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_explained_and_none_is_in_a_heap(name):
    options = [param for param in COMMANDS[name].params if isinstance(param, click.Option)]
    assert all(option.help for option in options)
    for section in help_of(name).split("\n\n"):
        assert len(re.findall(r"(?m)^  --", section)) <= 8


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_are_parsed(page):
    assert examples_of(page)
    for words in examples_of(page):
        assert words[: len(page.split())] == page.split()
        if "--help" in words:
            assert run(*words).stdout.startswith("Usage:")
        else:
            COMMANDS[" ".join(words[:2])].make_context(words[1], words[2:]).close()


@pytest.mark.parametrize("name", BATCHES)
def test_the_examples_of_a_batch_build_one(name, monkeypatch):
    """Only then are its names, rules and numbers checked."""
    built = []
    monkeypatch.setattr(batch, "_run_and_print", lambda *arguments: built.append(arguments))
    for words in examples_of(name):
        run(*words)
    assert len(built) == len(examples_of(name))


@pytest.mark.parametrize("name", ["hermann show", "solo show", "solo score", "solo solve"])
def test_the_quick_examples_run(name):
    for words in examples_of(name):
        assert run(*words).stdout


@pytest.mark.parametrize(
    ("meanings", "pages"),
    [
        (SOLVER_DESCRIPTIONS, ["hermann solve", "hermann compare"]),
        (HERMANN_PLAYERS, ["hermann simulate", "hermann compare"]),
        (SOLO_PLAYERS, ["solo simulate", "solo compare", "solo advise", "solo play"]),
        ({name: SOLO_PLAYERS[name] for name in ("book", "master")}, ["solo book", "solo chart"]),
    ],
)
def test_help_lists_whoever_can_be_named(meanings, pages):
    for page in pages:
        assert_lists(meanings, page)


def test_every_solver_is_described():
    assert tuple(SOLVER_DESCRIPTIONS) == SOLVERS


@pytest.mark.parametrize("name", [name for name in COMMANDS if "--rule " in help_of(name)])
def test_help_lists_the_variants_and_marks_the_defaults(name):
    choices, descriptions = VARIANTS[name.split()[0]]
    assert_lists(descriptions, name)
    defaults = [f"{rule}={values[0]}" for rule, values in choices.items()]
    assert_lists({default: f"{descriptions[default]} [default]" for default in defaults}, name)
    assert help_of(name).count("[default]") == len(defaults)


def test_a_mistyped_command_gets_one_line():
    line = refusal("solo", "s")
    assert line.startswith("Error: No such command 's'.")
    assert refusal("solo", "simulat").count("Did you mean") <= 1


def answer(program, instruction, **variables):
    variables[f"_{program.upper()}_COMPLETE"] = instruction
    result = CliRunner().invoke(cli.commands[program], prog_name=program, env=variables)
    assert result.exit_code == 0, result.output
    return result.stdout


def offered(shell, line):
    """As the shell's script would ask at the end of this line, and read the answer."""
    words = re.findall(r"[=:@]|[^\s=:@]+", line) if shell == "bash" else line.split()
    if line.endswith(" "):
        words.append("")
    current = words[-1] if shell == "fish" else str(len(words) - 1)
    text = answer(words[0], f"{shell}_complete", COMP_WORDS=" ".join(words), COMP_CWORD=current)
    lines = text.strip().splitlines()
    if shell == "zsh":
        return [value.replace(r"\:", ":") for value in lines[1::3]]
    return [line.partition(",")[2].partition("\t")[0] for line in lines]


@pytest.fixture
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club").mkdir()
    for name in "mine.toml", "club/a.book", "club/b.book":
        (tmp_path / name).touch()


@pytest.mark.usefixtures("_files")
@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("hermann so", ["solve"]),
        ("solo simulate --pl", ["--players"]),
        ("hermann solve --solver ", list(SOLVERS)),
        ("hermann simulate --player p", ["points", "planner"]),
        ("hermann compare dfs p", ["portfolio", "points", "planner"]),
        ("hermann hint 7 --rule pi", ["pile=cards", "pile=runs"]),
        ("hermann solve --rule pile=runs --solver n", ["narrow"]),
        ("solo simulate --players book,steady,b", ["book,steady,bold", "book,steady,book"]),
        ("solo play --players ti", ["timid"]),
        ("solo advise QC --players steady+m", ["steady+master"]),
        ("solo compare expert@8 book:club/a.book --field ra", ["random"]),
        ("solo compare mi", ["mine.toml"]),
        ("solo simulate --rule mi", []),
        ("solo book --player m", ["master"]),
        ("hermann solve --vary p", ["pile=cards,runs"]),
        ("solo simulate --vary k", ["knock=2,4"]),
        ("solo sheet --csv-dialect e", ["excel-de"]),
    ],
)
def test_completion(shell, line, expected):
    assert offered(shell, line) == expected


@pytest.mark.usefixtures("_files")
@pytest.mark.parametrize(
    ("line", "kept", "endings"),
    [
        ("hermann solve --rule deal=", "deal=", ["stuck", "any-time"]),
        ("hermann solve --rule deal=a", "deal=", ["any-time"]),
        ("hermann solve --rule=deal=a", "--rule=deal=", ["any-time"]),
        ("solo play --rule=bi", "--rule=", ["bidding=first", "bidding=overcall"]),
        ("hermann solve --solver best-first:m", "best-first:", ["mine.toml"]),
        ("solo simulate --players bold,book:cl", "bold,book:", ["club/a.book", "club/b.book"]),
        ("solo simulate --players expert@8,ti", "expert@", ["8,timid"]),
    ],
)
def test_bash_gets_only_what_follows_its_last_word_break(line, kept, endings):
    assert offered("bash", line) == endings
    assert offered("zsh", line) == [kept + ending for ending in endings]


def test_the_script_for_fish_keeps_a_list_of_players_whole():
    assert 'string split "," ' not in answer("solo", "fish_source")


@pytest.mark.parametrize("program", cli.commands)
def test_help_and_the_manual_say_how_to_turn_completion_on(program):
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for shell in "bash", "zsh", "fish":
        asking = f"_{program.upper()}_COMPLETE={shell}_source {program}"
        assert asking in help_of(program)
        assert asking in manual
        if shell != "bash" or shutil.which("bash"):
            assert f"{shell}_complete" in answer(program, f"{shell}_source")


@pytest.mark.parametrize(
    ("line", "expected"), [("hermann compare gr", "greedy"), ("solo play --players ti", "timid")]
)
def test_completion_imports_nothing_heavy(line, expected):
    words = line.split()
    start = f"from cli import {words[0]} as program; program(prog_name='{words[0]}')"
    variables = {f"_{words[0].upper()}_COMPLETE": "bash_complete", "COMP_WORDS": line}
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", start],
        cwd=ROOT,
        env=os.environ | variables | {"COMP_CWORD": str(len(words) - 1)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert process.stdout.split() == [f"plain,{expected}"]
    assert not any(name in process.stderr for name in ("numba", "pandas", "numpy"))
