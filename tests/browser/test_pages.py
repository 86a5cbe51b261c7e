"""Both kinds of page in headless Chromium, which must be on the PATH."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.words import card_in_words, move_in_words
from tests.support import ROOT, read_rows, run

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
DESKTOP, PHONE = 1280, 360
STORE = ROOT / "tests/cases/store_format_1.db"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture(params=[DESKTOP, PHONE])
def visit(request, browser):
    """Opens a file. No page may raise an error or ask for anything else."""
    page, faults = browser.new_page(viewport={"width": request.param, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))

    def open_file(path):
        page.on("request", lambda asked: asked.url == path.as_uri() or faults.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert not faults


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize(
    ("game", "charts", "axes"),
    [("hermann", 5, ["Budget, in positions", "% of deals settled"]), ("solo", 6, ["Cents a deal"])],
)
def test_reports(visit, tmp_path, game, charts, axes):
    run(game, "report", shutil.copy(STORE, tmp_path), "--out", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.locator("figure:has(figcaption) svg").count() == charts
    assert all(page.locator(f"svg text:text-is('{axis}')").first.is_visible() for axis in axes)
    assert not is_too_wide(page)
    clipped = """texts => texts.filter(text => {
        const [own, chart] = [text, text.closest("svg")].map(part => part.getBoundingClientRect());
        return own.left < chart.left - 1 || own.right > chart.right + 1 || own.height < 10;
    }).map(text => text.textContent)"""
    assert page.eval_on_selector_all("svg text", clipped) == []


@pytest.fixture(scope="module")
def solution(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    run("hermann", "solve", "--first", 7, "--deals", 2, "--moves", "--out", folder / "rows.csv")
    [row, _] = read_rows(folder / "rows.csv")
    (folder / "moves.txt").write_text(row["moves"])
    run("hermann", "replay", 7, folder / "moves.txt", "--html", folder / "page.html")
    return folder / "page.html", parse_line(row["moves"])


def drawn_columns(page):
    read = "all => all.map(column => [...column.querySelectorAll('.card')].map(c => c.textContent))"
    columns = page.eval_on_selector_all(".column", read)
    return [[card.replace("\ufe0e", "") for card in column] for column in columns]


def test_the_viewer_draws_every_position(visit, solution):
    path, line = solution
    page, position = visit(path), engine.lay_out(7, Rules())
    for move in line:
        words = move_in_words(position, move)
        engine.play(position, move)
        page.keyboard.press("ArrowRight")
        assert words[1:] in page.text_content("#words")
        expected = [[""] * len(c.down) + list(map(card_in_words, c.up)) for c in position.columns]
        assert drawn_columns(page) == expected
        assert not is_too_wide(page)
    assert page.text_content("#pile-label") == "Pile 104"
    assert "won" in page.text_content("#words")


def test_the_viewers_controls(visit, solution):
    page, last = visit(solution[0]), len(solution[1])
    assert page.is_disabled("#back")
    for act, number in [
        (lambda: page.click("#next"), 1),
        (lambda: page.click("#last"), last),
        (lambda: page.keyboard.press("ArrowRight"), last),
        (lambda: page.click("#back"), last - 1),
        (lambda: page.fill("#slider", "50"), 50),
        (lambda: page.press("#slider", "ArrowLeft"), 49),
        (lambda: page.keyboard.press("Home"), 0),
    ]:
        act()
        assert page.text_content("#count") == f"Move {number} of {last}."
    page.check("#reveal")
    column = engine.lay_out(7, Rules()).columns[-1]
    assert drawn_columns(page)[-1] == list(map(card_in_words, column.down + column.up))


def test_a_files_name_stays_text(visit, tmp_path):
    position = tmp_path / "<img src=x onerror=alert(1)>.txt"
    position.write_text(run("hermann", "show", 1).stdout)
    (tmp_path / "moves.txt").write_text("")
    run("hermann", "replay", position, tmp_path / "moves.txt", "--html", tmp_path / "page.html")
    assert visit(tmp_path / "page.html").text_content("h1") == f"Hermann, {position.name}"
