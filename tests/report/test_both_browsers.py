"""What a reader sees on the pages, in Chromium and in Firefox. Both run in dark mode unless a test says otherwise."""

import re
import subprocess
from shutil import which

import pytest
from chalkcheck.report.axioms import glossary
from report import samples

PHONE, DESKTOP = 360, 1280
PAPER, NOTEBOOK = "check/documents/paper.html", "check/documents/lab.html"
GRAPHS = ["site/index.html", "site/results/finite-class.html"]
PAGES = [PAPER, NOTEBOOK, *GRAPHS, "check/index.html", "check/documents/homework.html", "check/documents/img-*.html"]
PAGES += ["verify/index.html", "verify/results/finite-class.html", "verify/errata.html", "site/axioms.html"]

# The least contrast between any visible words and what lies behind them, as WCAG defines it.
LEAST_CONTRAST = """(() => {
    const canvas = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
    const pixel = colour => {
        canvas.clearRect(0, 0, 1, 1); canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data];
    };
    const linear = value => value <= 10 ? value / 3294 : (value / 269 + .0521) ** 2.4;
    const light = ([r, g, b]) => .2126 * linear(r) + .7152 * linear(g) + .0722 * linear(b) + .05;
    const behind = element => {
        const colour = pixel(getComputedStyle(element).backgroundColor);
        return colour[3] ? colour : behind(element.parentElement);
    };
    const hasWords = element => [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim());
    const ratios = [...document.querySelectorAll('.page *')].filter(hasWords).map(
        element => light(pixel(getComputedStyle(element).color)) / light(behind(element)));
    return [Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio))), light(behind(document.body))];
})()"""


class Page:
    def __init__(self, driver):
        self.evaluate = driver.evaluate
        self.evaluate("document.fonts.ready.then(() => null)")

    def each(self, selector, expression="it.textContent.trim().replace(/\\s+/g, ' ')"):
        """The expression for each visible match."""
        found = f"[...document.querySelectorAll({selector!r})].filter(it => it.checkVisibility())"
        return self.evaluate(f"{found}.map(it => {expression})")

    def boxes(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def open_all(self):
        self.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        return self

    def follow(self, selector, expression):
        """The expression for what each of these links leads to."""
        return self.each(selector, f"(it => {expression})(document.getElementById(it.hash.slice(1)))")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    driver = pytest.importorskip("report.firefox")
    if driver.PROGRAM is None:
        pytest.skip("there is no Firefox on PATH")
    with driver.launch(tmp_path_factory.mktemp("firefox"), dark=True) as running:
        yield running


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def visit(request, reports):
    driver = request.getfixturevalue("firefox" if request.param == "firefox" else "browser")
    tab = None if request.param == "firefox" else driver.new_page(offline=True, color_scheme="dark")

    def open_page(pattern, width=DESKTOP):
        [path] = reports.glob(pattern)
        if tab is None:
            return Page(driver.open(path, width))
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        return Page(tab)

    return open_page


def test_the_top_lists_mistakes_and_then_suspects_each_linked_to_its_step(visit):
    page = visit(PAPER)
    assert page.each(".to-do h3 a") == ["paper.tex, line 22", "paper.tex, line 16"]
    assert page.follow(".to-do h3 a", "[it.className, it.open]") == [["step refuted", True], ["step suspect", True]]
    assert page.boxes(".to-do")[-1]["bottom"] < min(800, page.boxes(".document")[0]["top"])


def test_only_the_changed_part_of_a_repair_is_marked(visit):
    page = visit(PAPER)
    assert page.each(".to-do .written .changed") == ["−", "+"]
    assert page.each(".to-do .repaired .changed") == ["+", "−"]
    assert "rgba(0, 0, 0, 0)" not in page.each(".changed", "getComputedStyle(it).backgroundColor")
    assert min(box["height"] for box in page.boxes(".changed")) > 6


def test_notes_make_no_wall(visit):
    page = visit(PAPER)
    assert len(page.each(".notes li")) == 3
    assert page.each(".notes .copy") == [samples.ADVICE]
    assert len(page.open_all().each(".notes li")) == 14


def test_given_and_tested_steps_are_quiet(visit):
    page = visit(PAPER)
    assert page.each(".step:is(.given, .tested)", "it.open") == [False, False]
    marks = page.each(".block:has(.given, .tested) .run", "getComputedStyle(it).borderBottomStyle")
    assert set(marks) == {"none"}
    colours = page.each(".step .badge:is(.given, .tested), .eyebrow", "getComputedStyle(it).color")
    assert len(colours) == 3 and len(set(colours)) == 1


def test_the_title_and_the_author(visit):
    page = visit(PAPER)
    assert page.each("h1, .byline") == ["Learning Theory: ridge with λ>0", "Ada Byron, Ben Okri · 3 March"]


def test_equations_have_numbers_at_the_right_and_references_lead_to_them(visit):
    page = visit(PAPER)
    assert page.each(".number") == ["(1.1)", "(1.2)", "(1.3)", "(∗)"]
    assert len({round(box["right"]) for box in page.boxes(".number")}) == 1
    assert page.each(".text a") == ["(1.2)", "1", "1", "1"]
    targets = page.follow(".text a", "it.querySelector('.number, b, h2').textContent")
    assert targets == ["(1.2)", "Lemma 1.", "1 The loss", "Table 1:"]


def test_a_table_has_rows_and_columns(visit):
    page = visit(PAPER)
    assert page.each(".table tr", "[...it.cells].map(cell => cell.colSpan)") == [[1, 2], [1, 1, 1], [1, 1, 1]]
    assert page.each(".table td:first-child") == ["Method", "Closed form", "Descent, R&D"]
    assert len({round(box["right"]) for box in page.boxes(".table td:last-child")}) == 1


def test_a_notebook_shows_its_cells_and_a_step_rests_on_a_line_of_one(visit):
    page = visit(NOTEBOOK).open_all()
    assert page.each(".opens") == ["cell 1", "cell 3"]
    assert page.each(".rests-on") == ["cell 1, line 1, not proved"]
    assert page.follow(".rests-on a", "it.querySelector('.text').textContent.trim()") == ["We have a=b."]


def test_a_step_rests_on_a_line_of_a_named_file(visit):
    page = visit(PAPER).open_all()
    assert page.each(".rests-on") == ["bounds.tex, line 2, not proved"]
    assert page.follow(".rests-on a", "it.querySelector('.number').textContent") == ["(1.3)"]


def test_the_page_brings_a_font_whose_brackets_and_signs_grow(visit):
    page = visit(PAPER)
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    [matrix] = page.boxes(".table mtable")
    assert min(box["height"] for box in page.boxes(".table mrow:has(> mtable) > mo")) > 0.8 * matrix["height"]
    heights = page.each(".text mo", "[it.textContent, it.getBoundingClientRect().height]")
    assert dict(heights)["∫"] > 30


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_can_be_read_in_the_dark(visit, name):
    page = visit(name, PHONE).open_all()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    contrast, background = page.evaluate(LEAST_CONTRAST)
    assert contrast >= 4.5 and background < 0.1


def test_a_page_can_be_read_in_the_light(browser, reports):
    tab = browser.new_page(color_scheme="light")
    tab.goto((reports / PAPER).as_uri())
    contrast, background = Page(tab).open_all().evaluate(LEAST_CONTRAST)
    assert contrast >= 4.5 and background > 1


@pytest.mark.skipif(which("pdftotext") is None, reason="there is no pdftotext on PATH")
def test_firefox_prints_what_needs_a_look(firefox, reports):
    pdf = firefox.open(reports / PAPER, DESKTOP).pdf()
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert "Would hold" in text and "(1.2)" in text
    assert "900 models" not in text


@pytest.mark.parametrize("name", GRAPHS)
def test_a_graph_is_whole_on_a_desktop(visit, name):
    page = visit(name)
    [frame], boxes, labels = page.boxes("main"), page.boxes(".graph rect"), page.boxes(".graph text")
    assert len({round(box["left"]) for box in boxes}) >= 5
    assert all(frame["left"] <= box["left"] and box["right"] <= frame["right"] for box in boxes)
    assert min(label["height"] for label in labels) >= 8
    overflow = "it.getBoundingClientRect().right - it.parentNode.querySelector('rect').getBoundingClientRect().right"
    assert max(page.each(".graph text", overflow)) <= 0


@pytest.mark.parametrize("name", GRAPHS)
def test_a_phone_shows_every_box_of_a_graph_without_scrolling_sideways(visit, name):
    drawn = set(visit(name).each(".graph svg a", "it.querySelector('title').textContent"))
    page = visit(name, PHONE)
    assert set(page.each(".outline a")) == drawn
    assert all(box["left"] >= 0 and box["right"] <= PHONE and box["width"] > 30 for box in page.boxes(".outline a"))


def test_axioms_have_names_and_sentences_for_students(visit):
    names = {entry["name"] for entry in glossary().values()}
    page = visit("site/axioms.html")
    assert page.each("#draws_carrier h3") == ["What a sample is"]
    assert len([says for says in page.each(".axioms .says") if says.endswith(".")]) >= len(names)
    assert page.each(".axioms .tex") == []
    assert "What a sample is" in visit(GRAPHS[1], PHONE).each(".outline .axiom")


def test_an_erratum_says_where_it_is_and_what_it_bears_on(visit):
    page = visit("site/errata.html")
    assert page.each(".lecture, .editions li") == [
        "These errata are for Lecture 9, by Ada Byron.",
        "The later edition. It has no date.",
    ]
    assert page.each(".erratum > .eyebrow") == ["Later edition: Section 2.1, Theorem 7"] * 2
    restated, quoted = page.each(".about")
    assert "restated" in restated and "quoted from the later edition" in quoted
    assert page.each(".about a", "it.getAttribute('href')") == ["results/finite-class.html"] * 2
    assert not re.search(r"\b131\b", page.each("main")[0])
