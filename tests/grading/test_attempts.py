"""The record of attempts only grows, and the one that counts follows from the attempts."""

import itertools
import shutil

import pytest
from grading.helpers import CANVAS, book, code, kept, override, page, summary, write

FIRST = {"ada_101_1_se4.py": code("win", by="ada"), "zoe_102_2_se4.py": code("move")}
LATE = {"ada_LATE_101_3_se4-1.py": code(by="ada")}
BOARD = {"roster": CANVAS, "column": "Board"}


def moodle(source):
    return {"Ada_11_assignsubmission_file/se4.py": source}


@pytest.mark.parametrize("order", list(itertools.permutations([FIRST, LATE, FIRST | LATE])))
def test_the_newest_counts_whatever_the_order_and_name_of_the_downloads(order, graded, out):
    for files in (*order, FIRST):
        grades = graded(files)
    assert summary(grades) == [("101", 100, "graded"), ("102", 66.67, "graded")]
    assert (grades[0].late, grades.warnings) == (True, ())
    assert kept(out / "submissions") == {*FIRST.values(), *LATE.values()}


@pytest.mark.parametrize("together", [False, True])
def test_a_readme_that_comes_late_neither_hides_the_code_nor_makes_it_late(together, graded, out):
    graded(FIRST)
    grade = graded({"ada_LATE_101_3_README.txt": "Sorry", **(FIRST if together else {})})[0]
    assert "Sorry" in kept(out / "submissions")
    assert (grade.points, grade.late) == (66.67, False)
    assert grade.status == "graded"


def test_a_resubmission_of_one_file_of_two_is_looked_at(graded, out):
    graded({"ada_101_1_se4.py": code(), "ada_101_2_grid.py": ""})
    (grade,) = graded({"ada_101_3_se4-1.py": code("win")})
    assert "Attempt 2 lacks grid.py of attempt 1" in grade.review[0]
    write(out, {"submissions/ada_101-2/grid.py": ""})
    assert graded({"ada_101_3_se4-1.py": code("win")})[0].status == "graded"


def test_canvas_may_take_back_its_late(graded):
    graded(LATE)
    (grade,) = graded({"ada_101_3_se4-1.py": code(by="ada")})
    assert (grade.late, grade.status, graded(LATE)[0].late) == (False, "graded", False)


@pytest.mark.parametrize(("number", "points"), [(1, 66.67), (2, 33.33)])
def test_attempts_without_an_order_wait_for_an_override(number, points, graded, out):
    graded(moodle(code("win")))
    (grade,) = graded(moodle(code("move", "win")))
    assert (grade.status, book(out)[1][2]) == ("review", "")
    assert "Attempt 2:" in (out / "index.html").read_text("utf-8")
    override(out, 'student = "11"; accept = true')
    assert graded(moodle(code("win")))[0].status == "review"
    override(out, f'student = "11"; attempt = {number}')
    assert summary(graded(moodle(code("win")))) == [("11", points, "graded")]
    assert graded(moodle(code()))[0].status == "review"


@pytest.mark.parametrize("options", [{}, BOARD])
def test_an_emailed_file_joins_the_class(options, graded, out):
    graded(FIRST, **options)
    grades = graded({"zoe.py": code()}, "emailed", **options)
    assert [(it.id, it.status) for it in grades][:2] == [("101", "graded"), ("102", "review")]
    override(out, 'student = "102"; attempt = 2')
    assert graded(FIRST, **options)[1].score == 1


@pytest.mark.parametrize("options", [{}, BOARD])
@pytest.mark.parametrize("path", ["late/zoe/se4.py", "zoe/src/se4.py", "Lab 4/se4 - zoe.py"])
def test_a_download_of_one_is_the_work_of_the_name_that_the_class_has(path, options, graded):
    graded(FIRST, **options)
    grades = graded({path: code()}, **options)
    assert [it.id for it in grades if it.review] == ["102"]


def test_an_emailed_copy_of_the_same_work_is_no_rival_and_no_excuse(graded):
    graded({"ada/se4.py": code(by="ada")}, "emailed")
    assert [(it.id, it.status, it.late) for it in graded(LATE)] == [("101", "graded", True)]


def test_an_edit_is_checked_and_shown_as_the_instructors(graded, out):
    graded(FIRST)
    write(out / "submissions/ada_101", {"se4.py": code(), "notes.txt": "A colon was missing."})
    for _ in range(2):
        grade = graded(FIRST)[0]
        assert (grade.points, grade.status) == (100, "graded")
    assert "edited your work before it was checked: notes.txt, se4.py." in page(out, grade)
    assert "your edit of notes.txt, se4.py" in (out / "index.html").read_text("utf-8")
    assert (out / "submissions/ada_101/notes.txt").exists()
    override(out, 'student = "101"; attempt = 1')
    assert graded(FIRST)[0].points == 66.67


def test_an_edit_outranks_only_what_it_edited(graded, out):
    graded(FIRST)
    write(out, {"submissions/ada_101/se4.py": code(by="the instructor")})
    grades = graded({"ada_101_3_se4.py": code("move", "win")})
    assert (grades[0].points, "edit does not count" in grades.warnings[0]) == (33.33, True)
    assert code(by="the instructor") in kept(out / "submissions")


def test_an_edit_can_be_undone(graded, out):
    graded(FIRST)
    for source, points in ((code(), 100), (FIRST["ada_101_1_se4.py"], 66.67)):
        write(out, {"submissions/ada_101/se4.py": source})
        grade = graded(FIRST)[0]
        assert grade.points == points
    assert ("edited" in page(out, grade), code() in kept(out / "originals")) == (False, True)


def test_a_deleted_folder_comes_back_and_a_strange_one_is_left_alone(graded, out):
    graded(FIRST)
    shutil.rmtree(out / "submissions/zoe_102")
    write(out, {"submissions/cy_103/se4.py": "mine"})
    grades = graded({"cy_103_9_se4.py": code()})
    assert [it.points for it in grades] == [66.67, 100, 66.67]
    assert {"mine", code("move")} <= kept(out / "submissions")
    assert "came in no download: submissions/cy_103." in grades.warnings[0]


def test_an_empty_file_is_called_empty(graded, out):
    (grade,) = graded({"ada_101_1_se4.py": "\n"})
    assert (grade.review, "se4.py is empty." in page(out, grade)) == (("se4.py is empty.",), True)
    assert "This file is empty." in (out / "code/ada_101.html").read_text("utf-8")
