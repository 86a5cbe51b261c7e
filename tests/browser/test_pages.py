"""Both kinds of page in headless Chromium and Firefox, which must be on the PATH."""

import io
import re
import shutil

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect, sync_playwright

from dealkit.cards import card_with_symbol
from hermann_solver.plain import engine
from hermann_solver.plain.moves import DEAL, parse_line
from hermann_solver.plain.position import Rules
from hermann_solver.plain.words import move_in_words
from tests.support import ROOT, read_rows, run

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
DESKTOP, PHONE, SIDEWAYS = (1280, 720), (360, 640), (667, 375)
STORE = ROOT / "tests/cases/store_format_1.db"
START = engine.lay_out(7, Rules())


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        else:  # this channel drives an ordinary Firefox, by WebDriver BiDi
            path = shutil.which("firefox-esr") or shutil.which("firefox")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file. No page may raise an error or ask for anything else."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda asked: re.match("file:|data:", asked.url) or faults.append(asked.url))

    def open_file(path, size=DESKTOP, place=""):
        resize(page, size)
        page.goto(path.as_uri() + place)
        return page

    yield open_file
    page.close()
    assert not faults


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    store = shutil.copy(STORE, folder)
    seats = ["--players", "random,timid,steady,bold", "--seed", 2024]
    run("solo", "simulate", "--deals", 300, *seats, "--store", store)
    run("hermann", "compare", "narrow", "dfs", "--deals", 6, "--budget", 3000, "--store", store)
    for game in "hermann", "solo":
        run(game, "report", store, "--out", folder / f"{game}.html")
    return folder


@pytest.mark.parametrize(
    ("game", "charts", "axes"),
    [("hermann", 5, ["Budget, in positions", "% of deals settled"]), ("solo", 9, ["Cents a deal"])],
)
def test_reports(visit, reports, game, charts, axes):
    page = visit(reports / f"{game}.html")
    assert page.locator("figure:has(figcaption) svg").count() == charts
    assert all(page.locator(f"svg text:text-is('{axis}')").first.is_visible() for axis in axes)
    unreadable = """charts => charts.flatMap(chart => {
        const frame = chart.getBoundingClientRect(), texts = [...chart.querySelectorAll("text")];
        const boxes = texts.map(text => text.getBoundingClientRect());
        const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 6;
        return texts.filter((_, at) => {
            const own = boxes[at];
            return own.left < frame.left - 1 || own.right > frame.right + 1 || own.height < 10
                || boxes.some(other => other !== own && overlap(own, other));
        }).map(text => text.textContent);
    })"""
    for size in DESKTOP, PHONE:
        resize(page, size)
        assert not is_too_wide(page)
        assert page.eval_on_selector_all("svg", unreadable) == []


@pytest.mark.parametrize("game", ["hermann", "solo"])
def test_in_print_a_chart_stays_with_its_heading(visit, reports, game):
    page = visit(reports / f"{game}.html")
    # The rules for print, on columns of the size of a page, as those can be measured.
    parted = """() => {
        for (const rule of document.styleSheets[0].cssRules)
            if (rule.media?.mediaText === "print") rule.media.mediaText = "all";
        document.body.style = "width: 19cm; height: 27cm; columns: 19cm; column-fill: auto";
        const left = (figure, part) => figure.querySelector(part).getBoundingClientRect().left;
        return [...document.querySelectorAll("figure")]
            .filter(figure => left(figure, "svg, table") !== left(figure, "h3"))
            .map(figure => figure.querySelector("h3").textContent);
    }"""
    assert page.evaluate(parted) == []
    in_pieces = """entries => entries.filter(entry => {
        const text = document.createRange();
        text.selectNodeContents(entry);
        return text.getClientRects().length > 1 || entry.scrollWidth > entry.clientWidth;
    }).map(entry => entry.textContent)"""
    assert page.eval_on_selector_all(".figures li", in_pieces) == []
    assert page.evaluate("document.body.scrollWidth > 2 * document.body.clientWidth")


@pytest.fixture(scope="module")
def solution(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    run("hermann", "solve", "--first", 7, "--deals", 2, "--moves", "--out", folder / "rows.csv")
    [row, _] = read_rows(folder / "rows.csv")
    (folder / "moves.txt").write_text(row["moves"])
    run("hermann", "replay", 7, folder / "moves.txt", "--html", folder / "page.html")
    return folder / "page.html", parse_line(row["moves"])


DRAWN = """(() => {
    const text = part => part.textContent.replaceAll("\\ufe0e", "");
    const cards = (part, kind = "") => [...part.querySelectorAll(`.card${kind}`)].map(text);
    return {
        words: text(byId("words")),
        columns: [...document.querySelectorAll(".column")].map(column => cards(column)),
        pile: cards(byId("pile")),
        aces: cards(byId("aces")),
        order: cards(byId("order")),
        moved: cards(document, ".moved"),
        byItself: cards(document, ".by-itself"),
    };
})()"""


# The steps with the longest column, text and reserve.
FULLEST = """[
    step => Math.max(...step.columns.map(column => column.cards.length)),
    step => (step.words + step.happenings).length,
    step => step.aces.length,
].map(size => steps.map(size)).map(sizes => sizes.indexOf(Math.max(...sizes)))"""


def at_steps(page, numbers, expression):
    return page.evaluate(f"({numbers}).map(number => (show(number), {expression}))")


def in_words(cards):
    return list(map(card_with_symbol, cards))


def test_the_viewer_draws_says_and_marks_every_step(visit, solution):
    path, line = solution
    page, position = visit(path), START
    page.check("#show-stock")
    first, *steps = at_steps(page, "[...steps.keys()]", DRAWN)
    assert first["order"] == in_words(START.stock)
    for move, step in zip(line, steps, strict=True):
        before, position = position, engine.replay(position, [move])
        assert move_in_words(before, move)[1:] in step["words"]
        assert step["columns"] == [[""] * len(c.down) + in_words(c.up) for c in position.columns]
        shown = [step[heap] for heap in ("pile", "aces", "order")]
        assert shown == [in_words(c) for c in (position.pile[-2:], position.aces, position.stock)]
        assert move is DEAL or step["moved"][0] == card_with_symbol(move.card)
        # Each card that a sentence names is marked once, wherever it has come to lie.
        named = set(re.findall(r"The (\S+[♣♦♥♠])", step["words"]))
        assert set(step["byItself"]) == named
    told = " ".join(step["words"] for step in steps)
    assert told.count("is turned up") == sum(len(column.down) for column in START.columns)
    assert told.count("to the reserve") == 8 - len(START.aces)
    assert told.count("from the reserve onto the pile") == 8
    assert told.count("starts the pile") == 1
    assert "The game is won" in steps[-1]["words"]
    assert "not win" not in page.inner_text("body")


def test_the_table_fits_the_window(visit, solution):
    page = visit(solution[0])
    faults = """[
        document.documentElement.scrollWidth > innerWidth,
        document.documentElement.scrollHeight > innerHeight,
        byId("words").scrollHeight > byId("words").clientHeight + 1,
        ...[...document.querySelectorAll(".card span")].map(face => {
            const [own, card, table] = [face, face.parentNode, byId("table")]
                .map(part => part.getBoundingClientRect());
            return card.bottom > table.bottom || card.right > table.right || own.height < 10;
        }),
    ].indexOf(true)"""
    for size in DESKTOP, PHONE, SIDEWAYS:
        resize(page, size)
        assert at_steps(page, FULLEST, faults) == [-1] * 3, size


def test_on_a_small_phone_the_page_scrolls_and_the_type_stays_readable(visit, solution):
    page = visit(solution[0], (375, 553))
    page.check("#reveal")
    page.check("#show-stock")
    smallest = """Math.min(...[...document.querySelectorAll(".column .card span")]
        .map(face => parseFloat(getComputedStyle(face).fontSize)))"""
    assert min(at_steps(page, FULLEST, smallest)) >= 10


def test_the_viewer_keeps_its_choices_and_prints_its_cards_without_its_buttons(visit, solution):
    page = visit(solution[0])
    assert page.is_visible("#laying-out")
    page.check("#reveal")
    page.click("#next")
    page.reload()
    assert (page.is_checked("#reveal"), page.is_checked("#show-stock")) == (True, False)
    assert not page.is_visible("#laying-out")
    if page.context.browser.browser_type.name == "chromium":
        page.emulate_media(media="print")
        assert not page.is_visible("#next")
        assert page.evaluate("getComputedStyle(byId('columns')).printColorAdjust") == "exact"


def contrast(colours):
    """WCAG's ratio between the darkest and the lightest of an array of colours."""
    shares = colours.reshape(-1, 3) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    light = linear @ [0.2126, 0.7152, 0.0722]
    return (light.max() + 0.05) / (light.min() + 0.05)


def test_every_kind_of_card_has_enough_contrast(visit, solution):
    page = visit(solution[0], place="#move-0&reveal")
    colours = """["", "red"].flatMap(suit => ["", "down", "moved", "by-itself"].map(mark => {
        const card = byId("pile").appendChild(box(`card ${suit} ${mark}`));
        const style = getComputedStyle(card);
        return [style.color, style.backgroundColor].map(rgb => rgb.match(/\\d+/g).map(Number));
    }))"""
    assert min(map(contrast, np.array(page.evaluate(colours)))) >= 4.5


@pytest.mark.parametrize("preference", ["dark", "light"])
def test_cards_stay_readable_in_a_browser_that_darkens_pages(visit, browser, solution, preference):
    """A page can opt out only if its reader prefers the dark."""
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium darkens pages")
    page = visit(solution[0], place="#move-0&reveal")

    def picture(part):
        return 255 * imread(io.BytesIO(page.locator(part).last.screenshot()))[..., :3]

    page.emulate_media(color_scheme=preference)
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    assert np.median(picture("h1")) < 50
    for card in ".down.red span", ".down:not(.red) span":
        face = picture(card)[2:-2, 2:-2]
        assert contrast(face) >= 4.5
        assert (np.median(face) > 128) == (preference == "dark")


def test_in_print_the_viewer_explains_its_grey_cards_and_names_no_key(visit, solution):
    page = visit(solution[0], SIDEWAYS, "#move-0&reveal")
    page.evaluate("""for (const rule of document.styleSheets[0].cssRules) if (rule.media)
        rule.media.mediaText = rule.media.mediaText === "print" ? "all" : "not all";""")
    text = page.inner_text("body")
    assert "with the grey cards face down" in text
    assert not re.search("arrow|tick", text)
    page.keyboard.press("ArrowRight")
    assert "Grey cards lie face down" in page.inner_text("body")


def test_the_viewers_controls(visit, solution):
    path, line = solution
    page, last = visit(path, SIDEWAYS), len(line)
    deals = [number for number, move in enumerate(line, 1) if move is DEAL]
    assert page.is_disabled("#back")
    assert page.is_disabled("#previous-deal")
    for act, number in [
        (lambda: page.click("#next-deal"), deals[0]),
        (lambda: page.keyboard.press("PageDown"), deals[1]),
        (lambda: page.click("#next"), deals[1] + 1),
        (lambda: page.click("#last"), last),
        (lambda: page.keyboard.press("ArrowRight"), last),
        (lambda: page.keyboard.press("PageDown"), last),
        (lambda: page.click("#back"), last - 1),
        (lambda: page.click("#previous-deal"), deals[-1]),
        (lambda: page.fill("#slider", "50"), 50),
        (lambda: page.press("#slider", "ArrowLeft"), 49),
        (page.reload, 49),
        (lambda: page.keyboard.press("Home"), 0),
    ]:
        act()
        assert page.text_content("#count") == f"Move {number} of {last}."
    page.check("#reveal")
    column = START.columns[-1]
    assert page.evaluate(DRAWN)["columns"][-1] == in_words(column.down + column.up)


def test_the_address_keeps_up_with_a_held_key(visit, solution):
    page = visit(solution[0], place="#move-99999")
    assert page.is_disabled("#next")
    page.evaluate("for (let n = 0; n < 120; n++) byId('back').click()")
    expect(page).to_have_url(re.compile(f"#move-{len(solution[1]) - 120}$"))


def test_a_line_that_does_not_win_says_so(visit, tmp_path):
    (tmp_path / "moves.txt").write_text("9 p")
    run("hermann", "replay", 1, tmp_path / "moves.txt", "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert "This line does not win" in page.inner_text("body")
    assert "has started the pile" in page.inner_text("#words")
    page.click("#last")
    assert "without a win, with 2 of 104 cards piled" in page.inner_text("#words")


def test_a_files_name_stays_text(visit, tmp_path):
    position = tmp_path / "<img src=x onerror=alert(1)>.txt"
    position.write_text(run("hermann", "show", 1).stdout)
    (tmp_path / "moves.txt").write_text("")
    run("hermann", "replay", position, tmp_path / "moves.txt", "--html", tmp_path / "page.html")
    assert visit(tmp_path / "page.html").text_content("h1") == f"Hermann, {position.name}"
