"""The pages in headless Chromium, loaded from local files."""

import re

import pytest
from chalkcheck.report import wording
from report import samples

PAGES = [
    "check/index.html",
    "check/documents/homework.html",
    "check/documents/img-*.html",
    "verify/index.html",
    "verify/results/finite-class.html",
    "verify/errata.html",
    "verify/axioms.html",
]
OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"


@pytest.fixture
def visit(browser, reports):
    """Opens a page of a report. The test fails if that asks for any other address, or logs anything."""
    complaints = []

    def open_page(pattern, **options):
        [path] = reports.glob(pattern)
        page = browser.new_page(offline=True, **options)
        page.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert complaints == []


@pytest.mark.parametrize("name", PAGES)
def test_hostile_text_has_no_effect_even_without_the_content_policy(visit, name):
    page = visit(name, bypass_csp=True)
    page.evaluate(OPEN_ALL)
    assert page.evaluate("window.attacked") is None
    assert page.locator("script, [onerror], [href^=javascript], img:not([src^='data:image/svg'])").count() == 0


def test_hostile_text_is_shown_as_it_was_typed(visit):
    page = visit("check/documents/img-*.html")
    assert samples.SCRIPT in page.locator("h1").inner_text()
    assert samples.SCRIPT in page.locator(".text mtext").all_text_contents()


@pytest.mark.parametrize("name", ["check/documents/homework.html", "verify/results/finite-class.html"])
def test_a_step_opens_without_scripts(visit, name):
    step = visit(name, java_script_enabled=False).locator(".step").nth(2)
    reason = step.get_by_text("union bound")
    assert not reason.is_visible()
    step.locator("summary").click()
    assert reason.is_visible()


def test_a_verdict_stands_in_the_margin_of_its_row(visit):
    block = visit("check/documents/homework.html").locator(".block:has(.step.refuted)")
    text, verdict = block.locator(".text").bounding_box(), block.locator("summary").bounding_box()
    assert verdict["x"] >= text["x"] + text["width"] - 1
    assert abs(verdict["y"] - text["y"]) < 5


def test_verdicts_differ_by_sign_and_word(visit):
    badges = visit("check/index.html").locator(".legend .badge").all_text_contents()
    assert len({badge[0] for badge in badges}) == len({badge[1:] for badge in badges}) == len(wording.MEANINGS)


def test_plots_are_drawn(visit):
    assert visit("verify/results/finite-class.html").locator(".plot img").evaluate("image => image.naturalWidth") > 0


def test_steps_short_of_proved_are_printed_open(visit):
    page = visit("check/documents/homework.html")
    page.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert re.search("invertible.*is not known.*2,000 models", printed, re.DOTALL)
    assert "union bound" not in printed


def test_quiet_steps_are_printed_closed_and_paper_is_white_in_dark_mode(visit):
    page = visit("check/documents/paper.html", color_scheme="dark")
    page.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert "not proved" in printed
    assert "900 models" not in printed and "An update rule" not in printed
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_one_click_selects_advice_as_latex(visit):
    page = visit("check/documents/paper.html")
    page.locator(".notes .copy").click()
    assert page.evaluate("getSelection().toString()").strip() == samples.ADVICE


@pytest.mark.parametrize("name", ["check/documents/paper.html", "check/documents/homework.html", "site/axioms.html"])
def test_no_formula_takes_a_glyph_from_a_font_of_the_machine(visit, name):
    visited = visit(name)
    page = visited.context.browser.new_page(offline=True)  # the inspector logs complaints of its own
    page.goto(visited.url)
    page.evaluate(f"{OPEN_ALL}; document.body.offsetHeight; document.fonts.ready")
    page.evaluate(
        """const seen = new Set();
        for (const token of document.querySelectorAll('mi, mn, mo, mtext'))
            if (!seen.has(token.textContent) && token.checkVisibility({visibilityProperty: true})) {
                seen.add(token.textContent);
                token.classList.add('sample');
            }"""
    )
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tokens = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": ".sample"})["nodeIds"]
    fonts = [font for token in tokens for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": token})["fonts"]]
    assert len(fonts) > 15
    assert {font["familyName"] for font in fonts if not font["isCustomFont"]} == set()
