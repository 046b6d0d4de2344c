"""`chalkcheck review` in headless Chromium."""

import re
import shutil
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import chalkcheck
import pytest
from review.classes import RELEASED, RIGHT, SCRIPT, SQUARED, UNSURE, grade, rows

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")

expect = playwright.expect
expect.set_options(timeout=30_000)
EXAMPLE = Path(__file__).parents[2] / "docs" / "class"
LAPTOP = {"width": 1280, "height": 650}


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def start(browser):
    """Starts the command, and opens its page. The test fails if that throws, or asks for any other address."""
    servers, complaints = [], []

    def open_page(folder, **options):
        command = [sys.executable, "-m", "chalkcheck", "review", folder]
        servers.append(server := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        [address] = re.findall(r"http://127\.0\.0\.1:\d+/[\w-]{20,}/", server.stdout.readline())
        page = browser.new_context(viewport=LAPTOP, **options).new_page()
        page.on(
            "request", lambda request: request.url.startswith((address, "chrome")) or complaints.append(request.url)
        )
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(address)
        expect(page.locator(".finding")).to_be_visible()
        return server, page

    yield open_page
    for context in browser.contexts:
        context.close()
    for server in servers:
        server.kill()
        server.wait()
        server.stdout.close()
    assert complaints == []


def press(page, *keys):
    """A name such as Enter is a key, and so is one character. Anything else is typed."""
    for key in keys:
        is_key = len(key) == 1 or key in ("Enter", "Tab", "Escape", "Control+Enter")
        page.keyboard.press(key) if is_key else page.keyboard.type(key)
    expect(page.locator("#saved")).not_to_have_text("Saving…")


def test_from_a_canvas_zip_to_canvas_csv_with_a_kill_on_the_way(start, tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        for path in (EXAMPLE / "submissions").iterdir():
            archive.write(path, path.name)
        archive.writestr("diazeva_105_9005_scan.pdf", "%PDF-1.4")
    out = tmp_path / "graded"
    chalkcheck.grade(EXAMPLE / "sheet.tex", tmp_path / "submissions.zip", out, key=EXAMPLE / "key.md", jobs=1)
    (tmp_path / "submissions.zip").unlink()
    server, page = start(out)
    student, waiting = page.locator("#student"), page.locator("#waiting")
    expect(waiting).to_have_text("7 answers have no points")
    expect(student).to_have_text("diazeva")
    pdf = page.request.get(page.locator("iframe").evaluate("frame => frame.src"))
    assert (pdf.headers["content-type"], pdf.body()) == ("application/pdf", b"%PDF-1.4")
    press(page, "f", "Enter")
    expect(student).to_have_text("okriben")
    press(page, "c", "Costs $5 or $10.", "Escape", "p", "1,5", "Enter")
    expect(student).to_have_text("parkcho")
    press(page, "z", "Enter")
    expect(page.locator(".doubtful .step.refuted")).to_be_in_viewport()
    press(page, "g", "r", "2", "Tab", "Mind the square.", "Enter")
    expect(waiting).to_have_text("2 answers have no points")

    server.kill()
    server.wait()
    press(page, "z")
    expect(page.locator("#errors")).to_contain_text("has stopped")
    server, page = start(out)
    expect(page.locator("#student")).to_have_text("diazeva")
    page.get_by_role("button", name="Mind the square.").click()
    press(page, "Enter")
    expect(page.locator(".private")).to_contain_text("agrees with the key")
    press(page, "p", "3", "Tab")
    expect(page.locator("#waiting")).to_have_text("Every answer has its points")
    press(page, "h")
    with page.expect_download() as download:
        page.get_by_role("link", name="canvas.csv").click()
    totals = [["byronada", "101", "", "10"], ["diazeva", "105", "", "8"], ["novakdan", "104", "", "7"]]
    assert rows(Path(download.value.path()))[1:] == [
        *totals,
        ["okriben", "102", "", "5.5"],
        ["parkcho", "103", "", "4"],
    ]
    press(page, "Escape", "u")
    server.terminate()
    assert "No total yet: novakdan" in server.communicate()[0] and server.returncode == 0
    assert len(rows(out / "canvas.csv")) == 5
    assert "Costs $5 or $10." in (out / "feedback" / "okriben.html").read_text(encoding="utf-8")


def test_a_released_folder_opens_with_every_override(start, tmp_path):
    _, page = start(shutil.copytree(RELEASED / "graded", tmp_path / "graded"))
    expect(page.locator("#list .score")).to_have_text(["1", "! 0", "4"])
    expect(page.locator("#doubts")).to_contain_text("The submission has changed")
    press(page, "y")
    expect(page.locator("#doubts")).to_be_empty()
    press(page, "]")
    expect(page.locator("#list .score")).to_have_text(["2", "! 2", "5.5"])
    expect(page.locator("#inherited")).to_contain_text("overrides.csv:4, for its group: 2 points. The mean of a square")
    expect(page.locator(".step.refuted")).to_be_visible()


def test_a_second_tab_follows_and_keeps_what_is_being_typed(start, tmp_path):
    grade(tmp_path)
    _, page = start(tmp_path / "graded")
    grades = tmp_path / "graded" / "grades.csv"
    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#points").fill("3.")
    press(page, "f")
    expect(other.locator("#list [aria-current] .score")).to_have_text("4")
    expect(other.locator("#points")).to_have_value("3.")
    press(other, "5", "Enter")
    expect(page.locator("#points")).to_have_value("3.5")
    deadline = time.monotonic() + 120
    while "The answer differs.,3.5," not in grades.read_text(encoding="utf-8"):
        assert time.monotonic() < deadline, "the folder's tables never followed the clicks"
        time.sleep(0.2)
    press(page, "p", "many", "Enter")
    expect(page.locator("#points:invalid")).to_be_focused()


def test_overruling_assigning_and_undoing_with_the_mouse(start, tmp_path):
    grade(tmp_path)
    _, page = start(tmp_path / "graded")
    page.get_by_role("tab", name="Problem 2").click()
    page.locator("#list").get_by_text("dan").click()
    page.locator(".passage select").select_option("2")
    expect(page.locator(".passage summary")).to_have_text("Text assigned to problem 2")
    page.locator("#outcome").select_option("correct")
    expect(page.locator("#points")).to_have_value("6")
    page.locator("#list").get_by_text("2 with the same mistake").click()
    page.get_by_role("button", name="Zero").click()
    expect(page.locator("#list .score")).to_have_text(["0", "0", "6", "6", "6"])
    for _ in range(2):
        page.get_by_role("button", name="Undo").click()
    expect(page.locator("#student")).to_have_text("dan")
    expect(page.locator("#list .score")).to_have_text(["to grade"] * 3 + ["6", "6"])


def test_text_stays_text_even_without_the_content_policy(start, tmp_path):
    name = "<img src=x onerror='window.attacked=1'>"
    wrong = replace(SQUARED, reason=SCRIPT, reading=rf"\text{{{SCRIPT}}}", private=SCRIPT, file=f"{name}.md")
    grade(tmp_path, {f"{name}.md": (wrong, RIGHT), "ben.md": (wrong, UNSURE)})
    (tmp_path / "graded" / "overrides.csv").write_text(
        f"student,problem,comment,points\n{name},1,{SCRIPT},\n{SCRIPT},1,,1"
    )
    _, page = start(tmp_path / "graded", bypass_csp=True)
    page.locator("#list .name").get_by_text(name).click()
    page.locator("#comment").fill(f"{SCRIPT}!")
    press(page, "Escape", "r", "1", "Tab", SCRIPT, "Enter", "h")
    expect(page.locator("#rubric")).to_contain_text(SCRIPT)
    expect(page.locator("#doubts")).to_contain_text(SCRIPT)
    expect(page.locator("#student")).to_have_text(name)
    assert page.evaluate("window.attacked") is None and page.locator("img, body script").count() == 0


def test_a_late_mistake_is_brought_into_view_and_nothing_else_scrolls(start, tmp_path):
    block = '<div class="block"><div class="text">{}</div>{}</div>'
    work = block.format("so far so good", "") * 80 + block.format("here", '<details class="step refuted"></details>')
    grade(tmp_path, {"ada.md": (replace(SQUARED, html=work), RIGHT)})
    _, page = start(tmp_path / "graded")
    for selector in (".doubtful", ".finding", "#points", "#next", "#show-hand-back"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1280, 650]
