"""Each download layout, as a folder and as a zip, and archives that must not be trusted."""

import stat
import zipfile
from pathlib import Path

import pytest
from chalkcheck.errors import InputError
from chalkcheck.grading.intake.archives import unpack
from chalkcheck.grading.intake.submissions import find_submissions

GRADESCOPE_INDEX = """\
---
submission_11:
  :submitters:
  - :name: Ada Byron
    :sid: '007'
    :email: ada@example.edu
  :created_at: 2025-03-01 10:00:00.000000000 Z
  :history: []
submission_12:
  :submitters:
  - :name: Ben Okri
    :sid:
    :email: ben@example.edu
  - :name: Chloé Roy
    :email: chloe@example.edu
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 0.0
"""
LAYOUTS = {
    "plain": (
        ["s10.md", "s2.tex", "s2.pdf", "s3/main.tex", "s3/parts/one.tex"],
        {"s2": ["s2.pdf", "s2.tex"], "s3": ["main.tex", "parts/one.tex"], "s10": ["s10.md"]},
    ),
    "litter": (
        [
            "a.tex",
            "a.aux",
            "a.tex~",
            ".DS_Store",
            "__MACOSX/._a.tex",
            "b/x.md",
            "b/.ipynb_checkpoints/x.md",
            "~$c.docx",
        ],
        {"a": ["a.tex"], "b": ["x.md"]},
    ),
    "canvas": (
        ["byronada_101_9001_main.tex", "byronada_101_9002_part_2.tex", "okriben_LATE_102_9003_hw 1.md"],
        {"byronada": ["main.tex", "part_2.tex"], "okriben": ["hw 1.md"]},
    ),
    "canvas, anonymous": (
        ["anon_a8Xk2_9001_hw.md", "LATE_anon_Zq71b_9002_hw.md", "anon_LATE_55555_9003_hw.md"],
        {"anon_55555": ["hw.md"], "anon_a8Xk2": ["hw.md"], "anon_Zq71b": ["hw.md"]},
    ),
    "canvas, namesakes": (
        ["liwei_101_9001_hw.md", "liwei_102_9002_hw.md"],
        {"liwei (101)": ["hw.md"], "liwei (102)": ["hw.md"]},
    ),
    "only like canvas": (
        ["hw_3_2025_ann.md", "hw_3_2025_bo.md"],
        {"hw_3_2025_ann": ["hw_3_2025_ann.md"], "hw_3_2025_bo": ["hw_3_2025_bo.md"]},
    ),
    "moodle, folders": (
        ["Ada Byron_41_assignsubmission_file/hw.tex", "Chloé Roy_42_assignsubmission_file_/hw.md"],
        {"Ada Byron": ["hw.tex"], "Chloé Roy": ["hw.md"]},
    ),
    "moodle, flat": (
        ["Ada Byron_41_assignsubmission_file_main.tex", "Ada Byron_41_assignsubmission_file_my_macros.sty"],
        {"Ada Byron": ["main.tex", "my_macros.sty"]},
    ),
    "moodle, one student": (["Ada Byron_41_assignsubmission_file/a.tex"], {"Ada Byron": ["a.tex"]}),
    "gradescope": (
        [
            f"assignment_7_export/{name}"
            for name in ("submission_metadata.yml", "submission_11/a.md", "submission_12/b.md")
        ],
        {"Ada Byron": ["a.md"], "Ben Okri": ["b.md"], "Chloé Roy": ["b.md"]},
    ),
}


def download(folder: Path, names: list[str], zipped: bool) -> Path:
    contents = {name: GRADESCOPE_INDEX if name.endswith(".yml") else f"text of {name}" for name in names}
    if zipped:
        with zipfile.ZipFile(folder / "class.zip", "w") as archive:
            for name, content in contents.items():
                archive.writestr(name, content)
        return folder / "class.zip"
    for name, content in contents.items():
        (folder / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "class" / name).write_text(content, encoding="utf-8")
    return folder / "class"


def found(source: Path) -> dict[str, list[str]]:
    submissions, _ = find_submissions(source, source.parent / "scratch")
    return {submission.student: sorted(submission.files) for submission in submissions}


@pytest.mark.parametrize("zipped", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(tmp_path: Path, layout: str, zipped: bool) -> None:
    names, expected = LAYOUTS[layout]
    assert list(found(download(tmp_path, names, zipped)).items()) == list(expected.items())


def test_a_zipped_folder_is_the_class(tmp_path: Path) -> None:
    assert list(found(download(tmp_path, ["hw1/a.md", "hw1/b.md"], zipped=True))) == ["a", "b"]


def test_canvas_marks_late_work(tmp_path: Path) -> None:
    submissions, _ = find_submissions(download(tmp_path, LAYOUTS["canvas"][0], zipped=False), tmp_path / "scratch")
    assert [submission.late for submission in submissions] == [False, True]


def test_members_never_leave_the_folder(tmp_path: Path) -> None:
    escaping = ["../up.md", "b/../../up.md", "..\\up.md", str(tmp_path / "up.md"), "C:/up.md"]
    source = download(tmp_path, ["a.md", *escaping], zipped=True)
    with zipfile.ZipFile(source, "a") as archive:
        link = zipfile.ZipInfo("link.md")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, "../class.zip")
    submissions, notes = find_submissions(source, tmp_path / "scratch")
    assert [submission.student for submission in submissions] == ["a"]
    assert len(notes) == len(escaping) + 1
    assert sorted(path.name for path in tmp_path.rglob("*") if path.is_file()) == ["a.md", "class.zip"]


def test_a_link_in_a_submission_is_not_followed(tmp_path: Path) -> None:
    source = download(tmp_path, ["a/own.md", "b.md"], zipped=False)
    (source / "a" / "copied.md").symlink_to(source / "b.md")
    assert found(source)["a"] == ["own.md"]


def test_a_damaged_member_keeps_its_student(tmp_path: Path) -> None:
    source = download(tmp_path, ["a.md", "b.md"], zipped=True)
    source.write_bytes(source.read_bytes().replace(b"text of b", b"test of b"))
    submissions, _ = find_submissions(source, tmp_path / "scratch")
    assert [file.damaged for one in submissions for file in one.files.values()] == [False, True]


def test_too_large_an_archive_is_refused_before_unpacking(tmp_path: Path) -> None:
    with pytest.raises(InputError, match="unpacks to more than"):
        unpack(download(tmp_path, ["a.md", "b.md"], zipped=True), tmp_path / "scratch", max_bytes=20)
    assert not (tmp_path / "scratch").exists()


def test_too_many_submissions_are_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("chalkcheck.grading.intake.submissions.MAX_SUBMISSIONS", 1)
    with pytest.raises(InputError, match="2 submissions; the limit is 1"):
        found(download(tmp_path, ["a.md", "b.md"], zipped=True))


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "no such file"), ("class.zip", "cannot be opened as a zip"), ("class.rar", "a folder or a zip")],
)
def test_what_is_no_download(tmp_path: Path, name: str, message: str) -> None:
    if "." in name:
        (tmp_path / name).write_text("words")
    with pytest.raises(InputError, match=message):
        found(tmp_path / name)


@pytest.mark.parametrize("zipped", [False, True], ids=["folder", "zip"])
def test_nothing_but_litter(tmp_path: Path, zipped: bool) -> None:
    with pytest.raises(InputError, match="holds no submissions"):
        found(download(tmp_path, [".DS_Store"], zipped))
