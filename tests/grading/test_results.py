"""The results folder: regrading, its lock, and the folders of earlier versions."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from grading import helpers
from grading.helpers import CANVAS, book, code, kept, page, pretend_check, summary, write
from plyground.check import Assignment

CLASS = {"ada_101_1_se4.py": code(by="ada"), "zoe_102_2_se4.py": code("win")}
SAMPLES = Path(__file__).parents[1] / "samples"


def test_only_what_changed_is_checked(graded, monkeypatch):
    assert [graded(CLASS).checked for _ in range(2)] == [2, 0]
    assert graded(CLASS, "unzipped", points=5, roster=CANVAS, column="Quiz").checked == 0
    grades = graded({**CLASS, "zoe_102_3_se4-1.py": code(by="zoe")})
    assert (grades.checked, grades[1].score) == (1, 1)
    for options in ({"seed": 1}, {"weights": {"move": 3}}, {"again": True}):
        assert graded(CLASS, **options).checked == 2
    monkeypatch.setattr(Assignment, "fingerprint", "of another plyground")
    assert graded(CLASS).checked == 2


def test_a_changed_solution_is_checked_against_again(graded, tmp_path):
    described = "from plyground.check import Assignment\nfrom own_board import Board\n"
    write(tmp_path, {"hw.py": described + "assignment = Assignment(Board, calls={'size': []})"})
    checked = []
    for size in (3, 3, 44):
        write(tmp_path, {"own_board.py": f"class Board:\n    def size(self): return {size}"})
        checked.append(graded(CLASS, assignment=tmp_path / "hw.py").checked)
    assert checked == [2, 0, 2]


def test_a_damaged_check_is_made_again(graded, out):
    first = graded(CLASS)
    next((out / "checks").iterdir()).write_text('{"score": ')
    again = graded(CLASS)
    assert (again.checked, again.grades) == (1, first.grades)


@pytest.mark.parametrize(
    ("change", "points"), [({"error": "ours"}, None), ({"missing_packages": ("pytest",)}, 66.67)]
)
def test_the_graders_own_trouble_is_not_kept(change, points, graded, out, monkeypatch):
    def troubled(path):
        report = pretend_check(path)
        return replace(report, review=("Look.",), **change) if report.score < 1 else report

    with monkeypatch.context() as patch:
        patch.setattr(helpers, "pretend_check", troubled)
        assert summary(graded(CLASS)) == [("101", 100, "graded"), ("102", points, "review")]
        assert book(out)[2][2] == ""
    grades = graded(CLASS)
    assert (grades.checked, grades[1].status) == (1, "graded")


def test_a_package_that_is_still_missing_is_not_tried_again(graded, monkeypatch):
    def lacking(path):
        return replace(pretend_check(path), missing_packages=("no_such_package",))

    monkeypatch.setattr(helpers, "pretend_check", lacking)
    assert [graded(CLASS).checked for _ in range(2)] == [2, 0]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"grades.csv": "mine"}, "would replace"),
        ({"class.json": '{"version": 3}'}, "upgrade plyground"),
        ({"class.json": "{"}, "damaged"),
    ],
)
def test_a_folder_that_is_not_ours_is_left_alone(files, words, graded, out):
    write(out, files)
    with pytest.raises(ValueError, match=words):
        graded(CLASS)
    assert {file.name: file.read_text() for file in out.iterdir()} == files


def test_another_assignment_needs_another_folder(graded):
    graded(CLASS)
    with pytest.raises(ValueError, match="holds the grades and overrides of se4"):
        graded(CLASS, assignment="builders")


def test_a_folder_of_version_1_opens_whole(graded, out):
    shutil.copytree(SAMPLES / "results-v1", out)
    assert json.loads((out / "class.json").read_text())["version"] == 1
    grades = graded({"cy_103_9_se4.py": code()})
    assert [(it.student, it.late) for it in grades] == [
        ("ada", False),
        ("cy", False),
        ("zoe", True),
    ]
    assert (grades[2].points, "Shown in class." in page(out, grades[2])) == (75, True)
    assert grades[0].feedback == "feedback/ada_101_9001_feedback.html"
    assert kept(SAMPLES / "results-v1" / "submissions") <= kept(out / "originals")
    assert [row[2] for row in book(out)[1:]] == ["100.00", "100.00", "75.00"]
    assert graded({"zoe_102_9003_se4.py": code()})[2].status == "review"


def test_a_grade_typed_into_version_1_is_kept_and_its_download_is_no_new_attempt(graded, out):
    shutil.copytree(SAMPLES / "results-v1", out)
    (out / "grades.csv").write_bytes((out / "grades.csv").read_bytes().replace(b"5.88", b"40"))
    graded({"ada_101_9001_se4.py": (out / "submissions/ada_101/se4.py").read_bytes()})
    assert book(out)[1][:3] == ["ada", "101", "40"]
    assert sorted(it.name for it in (out / "submissions").iterdir()) == ["ada_101", "zoe_102"]


def test_a_folder_of_version_2_opens_whole(graded, out):
    shutil.copytree(SAMPLES / "results-v2", out)
    grades = graded({"cy_103_9_se4.py": code()})
    assert [row[:5] for row in book(out)[1:]] == [
        ["ada", "101", "100.00", "", "graded"],
        ["bo", "104", "55", "", "graded"],
        ["cy", "103", "100.00", "", "graded"],
        ["zoe", "102", "", "late", "review"],
    ]
    assert "Your instructor edited your work" in page(out, grades[0])
    assert "written for other work" in grades[3].review[0]


def test_only_one_run_at_a_time_uses_a_folder(graded, out, tmp_path):
    other = [sys.executable, "-m", "plyground", "grade", "se4", "other.zip", "--out", out]
    write(tmp_path / "other.zip", {"cy_103_9_se4.py": code()})
    refusals = []

    def run_another(done, due):
        if not done:
            refusals.append(subprocess.run(other, cwd=tmp_path, capture_output=True, text=True))

    graded(CLASS, on_progress=run_another)
    assert (refusals[0].returncode, "another `plyground grade`" in refusals[0].stderr) == (2, True)
    assert [it.id for it in graded(CLASS)] == ["101", "102"]


def test_an_edit_during_a_run_is_not_checked_in_place_of_what_was_sent(graded, out):
    def edit(done, due):
        write(out, {"submissions/zoe_102/se4.py": code("move", "win")})

    assert graded(CLASS, on_progress=edit)[1].points == 66.67
    assert graded(CLASS)[1].points == 33.33


def test_a_changed_original_is_never_checked(graded, out):
    graded(CLASS)
    for file in (out / "originals").rglob("*.py"):
        file.write_text(code("move", "win"))
    assert [it.points for it in graded(CLASS, again=True)] == [100, 66.67]


def test_version_1s_copy_gives_way_to_the_same_files_under_their_right_names(graded, out):
    shutil.copytree(SAMPLES / "results-v1", out)
    stored = out / "submissions/ada_101/se4.py"
    sent = stored.read_bytes()
    stored.rename(stored.with_name("se4-3f2b8c1e.py"))
    grade = graded({"ada_101_9001_se4.py": sent})[0]
    assert (grade.status, "attempts" in page(out, grade)) == ("graded", False)
