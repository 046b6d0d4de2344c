import json
import random
import re
from dataclasses import replace
from itertools import combinations

import pytest
from chalkcheck import report
from chalkcheck.experiments.results import Plot, Series
from chalkcheck.report import graph, plots, stored_text, wording
from chalkcheck.report.document_pages import file_names, typeset_document
from chalkcheck.report.layout import lay_out
from markdown_it import MarkdownIt
from report import samples


def margin(result):
    """The verdicts beside each block that has any, with the block's line."""
    return [
        (block.line, [entry.step.verdict for entry in block.entries])
        for block in lay_out(result).blocks
        if block.entries
    ]


def test_each_verdict_stands_beside_the_row_of_its_relation():
    assert margin(samples.homework()) == [
        (5, ["proved", "proved"]),
        (8, ["proved"]),
        (9, ["refuted"]),
        (10, ["proved", "proved"]),
        (15, ["conditional"]),
        (16, ["unread", "undecided"]),
    ]


def test_only_the_wrong_row_is_marked_as_wrong():
    runs = [run for block in lay_out(samples.homework()).blocks for run in (*block.left, *block.runs)]
    assert [run.text.strip() for run in runs if run.doubt == "refuted"] == [r"= |H| e^{-\epsilon m}"]


def test_every_row_of_an_unread_display_is_marked():
    formula = "a &= b \\\\\n&= c"
    blocks = lay_out(samples.judged(f"\\begin{{align}}{formula}\\end{{align}}", (formula, "unread"))).blocks
    assert [run.doubt for block in blocks for run in (*block.left, *block.runs)] == ["unread"] * 3


def test_a_finding_is_not_said_twice():
    [step] = samples.judged("$x < x$", ("x < x", "refuted")).steps
    message = r"Fails at $x$ = 0: both sides are 0. Nothing declares $x$. It holds with a change: $x \le x$."
    refuted = replace(step, message=message, counterexample={"x": "0"}, repair=r"x \le x")
    assert wording.finding(refuted) == "Nothing declares $x$."
    assert wording.finding(replace(refuted, verdict="undecided", repair=None)) == message


def test_the_sign_that_ends_a_proof_joins_the_display_above():
    [display] = lay_out(samples.judged("$$a = a.$$\n∎")).blocks
    assert display.ends_proof


def test_a_verdict_whose_text_is_missing_is_still_shown():
    page = typeset_document(replace(samples.homework(), document=None))
    assert page.count("<details") == 9


def test_macros_are_typeset_as_what_they_stand_for():
    text = "\\documentclass{article}\\newcommand{\\R}{\\mathbb{R}}\\begin{document}Let $x \\in \\R$.\\end{document}"
    assert "ℝ" in typeset_document(samples.judged(text, name="notes.tex"))


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["proved", "proved"], ("proved", "Every step is proved.")),
        (["proved", "unread"], ("unread", "No mistake was found, but 1 of 2 steps could not be checked.")),
        (["unread", "ill-formed"], ("ill-formed", "1 mistake in 2 steps.")),
        ([], ("unread", "No step was found to check.")),
    ],
)
def test_a_document_is_called_proved_only_if_all_of_it_is(verdicts, expected):
    assert wording.summary(samples.judged("$a = a$", *(("a = a", verdict) for verdict in verdicts))) == expected


def test_file_names_are_safe_and_distinct():
    assert file_names(["Main", "main", "main-2", "../<x>", "?"]) == ["main", "main-2", "main-2-2", "x", "document"]


def test_the_three_formats_say_the_same(tmp_path):
    result = samples.homework()
    page = report.write_check_report([result], tmp_path).read_text(encoding="utf-8")
    markdown = (tmp_path / "report.md").read_text(encoding="utf-8")
    [document] = json.loads((tmp_path / "report.json").read_text())["documents"]
    verdicts = [step.verdict for step in result.steps]
    assert re.findall(r'<details class="step ([\w-]+)"', page) == verdicts
    assert re.findall(r"^- \*\*. ([\w-]+)\*\* \(", markdown, re.MULTILINE) == ["refuted", *verdicts]
    assert [step["verdict"] for step in document["steps"]] == verdicts
    for text in (page, markdown):
        assert text.index("Mistakes") < text.index("about 0.6065") < text.index("A failure probability")


def test_every_link_leads_somewhere(reports):
    pages = {path: path.read_text(encoding="utf-8") for path in reports.rglob("*.html")}
    assert len(pages) == 19
    for path, page in pages.items():
        ids = re.findall(r'<[^<>]* id="([^"]*)"', page)
        assert len(ids) == len(set(ids))
        for file, anchor in re.findall(r'<a [^<>]*href="([^"#]*)#?([^"]*)"', page):
            target = pages[(path.parent / file).resolve() if file else path]
            assert not anchor or f'id="{anchor}"' in target


@pytest.mark.parametrize("kind", ["check", "verify"])
def test_a_documents_text_stays_text_in_markdown(reports, kind):
    rendered = MarkdownIt("commonmark").enable("table").render((reports / kind / "report.md").read_text("utf-8"))
    assert "window.attacked" in rendered
    assert not re.search("<script|<a ", rendered)
    assert all((reports / kind / image).is_file() for image in re.findall(r'<img src="([^"]*)"', rendered))


def test_a_failed_experiment_is_shown_as_failed():
    result = samples.library().results[0]
    failed = replace(samples.experiment(), failures=("the rate exceeds the bound",))
    page = report.notebook_html(replace(result, experiments=(failed,)))
    assert "the rate exceeds the bound" in page
    assert "checks passed" not in page


def test_a_named_hypothesis_stands_at_the_top_of_its_result():
    page = report.notebook_html(samples.library("four strips").results[0])
    assert re.search(r"Taken on trust:</b>\s*four strips", page)


def test_results_show_themselves_in_a_notebook():
    first, second = (samples.homework()._repr_html_() for _ in range(2))
    assert "Mistakes" in first
    assert not set(re.findall(r' id="(.*?)"', first)) & set(re.findall(r' id="(.*?)"', second))
    fragment = samples.library()._repr_html_()
    assert "As printed" in fragment
    assert "<html" not in fragment
    assert not re.search(r'href="[^#]', fragment)


def test_the_graph_draws_only_direct_supports():
    result, lemma, axiom = graph.GraphNode("result", "r"), graph.GraphNode("lemma", "l"), graph.GraphNode("axiom", "a")
    boxes = graph.draw({result: [lemma, axiom], lemma: [axiom]}).boxes
    assert [(user.node, box.node) for box in boxes for user in box.users] == [(result, lemma), (lemma, axiom)]


def test_nothing_in_a_graph_overlaps():
    generator = random.Random(1)
    lemmas = [graph.GraphNode("lemma", "word " * generator.randint(1, 15), str(number)) for number in range(12)]
    nodes = [*lemmas, *(graph.GraphNode("axiom", str(number)) for number in range(9))]
    drawing = graph.draw({lemma: generator.sample(nodes[at + 1 :], 3) for at, lemma in enumerate(lemmas)})
    for first, second in combinations(drawing.boxes, 2):
        assert first.x != second.x or abs(first.y - second.y) > (first.height + second.height) / 2
    assert all(user.column + 1 == box.column for box in drawing.boxes for user in box.users)
    assert all(0 < box.y < drawing.height for box in drawing.boxes)


@pytest.mark.parametrize("style", ["line", "dashed", "points", "stems", "outline"])
def test_a_plot_is_drawn_the_same_every_time_whatever_its_labels(style):
    series = Series(r"$\weird{x}$", [1, 2, 3], [3, 1, 2], style, [2, 0, 1], [4, 2, 3])
    plot = Plot("", r"$n \le 3$", "costs $5", [series])
    assert plots.to_svg(plot) == plots.to_svg(plot) != plots.to_svg(replace(plot, log_y=True))


def test_a_stored_text_keeps_its_places_and_loses_its_comments():
    text = "\\def\\e{\\epsilon}\n\\section{One} % the answer is 42\nLet $\\e % really\n> 0$.\n\\[ a \\le b \\]"
    document = samples.judged(text, name="sheet.tex").document
    stored = json.dumps(stored_text.pack(document))
    restored = stored_text.unpack(json.loads(stored))
    for piece, again in zip(document.pieces, restored.pieces, strict=True):
        assert (type(piece), piece.text.value, piece.text.place()) == (
            type(again),
            again.text.value,
            again.text.place(),
        )
    assert "answer" not in stored
    assert "really" not in stored
