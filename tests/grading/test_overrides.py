"""overrides.csv as spreadsheets save it, what it does to grades, and grades.csv as spreadsheets open it."""

import csv
from pathlib import Path

import pytest
from chalkcheck.errors import InputError
from chalkcheck.grading.marks.classroom import Classroom, Question, Student
from chalkcheck.grading.marks.decisions import Decided
from chalkcheck.grading.marks.overrides import TEMPLATE, Override, read_overrides
from chalkcheck.grading.marks.points import set_points
from chalkcheck.grading.marks.rulings import History
from chalkcheck.grading.model import Answer, Grade, GradeResult
from chalkcheck.grading.output.tables import grades_csv

HEADER = "student,problem,mistake,points,comment\n"


def read(folder: Path, content: str | bytes) -> list[Override]:
    (folder / "overrides.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_overrides(folder / "overrides.csv")


def flawed(student: str, problem: str = "1", reason: str = "") -> Grade:
    return Grade(student, problem, "flawed", 3, "a.md", reason, None, 10, mistake="m1-abc")


def applied(overrides, *students, problem="1"):
    answers = {problem: Answer("flawed", "", mistake="abc")}
    classroom = Classroom("", [Question(problem, 10)], [Student(name, name, "", answers) for name in students])
    marks = set_points(classroom, overrides, Decided({}, {}), History())
    return [mark.grade for mark in marks], marks.notes


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}Chloé,2,,7.5,good\n",
        f'{HEADER}Chloé,2,,"7,5",good\n',
        f"{HEADER}\n,,,,\n Chloé , 2 ,, 7.5 , good \nben,1,,,\n",
        "student;problem;mistake;points;comment\r\nChloé;2;;7,5;good\r\n;;;;\r\n".encode("cp1252"),
        "sep=;\rStudent;Problem;Points;Comment;;\rChloé;2;7,50;good;;\r".encode("utf-8-sig"),
        "Homework 1\t\t\t\r\n\r\npoints\tcomment\tstudent\tproblem\r\n7,5\tgood\tChloé\t2\r\n".encode("utf-16"),
        "student,problem,outcome,reason,points,max_points,comment\nChloé,2,flawed,why,7.5,10,good\n",
    ],
)
def test_as_spreadsheets_save_it(tmp_path: Path, content: str | bytes) -> None:
    [found] = read(tmp_path, content)
    assert (found.student, found.problem, found.points, found.comment) == ("Chloé", "2", 7.5, "good")


@pytest.mark.parametrize("content", [TEMPLATE, b""])
def test_no_overrides(tmp_path: Path, content: bytes) -> None:
    assert read(tmp_path, content) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{HEADER}ada,1,,07-Oct,\n", ":2: the points must be a number"),
        (f"{HEADER}ada,1,,nan,\n", ":2: the points must be a number"),
        (f"{HEADER}ada,1,,7,5\n", "write them as 7.5"),
        (f"{HEADER}ada,1,,7,good, but late\n", "more cells than the header"),
        (f"{HEADER}ada,,,7,\n", "give a student and a problem"),
        (f"{HEADER}ada,1,,7,\nAda,1,,8,\n", ":3: line 2 is about the same answer"),
        (f'{HEADER}ada,1,,7,"never closed\nben,1,,8,\n', "cannot be read as CSV"),
        ("ada,1,,7,\n", "has no header"),
        (b"PK\x03\x04 a workbook", "save it as CSV"),
    ],
)
def test_faults_are_named(tmp_path: Path, content: str | bytes, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_students_row_wins_over_the_groups(tmp_path: Path) -> None:
    overrides = read(tmp_path, f"{HEADER}ben,1,,3,\n,,m1-abc,6,See the notes.\n")
    grades, notes = applied(overrides, "ada", "ben")
    assert [(grade.points, grade.comment) for grade in grades] == [(6, "See the notes."), (3, "See the notes.")]
    assert notes == []


def test_names_that_a_spreadsheet_took_for_numbers(tmp_path: Path) -> None:
    overrides = read(tmp_path, "student;problem;points\n7;1,2;4\n")
    [grade], _ = applied(overrides, "007", problem="1.2")
    assert grade.points == 4


@pytest.mark.parametrize(("typed", "problem"), [("a.2b", "A.2b"), ("Problem A.2b", "A.2b"), ("Q2", "2")])
def test_a_problem_may_have_a_word_before_it(tmp_path: Path, typed: str, problem: str) -> None:
    overrides = read(tmp_path, f"{HEADER}ada,{typed},,4,\n,,m{problem}-abc,1,\n")
    assert [grade.points for grade in applied(overrides, "ada", "ben", problem=problem)[0]] == [4, 1]


def test_doubtful_rows_are_reported(tmp_path: Path) -> None:
    overrides = read(tmp_path, f"{HEADER}adda,1,,3,\nada,1,,75,\n")
    _, notes = applied(overrides, "ada")
    assert notes == [
        "overrides.csv:2 matches nothing in this class: student adda, problem 1.",
        "overrides.csv:3 gives ada 75 points of 10.",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1+1", "a;=1+1", 'a;"=1+1', "\r\n=1+1"])
def test_no_cell_is_a_formula(text: str) -> None:
    content = grades_csv(GradeResult((flawed(text, reason=text),), (), (), 1)).decode("utf-8-sig")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(content.splitlines(), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
