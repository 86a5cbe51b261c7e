"""Solo's chart and score sheet in headless browsers."""

import re
import zlib

import pytest

from dealkit.stats.intervals import Estimate
from solo_sim.chart.counting import Needs, Points
from solo_sim.chart.fitting import Chart
from solo_sim.chart.listing import list_bids
from solo_sim.pages.chart import chart_page
from solo_sim.plain.language import Language
from tests.browser.test_pages import PHONE, browser, is_too_wide, visit  # noqa: F401 - fixtures
from tests.solo.games import SUIT_RULES, seated
from tests.support import run

PAPERS = [(21.0, 29.7), (21.59, 27.94)]  # A4 and Letter, in cm
LONG_NAMES = [
    *("Hildegardine", "Wilhelmine", "Maximiliane", "Margarethe"),
    *("Hans-Joachim", "Friederike", "Bartholomäus"),
]


def printed_pages(page):
    """On each paper. Playwright sends inches to Firefox, which takes them for centimetres."""
    unit = "cm" if page.context.browser.browser_type.name == "chromium" else "in"
    prints = (page.pdf(width=f"{wide}{unit}", height=f"{high}{unit}") for wide, high in PAPERS)
    return list(map(pages_in, prints))


def pages_in(pdf):
    """Firefox packs its pages into compressed streams of objects."""
    packed = re.findall(rb"(?s)/ObjStm.*?stream\r?\n(.*?)endstream", pdf)
    return len(re.findall(rb"/Type\s*/Page\b", pdf + b"".join(map(zlib.decompress, packed))))


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("bidding", ["first", "overcall"])
def test_a_chart_with_every_line_prints_on_one_page(visit, tmp_path, bidding, lang):  # noqa: F811
    book = seated("book", bidding).players[0].book
    listing = list_bids(book)
    chart = Chart(Points(1, 2, 1), dict.fromkeys(listing, Needs(5, 2, 7, 10)), SUIT_RULES, 1)
    html = chart_page(chart, book, listing, Estimate(0.5, 0.4, 0.6, 2_000_000), Language(lang))
    (tmp_path / "chart.html").write_text(html, encoding="utf-8")
    page = visit(tmp_path / "chart.html", PHONE)
    assert page.locator("#chart tr[data-line]").count() == {"first": 6, "overcall": 17}[bidding]
    assert not is_too_wide(page)
    assert printed_pages(page) == [1, 1]
    for needed in "#solo", "#calling", "#trumps":
        assert page.locator(f"{needed} .black-tie").is_visible()
    page.locator("#chart tr").last.evaluate("row => row.scrollIntoView(false)")
    assert page.locator("#chart thead").bounding_box()["y"] >= -1


def test_names_on_a_score_sheet_stay_text(visit, tmp_path):  # noqa: F811
    names = ["<b>Ost", "A&amp", "Süd", "West"]
    lines = f"<i>Mai\nplayers: {', '.join(names)}\n<b>Ost solo hearts won matadors"
    (tmp_path / "evening.txt").write_text(lines, encoding="utf-8")
    run("solo", "sheet", tmp_path / "evening.txt", "--out", tmp_path / "evening.html")
    page = visit(tmp_path / "evening.html", PHONE)
    assert page.text_content("h1") == "<i>Mai"
    assert page.locator("thead th").all_text_contents() == ["Game", *names]
    assert page.locator(".total td").all_text_contents() == ["+30", "-10", "-10", "-10"]
    assert not is_too_wide(page)


@pytest.mark.parametrize("count", [4, 5, 7])
def test_48_games_print_on_three_pages_and_no_name_breaks(visit, tmp_path, count):  # noqa: F811
    lines = []
    for table in LONG_NAMES[:4], LONG_NAMES[count - 4 : count]:
        lines.append(f"players: {', '.join(table)}")
        lines += [f"{table[0]} large hearts with {table[2]} won matadors tou"] * 24
    evening = tmp_path / "evening.txt"
    evening.write_text("\n".join(lines), encoding="utf-8")
    run("solo", "sheet", evening, "--lang", "de", "--out", tmp_path / "evening.html")
    page = visit(tmp_path / "evening.html", PHONE)
    lines_of_each = """names => names.map(name => {
        const text = new Range();
        text.selectNodeContents(name);
        return text.getClientRects().length;
    })"""
    assert page.locator("thead span").evaluate_all(lines_of_each) == [1] * count
    assert not is_too_wide(page)
    assert ("leeres Feld" in page.text_content("body")) == (count > 4)
    assert set(printed_pages(page)) <= {2, 3}


@pytest.mark.parametrize("count", [4, 5])
def test_on_a_phone_every_name_stays_in_view(visit, tmp_path, count):  # noqa: F811
    names = ["Annemarie", "Hildegard", "Wilhelmine", "Margarethe", "Friederike"][:count]
    games = [
        f"{names[(n + 1) % count]} solo hearts won matadors tou # {'Prost ' * 9}" for n in range(40)
    ]
    (tmp_path / "evening.txt").write_text("\n".join([f"players: {', '.join(names)}", *games]))
    run("solo", "sheet", tmp_path / "evening.txt", "--out", tmp_path / "evening.html")
    page = visit(tmp_path / "evening.html", PHONE)
    page.evaluate("scrollTo(0, 1500)")
    boxes = """[...document.querySelectorAll("thead th[scope], .total td")].map(cell => {
        const { left, right, top } = cell.getBoundingClientRect();
        return [left >= 0 && right <= innerWidth && cell.scrollWidth <= cell.clientWidth, top];
    })"""
    fits, tops = zip(*page.evaluate(boxes), strict=True)
    assert fits == (True,) * 2 * count
    assert all(0 <= top < 5 for top in tops[:count])
    assert not is_too_wide(page)
