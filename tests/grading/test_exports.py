"""Each learning system's download becomes one row for each student."""

import io
import re
import sys
import zipfile
from datetime import datetime, timezone

import pytest
from grading.helpers import CANVAS, book, code, page, summary, write

zipped_or_not = pytest.mark.parametrize("name", ["export.zip", "export"])
METADATA = """\
---
submission_9:
  :submitters:
  - :name: Ada Lovelace
    :sid: '007'
    :email: ada@example.org
  - :name: 'No: Id'
    :sid:
    :email: no@example.org
  :created_at: &1 2024-03-01 23:30:00.938335000 -08:00
  :results:
    tests: []
  :history:
  - :submitters: []
    :created_at: *1
submission_10:
  :submitters:
  - :name: Ada Lovelace
    :sid: 007
  :created_at: 2024-03-02 01:00:00.000000000 Z
"""


def sent_files(out):
    folder = out / "submissions"
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.*"))


@zipped_or_not
@pytest.mark.parametrize("around", ["", "submissions/"])
def test_canvas(name, around, graded, out):
    files = {
        "lovelaceada_101_9001_se4.py": code("move", "win"),
        "lovelaceada_101_9100_se4-1.py": code(),
        "lovelaceada_101_9101_2_grids-1.py": "",
        "o_neil-smith2_LATE_0102_9003_se4.py": code("win"),
        "texter_103_text.html": "<p>my code</p>",
        ".DS_Store": "",
    }
    grades = graded({around + file: text for file, text in files.items()}, name)
    assert (grades.export, grades.warnings) == ("Canvas", ())
    assert [(it.student, it.id, it.points, it.late) for it in grades] == [
        ("lovelaceada", "101", 100, False),
        ("o_neil-smith2", "0102", 66.67, True),
        ("texter", "103", 0, False),
    ]
    assert sent_files(out)[:3] == [
        "lovelaceada_101-2/se4.py",
        "lovelaceada_101/2_grids.py",
        "lovelaceada_101/se4.py",
    ]
    assert "Of 2 attempts, the newest was graded" in page(out, grades[0])


@pytest.mark.parametrize("copy", ["7", "3f2b8c1e-7a44-4d0b-9c55-0e6a1b2c3d4e"])
def test_canvas_renames_a_file_that_was_sent_before(copy, graded, out):
    graded({f"ada_101_1_se4-{copy}.py": code(), f"ada_101_2_helper-{copy}.py": ""})
    assert sent_files(out) == ["ada_101/helper.py", "ada_101/se4.py"]


def test_a_canvas_quiz(graded):
    files = {
        "lovelace_ada101_question_555_9001_se4.py": code("win"),
        "lovelace_ada101_question_555_9003_se4-1.py": code(),
        "mllerzo102_question_555_9002_se4.py": code("win"),
    }
    grades = graded(files, roster=CANVAS, column="Board")
    assert summary(grades)[:2] == [("101", 30, "graded"), ("102", 20, "graded")]


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Mar 3, 2026 1205 AM", "Mar 3, 2026 1140 PM"),
        ("Feb 28, 2026 1159 PM", "March 3, 2026 11_40 p.m."),
        ("3 Mar, 2026 905 AM", "03 March 2026 2340"),
    ],
)
def test_brightspace(older, newer, joint, graded, out):
    files = {
        f"5101-7700 - Ada Quill - {newer}{joint}se4.py": code(),
        f"5101-7700 - Ada Quill - {newer}{joint}my - grid.py": "",
        f"5101-7700 - Ada Quill - {older}{joint}se4.py": code("win"),
        f"5102-7700 - Bo Reed - {older}{joint}se4.py": code("win"),
        "index.html": "",
    }
    grades = graded(files, due=datetime(2026, 3, 3, 23, 39))
    assert (grades.export, grades.warnings) == ("Brightspace", ())
    assert [(it.student, it.points, it.late) for it in grades] == [
        ("Ada Quill", 100, True),
        ("Bo Reed", 66.67, False),
    ]
    assert "Ada Quill_5101/my - grid.py" in sent_files(out)


def test_brightspace_in_a_language_whose_dates_are_not_read(graded):
    times = {"2 mars 2026 0905": code("win"), "3 avril 2026 2340": code()}
    (grade,) = graded({f"5-77 - Ada - {time}/se4.py": text for time, text in times.items()})
    assert "which of attempts 1 and 2" in grade.review[0]


def test_google_classroom_signs_each_file(graded, out):
    names = ["se4 - Ada Quill.py", "grid - Ada Quill.py", "Bo Reed - se4.py", "Cy Vale - lab.py"]
    grades = graded({f"Lab 4/{name}": code() for name in [*names, "Di Wren - lab.py"]})
    assert [it.id for it in grades] == ["Ada Quill", "Bo Reed", "Cy Vale - lab", "Di Wren - lab"]
    assert sent_files(out)[:2] == ["Ada Quill/grid.py", "Ada Quill/se4.py"]


def test_canvas_with_names_hidden(graded):
    grades = graded({"anon_aB3x9_71_se4.py": code(), "LATE_anon_Zz000_72_se4.py": code("win")})
    assert [(it.id, it.late) for it in grades] == [("Zz000", True), ("aB3x9", False)]


@zipped_or_not
@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(name, joint, graded, out):
    files = {
        f"Zoë Müller_12_assignsubmission_file{joint}se4.py": code("win"),
        f"Zoë Müller_12_assignsubmission_onlinetext{joint}onlinetext.html": "Sorry",
        f"Zoë Müller_13_assignsubmission_file{joint}se4.py": code(),
    }
    grades = graded(files, name)
    assert (grades.export, grades[0].student) == ("Moodle", "Zoë Müller")
    assert summary(grades) == [("12", 66.67, "graded"), ("13", 100, "graded")]
    assert grades[0].feedback == "feedback/Zoë Müller_12_assignsubmission_file_feedback.html"


@zipped_or_not
def test_blackboard(name, graded, out):
    old, new = (f"HW_2_ada_l_attempt_2024-03-0{day}-11-00-00" for day in (2, 3))
    receipt = "Name: Ada Lovelace (ada_l)\r\n\r\nFiles:\r\n\tOriginal filename: se4.py\r\n"
    files = {
        f"{old}_se4.py": code("win"),
        f"{old}_helper.py": "",
        f"{new}.txt": f"{receipt}\tFilename: {new}_se41.py\r\n",
        f"{new}_se41.py": code(),
        "HW_2_bob_b_Versuch_2024-03-01-09-00-00_se4.py": code("move"),
    }
    grades = graded(files, name, due=datetime(2024, 3, 2, 23, 59))
    assert grades.export == "Blackboard"
    assert [(it.student, it.id, it.points, it.late) for it in grades] == [
        ("Ada Lovelace", "ada_l", 100, True),
        ("bob_b", "bob_b", 66.67, False),
    ]
    assert "Ada Lovelace_ada_l/se4.py" in sent_files(out)
    assert "Of 2 attempts, the newest (2024-03-03 11:00:00)" in page(out, grades[0])


def test_blackboard_users_whose_names_end_alike_stay_apart(graded):
    graded({"HW_al_b_attempt_2024-03-01-09-00-00_se4.py": code()})
    grades = graded({"HW_bob_b_attempt_2024-03-02-09-00-00_se4.py": code("win")})
    assert summary(grades) == [("al_b", 100, "graded"), ("bob_b", 66.67, "graded")]


@zipped_or_not
def test_gradescope_groups_and_attempts(name, graded, out):
    files = {
        "assignment_1_export/submission_metadata.yml": METADATA,
        "assignment_1_export/submission_9/se4.py": code("win"),
        "assignment_1_export/submission_10/se4.py": code(),
        "assignment_1_export/submission_11/se4.py": code("move", "win"),
    }
    grades = graded(files, name, due=datetime(2024, 3, 2, 7, tzinfo=timezone.utc))
    assert grades.export == "Gradescope"
    assert [(it.student, it.id, it.points, it.late) for it in grades] == [
        ("Ada Lovelace", "007", 66.67, True),
        ("No: Id", "no@example.org", 66.67, True),
        ("submission_11", "submission_11", 33.33, False),
    ]
    assert "Of 2 attempts, the newest (2024-03-01 23:30:00)" in page(out, grades[0])
    assert "whose submission_11 is" in grades.warnings[0]


@pytest.mark.parametrize("text", ["a: [", "- 1", "", "submission_1: 3"])
def test_damaged_metadata_is_explained(text, graded):
    with pytest.raises(ValueError, match=r"submission_metadata.yml is damaged"):
        graded({"submission_metadata.yml": text, "submission_1/se4.py": code()})


@zipped_or_not
def test_a_folder_or_file_for_each(name, graded, out):
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.writestr("project/se4.py", code("win"))
    files = {
        "ada/src/se4.py": code(),
        "bob.py": code("move"),
        "test_bob.py": "",
        "cy.zip": inner.getvalue(),
        "di_se4.py": code("move", "win"),
        "ed.ipynb": "{}",
        "se4.py": code(by="the instructor"),
        "README.md": "",
        "test_walls.py": "",
    }
    grades = graded(files, name)
    expected = {"ada": 100, "bob": 66.67, "cy": 66.67, "di": 33.33, "ed": 0}
    assert {it.id: it.points for it in grades} == expected
    assert "bob/test_bob.py" in sent_files(out)
    assert grades.warnings == ("Taken for nobody's work: se4.py, test_walls.py, README.md.",)


def test_game_and_player_files_are_paired(graded, out):
    names = ["ada_game.py", "ada_player.py", "game-bob.py", "player-bob.py", "endgame.py"]
    grades = graded(dict.fromkeys(names, code()), assignment="tictactoe")
    assert [it.id for it in grades] == ["ada", "bob", "endgame"]


@pytest.mark.parametrize("files", [["ada/se4.py", "ada/grid.py"], ["ada/se4.py", "ada/tests/t.py"]])
def test_a_class_of_one_is_not_split(files, graded):
    assert summary(graded(dict.fromkeys(files, code()))) == [("ada", 100, "graded")]


def test_an_empty_folder_is_missing_and_the_results_are_nobodys(graded, tmp_path):
    (tmp_path / "bob").mkdir()
    for _ in range(2):
        grades = graded({"ada/se4.py": code()}, ".")
        assert summary(grades) == [("ada", 100, "graded"), ("bob", None, "missing")]


def test_one_students_odd_tree_stops_nobody(graded):
    files = {
        "deep/" + "a/" * 1500 + "se4.py": code(),
        "clash/se4.py": code(),
        "clash/data": "",
        "clash/data/inside.txt": "",
        "huge/se4.py": "#" * 2**21,
        **{f"many/{number}.txt": "" for number in range(5001)},
    }
    assert summary(graded(files)) == [
        ("clash", 100, "graded"),
        ("deep", 100, "graded"),
        ("huge", 0, "review"),
        ("many", 0, "review"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems store no such name")
def test_a_name_that_is_not_utf8(graded):
    for _ in range(2):
        assert graded({"Zo\udceb/se4\udceb.py": code()}, "export")[0].points == 100


def test_names_stay_text(graded, out):
    names = [
        "=1+1",
        "<img src=x onerror=alert(1)>",
        "CON",
        "con",
        "a#b%20?",
        "é" * 300,
        "..",
        "\x1b",
    ]
    grades = graded({f"{name}/se4.py": code("win", by=f"<script>{name}") for name in names})
    assert sorted(it.student for it in grades) == sorted(names)
    assert len({it.feedback.casefold() for it in grades}) == len(names)
    assert all((out / it.feedback).resolve().parent == out / "feedback" for it in grades)
    assert "'=1+1" in [row[0] for row in book(out)]
    for file in out.rglob("*.html"):
        assert not re.search("<img|<script>[^\n]|\x1b", file.read_text("utf-8"))


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
@pytest.mark.parametrize("around", ["", "class"])
def test_a_link_leads_to_nobody_elses_work(around, graded, tmp_path):
    folder = write(tmp_path / "export" / around, {"ada/se4.py": code(), "bob/README": ""})
    (folder / "bob" / "se4.py").symlink_to("../ada/se4.py")
    (folder / "cy.py").symlink_to("nowhere")
    grades = graded({}, "export")
    assert summary(grades) == [("ada", 100, "graded"), ("bob", 0, "review"), ("cy", 0, "review")]
    assert "is a link" in grades[1].review[0]
