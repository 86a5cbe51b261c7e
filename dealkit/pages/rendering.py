"""Filling the templates. Every value is escaped, so a user's text stays text."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_FOLDER = Path(__file__).parent


class Chart(NamedTuple):
    title: str
    sentence: str
    svg: str


class Section(NamedTuple):
    heading: str
    charts: Sequence[Chart]
    runs: Mapping[str, Mapping[str, str]]  # the deals and settings of each, by its label


def render(template: Path, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader([template.parent, _FOLDER]),
        autoescape=template.suffix == ".html",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template.name).render(values)


def report_page(title: str, sections: Sequence[Section]) -> str:
    return render(_FOLDER / "report.html", title=title, sections=sections)
