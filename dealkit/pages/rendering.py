"""Filling the templates. Every value is escaped, so a user's text stays text."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_FOLDER = Path(__file__).parent


ListsByRun = Mapping[str, Mapping[str, str]]  # by a run's label: names, each with its text


class Chart(NamedTuple):
    title: str
    sentence: str
    svg: str
    figures: ListsByRun | None = None  # those that the picture has no room for


class Table(NamedTuple):
    title: str
    sentence: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Section(NamedTuple):
    heading: str
    answer: str  # a sentence or two, with which the page starts
    tables: Sequence[Table]
    charts: Sequence[Chart]
    runs: ListsByRun  # the deals and settings of each


def render(template: Path, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader([template.parent, _FOLDER]),
        autoescape=template.suffix == ".html",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template.name).render(values)


def report_page(title: str, sections: Sequence[Section], terms: Mapping[str, str]) -> str:
    return render(_FOLDER / "report.html", title=title, sections=sections, terms=terms)
