"""Totals, the files that Canvas and Moodle take back, and feedback pages."""

import re
import zipfile

import pytest
from chalkcheck.errors import InputError
from chalkcheck.grading.output.pages import comment
from review.classes import CANVAS, RIGHT, SCRIPT, SQUARED, UNSURE, grade, rows

OVERRIDES = 'student,problem,mistake,points,comment\nben,1,,4,"Costs $5 or $10; =1 < 2"\n,,m2-abc123,2.5,Squares.\n'
CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Homework 1 (71),Homework 10 (72),Current Score,Final Score
,,,,,,Manual Posting,,,
    Points Possible,,,,,,10.00,20.00,(read only),(read only)
"Byron, Ada",101,s1,ab,A,,,17.00,85.00,85.00
"Okri, Ben",102,s2,bo,A,quiet,,,,
"Park, Cho",103,s3,cp,A,,3.00,,,
"Dee, Dan",104,s4,dd,B,,,,,
"Ng, Eve",105,s5,en,B,,,,,
"Fox, Zoé",106,s6,zf,B,,,,,
"Gil, Gus",107,s7,gg,B,,EX,,,
"Hay, Hal",108,s8,hh,B,,8.00,,,
"""
MOODLE = {
    "Ada Byron_41_assignsubmission_file/hw.md": (RIGHT, RIGHT),
    "ben_42_assignsubmission_file/hw.md": (UNSURE, SQUARED),
    "Cho_Park_43_assignsubmission_file_hw.md": (UNSURE, RIGHT),
}
WORKSHEET = """\
Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"
"Participant 41","Ada Byron","Submitted for grading",,100.00,-,
"Participant 42",ben,"Submitted for grading - 2 hours late",1.00,100.00,"Monday, 5 May 2025, 9:00 AM","See me."
"Participant 43","Cho Park","Submitted for grading",,100.00,-,
"Participant 44","Dan Dee","No submission",,100.00,-,
"""


@pytest.fixture
def out(tmp_path):
    (tmp_path / "graded").mkdir()
    (tmp_path / "graded" / "overrides.csv").write_text(OVERRIDES)
    return tmp_path / "graded"


def exported(folder, text, encoding="utf-8-sig"):
    (folder / "export.csv").write_bytes(text.encode(encoding))
    return folder / "export.csv"


def packed(out):
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_totals_wait_for_every_answer(tmp_path, out):
    grade(tmp_path)
    header, ada, ben, cho, *_ = rows(out / "totals.csv")
    assert header == ["student", "id", "total", "max_points", "late", "status", "problem 1", "problem 2", "comments"]
    assert ada == ["ada", "101", "10", "10", "", "graded", "4", "6", ""]
    assert ben[:8] == ["ben", "102", "6.5", "10", "yes", "graded", "4", "2.5"] and "Problem 2: Squares." in ben[8]
    assert cho[2:6] == ["", "10", "", "no points yet for 1"]
    page = (out / "index.html").read_text(encoding="utf-8")
    assert "Squares." in page and "Nothing is waiting" not in page


def test_canvas_gets_a_row_and_a_page_for_each_total(tmp_path, out):
    grade(tmp_path)
    assert rows(out / "canvas.csv") == [
        ["Student", "ID", "Section", "Inequalities: Homework 1"],
        ["ada", "101", "", "10"],
        ["ben", "102", "", "6.5"],
    ]
    assert list(packed(out)) == ["ada_101_9001_feedback.html", "ben_102_9002_feedback.html"]
    assert not (out / "moodle.csv").exists()


@pytest.mark.parametrize(
    ("export", "encoding"),
    [
        (CANVAS_EXPORT, "utf-8-sig"),
        (CANVAS_EXPORT.replace("\n", "\r\n"), "cp1252"),
        (re.sub(r",(?! [A-Z])", ";", CANVAS_EXPORT).replace(".00", ",00"), "utf-8"),
    ],
)
def test_canvass_export_gives_the_column_and_those_who_handed_nothing_in(tmp_path, out, export, encoding):
    result = grade(tmp_path, gradebook=exported(tmp_path, export, encoding))
    expected = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1 (71)"],
        ["Byron, Ada", "101", "s1", "ab", "A", "10"],
        ["Okri, Ben", "102", "s2", "bo", "A", "6.5"],
        ["Fox, Zoé", "106", "s6", "zf", "B", "0"],
    ]
    assert rows(out / "canvas.csv") == expected
    assert result.notes == ("Nothing was handed in by Fox, Zoé: canvas.csv gives 0.",)
    grade(tmp_path)
    assert rows(out / "canvas.csv") == expected


@pytest.mark.parametrize(
    ("export", "column", "message"),
    [
        (CANVAS_EXPORT.replace("Homework", "HW"), None, r"say with --column .* 'HW 1 \(71\)', 'HW 10 \(72\)'"),
        (CANVAS_EXPORT.replace("Homework 1 ", "Inequalities "), None, "say with --column"),
        (CANVAS_EXPORT, "Quiz", "say with --column"),
        (CANVAS_EXPORT.replace(",10", ",20"), None, "lacks most of the students"),
        (WORKSHEET, None, "not a download with Moodle's ids"),
        ("First name,Last name,Email address,Total\nAda,Byron,a,1\n", None, "neither Canvas's gradebook"),
        ("", None, "neither Canvas's gradebook|empty"),
        ("PK\x03\x04", None, "give the export as a CSV file"),
    ],
)
def test_a_wrong_export_stops_the_run(tmp_path, export, column, message):
    with pytest.raises(InputError, match=message):
        grade(tmp_path, gradebook=exported(tmp_path, export, "utf-8"), column=column)
    assert not (tmp_path / "graded").exists()


def test_the_column_can_be_named(tmp_path, out):
    result = grade(tmp_path, gradebook=exported(tmp_path, CANVAS_EXPORT), column="homework 10")
    assert rows(out / "canvas.csv")[0][-1] == "Homework 10 (72)"
    assert "The sheet has 10 points, but the assignment has 20" in result.notes[-1]


def test_moodle_gets_a_worksheet_and_a_zip(tmp_path, out):
    grade(tmp_path, MOODLE)
    header, ada, ben = rows(out / "moodle.csv")
    assert header == ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"]
    assert ada[:4] == ["Participant 41", "Ada Byron", "10", "-"]
    assert ben[4] == ("<p>Problem 1: 4 of 4. Costs $5 or $10;<wbr> =1 &lt; 2</p><p>Problem 2: 2.5 of 6. Squares.</p>")
    assert [name.split("_", 4)[1:] for name in packed(out)] == [
        [number, "assignsubmission", "file", "feedback.html"] for number in ("41", "42")
    ]


def test_moodles_worksheet_keeps_its_dates_and_comments(tmp_path, out):
    result = grade(tmp_path, MOODLE, gradebook=exported(tmp_path, WORKSHEET))
    _, ada, ben, dan = rows(out / "moodle.csv")
    assert [row[3] for row in (ada, ben, dan)] == ["10", "6.5", "0"]
    assert ben[5] == "Monday, 5 May 2025, 9:00 AM" and ben[6].startswith("<p>See me.</p><p>Problem 1")
    assert result.totals[1].late and "the assignment has 100 on Moodle" in result.notes[-1]


def test_a_worksheet_in_another_language(tmp_path, out):
    german = "ID,Name,Status,Bewertung,Bestwertung,Zuletzt geändert\n"
    german += "".join(f'Teilnehmer/in{number},N,,,"10,00",-\n' for number in (41, 42, 43))
    with pytest.raises(InputError, match="--column"):
        grade(tmp_path, MOODLE, gradebook=exported(tmp_path, german))
    assert not grade(tmp_path, MOODLE, gradebook=exported(tmp_path, german), column="Bewertung").notes
    assert rows(out / "moodle.csv")[1] == ["Teilnehmer/in41", "N", "", "10", "10,00", "-"]


def test_a_canvas_text_entry_has_no_file_to_take_feedback(tmp_path):
    result = grade(tmp_path, {"ada_101_text.html": (RIGHT, RIGHT)})
    assert "no page for ada" in result.notes[0] and not packed(tmp_path / "graded")
    assert rows(tmp_path / "graded" / "canvas.csv")[1] == ["ada", "101", "", "10"]


def test_a_feedback_page_is_fit_to_send(tmp_path, out):
    grade(tmp_path, CANVAS)
    page = packed(out)["ben_102_9002_feedback.html"].partition("<main>")[2]
    in_order = ["6.5 of 10 points", "4 of 4 points", "Costs $5 or $10", "vague work"]
    in_order += ["2.5 of 6 points", "Squares.", "is false", "wrong work", "counterexample"]
    assert sorted(in_order, key=page.index) == in_order
    assert "by hand" not in page and "unsure" not in page
    assert not [path for path in (out / "feedback").iterdir() if "The key" in path.read_text(encoding="utf-8")]


@pytest.mark.parametrize("text", ["$5 or $10", "$5-$10", "5$ or 10$", "US$5, CA$7", "a $ b $ c", "`x`", "$$"])
def test_a_comment_stays_as_typed(text):
    assert comment(text) == f'<span class="comment">{text}</span>'


def test_a_comment_may_hold_a_formula_but_no_markup():
    shown = comment(rf"Use $x^2$ and $\text{{{SCRIPT}}}$ for $5. {SCRIPT}")
    assert "<msup>" in shown and "for $5." in shown and "<script" not in shown and "<img" not in shown
