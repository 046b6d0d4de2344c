"""The review page's server, as the page uses it: what each click does to the points, and what is never served."""

import io
import json
import re
import shutil
import zipfile
from dataclasses import replace

import chalkcheck
import pytest
from chalkcheck.cli import app
from chalkcheck.errors import InputError
from chalkcheck.grading import run
from chalkcheck.grading.review.desk import Desk
from chalkcheck.grading.review.server import make_app
from review.classes import CANVAS, RELEASED, RIGHT, SEVEN, UNSURE, grade, rows
from typer.testing import CliRunner

ORIGIN = "http://127.0.0.1:8000"
MISTAKE = "m2-abc123"


class Tab:
    def __init__(self, folder):
        self.folder = folder
        self.client = make_app(Desk(folder), "token", 8000).test_client()
        self.reload()

    def get(self, path, **query):
        return self.client.get(f"/token/{path}", base_url=ORIGIN, query_string=query)

    def reload(self):
        self.state = self.get("state").json
        return self

    def send(self, action, **click):
        click = {"action": action, "edition": self.state["edition"], **click}
        return self.client.post("/token/click", base_url=ORIGIN, json=click, headers={"Origin": ORIGIN})

    def click(self, action, student=None, problem="2", **click):
        response = self.send(action, student=student, problem=problem, **click)
        assert response.status_code == 200, response.text
        self.state = response.json

    def undo(self):
        self.click("undo", decision=self.state["undo"]["decision"])

    def problem(self, number="2"):
        return self.state["problems"][int(number) - 1]

    def mark(self, student, problem="2"):
        return self.problem(problem)["marks"][[one["name"] for one in self.state["students"]].index(student)]

    def points(self, problem="2"):
        return [mark["points"] for mark in self.problem(problem)["marks"]]

    def item(self):
        return self.problem()["rubric"][-1]["id"]


@pytest.fixture
def tab(tmp_path):
    grade(tmp_path)
    return Tab(tmp_path / "graded")


def test_a_students_own_points_win_over_their_groups(tab):
    tab.click("points", "ben", points=1)
    tab.click("points", group=MISTAKE, points=3)
    assert tab.points() == [6, 1, 3, None, 6]
    tab.click("clear", "ben")
    assert tab.points() == [6, 3, 3, None, 6]


def test_equivalent_final_answers_are_a_group(tab):
    [group] = tab.problem("1")["groups"]
    assert (group["kind"], group["students"]) == ("answer", [3, 4])
    tab.click("points", group=group["name"], points=2)
    assert tab.points("1") == [4, None, None, 2, 2]


def test_a_rubric_item_is_reused_edited_and_deleted(tab):
    tab.click("new-item", group=MISTAKE, deduction=2, comment="Squares.")
    tab.click("item", "dan", item=tab.item(), on=True)
    assert tab.points() == [6, 4, 4, 4, 6]
    tab.click("edit-item", item=tab.item(), deduction=2.5, comment="Mind the squares.")
    assert tab.points() == [6, 3.5, 3.5, 3.5, 6]
    assert "Mind the squares. (−2.5)" in tab.get("download/grades.csv").text
    tab.click("edit-item", item=tab.item(), delete=True)
    assert tab.points() == [6, None, None, None, 6]


def test_items_add_to_a_groups_and_stop_at_zero(tab):
    tab.click("new-item", group=MISTAKE, deduction=2, comment="")
    first = tab.item()
    tab.click("new-item", "ben", deduction=5, comment="")
    assert tab.points()[1:3] == [0, 4]
    tab.click("item", "ben", item=first, on=False)
    assert tab.points()[1:3] == [1, 4]
    tab.click("full", "cho")
    assert tab.points()[1:3] == [1, 6] and "items" not in tab.mark("cho")


def test_an_overruled_outcome_brings_or_takes_the_points(tab):
    tab.click("outcome", "ben", outcome="correct")
    tab.click("outcome", "ada", outcome="flawed")
    assert tab.points()[:2] == [None, 6]
    page = tab.get("feedback", student="ben").text
    assert "wrong work" in page and "is false" not in page and "counterexample</details>" not in page


def test_undo_goes_back_click_by_click_also_after_a_restart(tab):
    for points in (1, 2, 3):
        tab.click("points", "ben", points=points)
    tab.undo()
    tab.click("points", "ben", points=4)
    tab = Tab(tab.folder)
    for points in (2, 1, None):
        tab.undo()
        assert tab.mark("ben")["points"] == points and "rivalries" not in tab.mark("ben")
    assert tab.state["undo"] is None


def test_the_zip_follows_a_click_and_its_undoing(tab):
    def page_of_ada():
        with zipfile.ZipFile(io.BytesIO(tab.get("download/feedback.zip").data)) as archive:
            return archive.read("ada_101_9001_feedback.html").decode()

    before = page_of_ada()
    tab.click("comment", "ada", comment="Neat.")
    assert "Neat." in page_of_ada()
    tab.undo()
    (tab.folder / "feedback" / "ada.html").write_text("scribbles")
    assert page_of_ada() == before


def test_two_tabs_lose_nothing_of_each_other(tab):
    other = Tab(tab.folder)
    tab.click("points", "ben", points=1)
    other.click("comment", "ben", comment="Why?")
    assert tab.send("undo", decision=tab.state["undo"]["decision"]).status_code == 409
    assert tab.reload().mark("ben")["own"] == {"points": 1, "comment": "Why?"}


def test_clicks_survive_a_rerun_and_are_flagged_when_the_work_changes(tab, tmp_path):
    tab.click("points", group=MISTAKE, points=3)
    tab.click("points", "ben", "1", points=1)
    name = "ben_LATE_102_9002_hw.md"
    result = grade(tmp_path, CANVAS | {name: (UNSURE, RIGHT)}, {name: b"new work"})
    assert [(row.points, row.stale) for row in result.grades[2:6]] == [(1, True), (3, True), (None, False), (3, False)]
    assert tab.send("points", student="ben", problem="2", points=0).status_code == 409  # it shows the old work
    tab.reload().click("confirm", "ben")
    assert (tab.mark("ben")["points"], tab.mark("ben").get("flag")) == (3, None)
    assert "submission has changed" in tab.mark("ben", "1")["flag"]


def test_after_a_change_to_the_sheet_all_can_be_confirmed_at_once(tab, tmp_path):
    (tab.folder / "overrides.csv").write_text("student,problem,points\ndan,2,1\n")
    tab.click("points", group=MISTAKE, points=3)
    tab.click("points", "eve", points=5)
    (tmp_path / "sheet.md").write_text((RELEASED / "sheet.md").read_text().replace("6 points", "7 points"))
    grade(tmp_path, contents={"eve_105_9005_hw.md": b"new work"}, sheet=tmp_path / "sheet.md")
    flags = [mark.get("flag", "")[:11] for mark in tab.reload().problem()["marks"]]
    assert flags == ["", "The problem", "The problem", "The problem", "The submiss"]
    tab.click("confirm-alike", flag=tab.mark("ben")["flag"])
    assert ["flag" in mark for mark in tab.problem()["marks"]] == [False] * 4 + [True]
    assert tab.points() == [7, 3, 3, 1, 5]


def test_a_disagreement_with_overrides_csv_is_shown_and_the_file_is_left_alone(tab):
    written = b"student;problem;points\r\nben;2;1,5\r\n"
    (tab.folder / "overrides.csv").write_bytes(written)
    assert tab.reload().mark("ben")["points"] == 1.5
    tab.click("points", "ben", points=1.5)
    assert "disputes" not in tab.mark("ben")
    tab.click("points", "ben", points=2)
    assert tab.mark("ben")["disputes"] == ["overrides.csv:2 gives 1.5, and the review page 2, which counts."]
    assert "which counts" in " ".join(tab.state["notes"]) and tab.get("download/totals.csv").status_code == 200
    assert (tab.folder / "overrides.csv").read_bytes() == written


def test_a_typo_in_overrides_csv_costs_no_click(tab):
    (tab.folder / "overrides.csv").write_text("student,problem,points\nben,2,many\n")
    tab.click("points", "cho", points=2)
    assert "must be a number" in tab.state["errors"][0] and tab.get("download/canvas.csv").status_code == 400
    (tab.folder / "overrides.csv").unlink()
    assert tab.reload().points()[2] == 2


def test_assigned_text_goes_to_its_problem_and_to_the_next_check(tab, tmp_path, monkeypatch):
    assert "stray words" in tab.get("answer", student="dan", problem="2").text
    assert "stray words" not in tab.get("feedback", student="dan").text
    tab.click("assign", "dan", passage="p1", to="2")
    assert "stray words" in tab.get("feedback", student="dan").text.partition('id="problem-2"')[2]
    given, mark = [], run._mark
    monkeypatch.setattr(run, "_mark", lambda *job: given.append(job[2]) or mark(*job))
    checked = replace(RIGHT, unplaced={"p1": "<p>stray words</p>"})
    assert grade(tmp_path, CANVAS | {"dan_104_9004_hw.md": (SEVEN, checked)}).checked == 1
    assert given == [{"p1": "2"}] and tab.reload().mark("dan")["points"] == 6
    tab.undo()
    assert (tab.mark("dan")["outcome"], tab.mark("dan")["points"]) == ("review", None)


def test_assigned_text_is_really_checked(tmp_path):
    def grade_for_real():
        return chalkcheck.grade(RELEASED / "sheet.md", tmp_path / "work", tmp_path / "graded", jobs=1).grades

    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "ada.md").write_text("Let $t$ be a real number. We have $(t + 1)^2 = t^2 + 1$.")
    assert [row.outcome for row in grade_for_real()] == ["review", "review"]
    tab = Tab(tmp_path / "graded")
    [passage] = re.findall(r'data-passage="(\w+)"', tab.get("answer", student="ada", problem="1").text)
    tab.click("assign", "ada", passage=passage, to="1")
    assert [row.outcome for row in grade_for_real()] == ["flawed", "missing"]
    assert passage in tab.reload().get("answer", student="ada", problem="1").text  # so that it can be moved again


def merge(folder, other):
    return CliRunner().invoke(app, ["review", str(folder), "--merge", str(other)])


def test_two_assistants_merge_their_copies(tab, tmp_path):
    tab.click("points", "dan", points=1)
    other = Tab(shutil.copytree(tab.folder, tmp_path / "copy"))
    tab.click("points", "ben", "1", points=3)
    other.click("new-item", group=MISTAKE, deduction=2, comment="Squares.")
    other.click("points", "dan", points=5)
    (other.folder / "overrides.csv").write_text("student,problem,points\ncho,1,0\n")
    done = merge(tab.folder, other.folder)
    assert "copy: 2" in done.output and "overrides.csv:2 is not among your rows" in done.output
    assert ["ben", "102", "", "7"] in rows(tab.folder / "canvas.csv")
    assert tab.reload().points() == [6, 4, 4, 5, 6] and "disagree" not in done.output
    assert "copy: 0" in merge(tab.folder, other.folder).output
    tab.undo()  # one's own last click
    assert (tab.mark("ben", "1")["points"], tab.points()) == (None, [6, 4, 4, 5, 6])


def test_a_conflict_between_copies_waits_for_a_person(tab, tmp_path):
    other = Tab(shutil.copytree(tab.folder, tmp_path / "copy"))
    tab.click("points", "ben", points=1)
    other.click("points", "ben", points=2)
    assert "Two copies disagree on the points: the later says 2" in merge(tab.folder, other.folder).output
    assert tab.reload().mark("ben")["is_waiting"]
    tab.click("confirm", "ben")
    merge(other.folder, tab.folder)
    assert [(one.mark("ben")["points"], one.mark("ben").get("is_waiting")) for one in (tab, other.reload())] == [
        (2, None)
    ] * 2


def test_another_class_is_not_merged(tab, tmp_path):
    other = shutil.copytree(RELEASED / "graded", tmp_path / "other")
    assert "no submission in common" in str(merge(tab.folder, other).exception)


def test_a_damaged_decision_is_named_and_a_later_format_refused(tab):
    tab.click("points", "ben", points=1)
    [path] = (tab.folder / "decisions").glob("*.json")
    record = json.loads(path.read_text())
    path.write_text(path.read_text()[:40])
    assert f"{path} is damaged" in Tab(tab.folder).state["notes"][0]
    path.write_text(json.dumps(record | {"format": 2}))
    with pytest.raises(InputError, match="later version"):
        Tab(tab.folder)


@pytest.mark.parametrize(
    "click",
    [
        {"action": "points", "points": "7"},
        {"action": "points", "points": float("nan")},
        {"action": "points", "points": True},
        {"action": "outcome", "outcome": "great"},
        {"action": "comment", "comment": 7},
        {"action": "new-item", "deduction": None, "comment": ""},
        {"action": "item", "item": "none"},
        {"action": "assign", "passage": "none", "to": "1"},
        {"action": "points", "points": 1, "student": "nobody"},
        {"action": "points", "points": 1, "group": "m2-none"},
        {"action": "dance"},
    ],
)
def test_a_senseless_click_is_refused(tab, click):
    assert tab.send(**{"student": "ben", "problem": "2"} | click).status_code in (400, 409)
    assert not (tab.folder / "decisions").exists()


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", {}),
        ("/state", {}),
        ("/wrong/state", {}),
        ("/tok%C3%A9n/state", {}),
        ("/token/state", {"Host": "other.example:8000"}),
        ("/token/state", {"Host": "127.0.0.1:8001"}),
        ("/token/state", {"Origin": "http://other.example"}),
        ("/token/click", {"Origin": "http://127.0.0.1:8001"}),
        ("/token/click", {"Origin": "null"}),
    ],
)
def test_token_host_and_origin_are_checked(tab, path, headers):
    click = {"action": "full", "edition": tab.state["edition"], "student": "ben", "problem": "2"}
    method = "POST" if path.endswith("click") else "GET"
    response = tab.client.open(path, method=method, base_url=ORIGIN, headers=headers, json=click)
    assert response.status_code == 403 and "token" not in response.text
    assert not (tab.folder / "decisions").exists()


def test_only_the_classs_own_files_are_served(tab):
    assert tab.get("file", student="ben", name="hw.md").text == "ben_LATE_102_9002_hw.md"
    for name in ("../class.json", "hw.md/../../class.json", str(tab.folder / "grades.csv"), ""):
        assert tab.get("file", student="ben", name=name).status_code == 404
    for path in ("download/overrides.csv", "download/..%2Fsubmissions", "static/..%2Fserver.py", "grades.csv"):
        assert tab.get(path).status_code == 404


def test_a_students_file_is_never_served_as_a_page(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("work/scan.pdf", "%PDF-1.4")
    files = {"a.html": b"<script></script>", "b.svg": b"<svg/>", "c.zip": packed.getvalue()}
    grade(tmp_path, dict.fromkeys(files, (SEVEN, SEVEN)), files)
    tab = Tab(tmp_path / "graded")
    served = [tab.get("file", student=name[0], name=name) for name in (*files, "c.zip/work/scan.pdf")]
    assert [one.mimetype for one in served] == ["text/plain"] * 2 + ["application/octet-stream", "application/pdf"]
    assert {one.headers["X-Content-Type-Options"] for one in served} == {"nosniff"}
    assert "<iframe" in tab.get("answer", student="c", problem="1").text


def test_a_folder_without_a_class_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no graded class"):
        Desk(tmp_path / "none")
    assert not (tmp_path / "none").exists()
