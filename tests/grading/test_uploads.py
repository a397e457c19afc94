"""feedback.zip and grades.csv, by the rules with which Canvas and Moodle read them."""

import re
import zipfile

from grading.helpers import CANVAS, MOODLE, book, code, override

ABSENT = 'student = "{}"; points = 5; reason = "Shown in class."'


def uploads(out):
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def canvas_reads(name):
    """The user and the file, which must be one of that user's latest submission."""
    parts = name.split("_")
    assert not parts[-1].startswith("link")
    user, file = [part for part in parts if part.isdigit()][:2]
    return user, file


def moodle_reads(name):
    """The participant's number, or in an assignment for groups, the group's."""
    assert not name.startswith((".", "~"))
    _, number, kind, plugin, file = name.split("_", 4)
    assert (kind, plugin, file) == ("assignsubmission", "file", "feedback.html")
    return number


def test_canvas_takes_every_page(graded, out):
    override(out, ABSENT.format("103"))
    graded({"ada_101_1_se4.py": code(), "zoe_LATE_102_3_se4.py": code(), "t_104_text.html": ""})
    grades = graded({"ada_LATE_101_7_README.txt": ""}, roster=CANVAS, column="Board")
    assert sorted(map(canvas_reads, uploads(out))) == [("101", "7"), ("102", "3")]
    assert "Absent, Al; t. Send them" in grades.notes[0]


def test_a_canvas_quiz_takes_no_feedback(graded, out):
    graded({"ada101_question_555_9001_se4.py": code()})
    assert uploads(out) == {}


def test_moodle_takes_every_page(graded, out):
    override(out, ABSENT.format("13"))
    files = {
        f"{who}_assignsubmission_file/se4.py": code() for who in ("Ada Lovelace_11", "Team_14")
    }
    graded(files, roster=MOODLE.replace("Al Absent", "~Al_9_Absent"))
    assert sorted(map(moodle_reads, uploads(out))) == ["11", "13"]


def test_a_moodle_group_gets_one_page_unless_its_members_differ(graded, out):
    roster = MOODLE.replace(',,"Submitted', ',Team A,"Submitted').replace(" - 2 days late", "")
    files = {"Team A_13_assignsubmission_file/se4.py": code()}
    override(out, ABSENT.format("13"))
    graded(files, roster=roster)
    ((name, page),) = uploads(out).items()
    assert (moodle_reads(name), "feedback for Team A" in page) == ("13", True)
    override(out, 'student = "12"; add = -1; reason = "Only for her eyes."')
    assert "Ada Lovelace; Zoë Müller" in graded(files, roster=roster).notes[0]
    assert uploads(out) == {}


def test_canvas_imports_the_grade_book(graded, out):
    graded(
        {"ada_101_1_se4.py": code("win")}, roster=CANVAS.replace("30.00", "1500"), column="Board"
    )
    header, *rows = book(out)
    assert ("Student" in header[0], "ID" in header[1], header[4]) == (True, True, "Section")
    assert {len(row) for row in rows} == {len(header)}
    assert "Points Possible" in rows[1][0]
    # Canvas takes the last point or comma of a number for the decimal one.
    assert (rows[2][1], rows[2][6]) == ("101", "1000.00")


def test_moodle_imports_the_worksheet(graded, out):
    graded({"Ada Lovelace_11_assignsubmission_file/se4.py": code("win")}, roster=MOODLE)
    header, *rows = book(out)
    at = [header.index(title) for title in ("Identifier", "Grade", "Last modified (grade)")]
    assert all(re.fullmatch(r"Participant \d+", row[at[0]]) for row in rows)
    assert [(row[at[1]], row[at[2]]) for row in rows] == [("8.00", "-"), ("", "-"), ("", "-")]


def test_a_page_waits_until_the_work_is_known_to_be_the_students(graded, out):
    files = {"Bo Reed_11_assignsubmission_file/se4.py": code()}
    assert (graded(files, roster=MOODLE)[0].status, uploads(out)) == ("review", {})
    override(out, 'student = "11"; accept = true')
    graded(files, roster=MOODLE)
    assert list(map(moodle_reads, uploads(out))) == ["11"]
