"""The instructor's decisions: what each does, and which work it holds for."""

import json
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest
from grading import helpers
from grading.helpers import (
    CANVAS,
    MOODLE,
    book,
    code,
    command,
    gradescope,
    override,
    page,
    pretend_check,
    summary,
    write,
)
from plyground.check import Fault

CLASS = {"ada_101_1_se4.py": code(by="ada"), "zoe_102_2_se4.py": code("win")}
BOARD = {"roster": CANVAS, "column": "Board"}
TEN_A_DAY = "[late]\npercent_per_day = 10"


def test_overrides_show_their_reasons_and_survive_regrading(graded, out):
    graded(CLASS)
    override(
        out,
        'student = 101; percent = 50; reason = "Late & <copied>."',
        'student = "ZOE"; rule = "win"; passed = true; reason = "Unclear text."',
        'student = "Absent, Al"; points = 15; reason = "Shown in class."',
        'student = "nobody"; points = 1; reason = "A slip."',
    )
    for seed in (0, 1):
        grades = graded(CLASS, **BOARD, seed=seed)
        assert [row[6] for row in book(out)[3:]] == ["15.00", "30.00", "15.00"]
        assert {it.status for it in grades} == {"graded"}
        reasons = ["Late &amp; &lt;copied&gt;.", "Unclear text.", "Shown in class."]
        assert all(why in page(out, it) for why, it in zip(reasons, grades, strict=True))
        assert "nobody in overrides.toml was NOT applied" in grades.warnings[0]


def test_the_templates_examples_work(graded, out):
    files = {f"s_{'LATE_' * (n > 102)}{n}_{n}_se4.py": code() for n in range(101, 106)}
    graded(files)
    lines = (out / "overrides.toml").read_text().splitlines()
    examples = [line[2:] for line in lines if " = " in line or line.startswith("# [")]
    (out / "overrides.toml").write_text("\n".join(examples))
    assert [it.points for it in graded(files)] == [100, 90, 88, 100]


def test_points_are_added_and_taken_off(graded, out):
    override(
        out,
        'student = "101"; add = 2; reason = "A bonus."',
        'student = "102"; add = -2; reason = "No docstrings."',
        'student = "102"; add = -30; reason = "No report."',
        'student = "103"; add = 1; reason = "Nothing to add to."',
        'student = "*"; add = 0.5; reason = "The text came late."',
    )
    grades = graded(CLASS, **BOARD)
    assert [(it.points, it.score) for it in grades] == [(32.5, 1), (0, 0), (None, None)]
    assert "took off 2 points:" in page(out, grades[1])
    assert ["Absent, Al" in grades.warnings[0], "Above full" in grades.warnings[1]] == [True, True]


def test_a_dropped_student_leaves_the_results_but_not_the_record(graded, out):
    graded(CLASS, **BOARD)
    write(out, {"feedback/mine.html": "The instructor's own"})
    override(out, 'student = "102"; drop = true')
    assert [it.id for it in graded(CLASS, **BOARD)] == ["101", "103"]
    assert (book(out)[4][6], (out / "submissions/zoe_102/se4.py").exists()) == ("", True)
    assert sorted(it.name[:4] for it in (out / "feedback").iterdir()) == ["ada_", "mine"]


@pytest.fixture
def doubting(monkeypatch):
    """A checker that shows each fault, and asks for a look whenever there is one."""

    def check(path):
        report = pretend_check(path)
        failed = [rule for rule, status in report.status.items() if status == "failed"]
        faults = [
            Fault(it, "", "exception", ("f()",), "1", f"bad {it}", None, "se4.py", 2)
            for it in failed
        ]
        return replace(report, faults=tuple(faults), review=("Look.",) * bool(failed))

    monkeypatch.setattr(helpers, "pretend_check", check)


@pytest.mark.usefixtures("doubting")
def test_a_rule_waived_for_the_class_is_no_fault_and_no_doubt(graded, out):
    files = {**CLASS, "cy_103_3_se4.py": code("move", "win"), "di_104_4_se4.py": code("win")}
    override(
        out,
        'student = "104"; rule = "win"; passed = false; reason = "Not tried."',
        'student = "*"; rule = "win"; passed = true; reason = "Unclear text."',
    )
    ada, cy, di, zoe = grades = graded(files)
    assert [(it.points, it.status) for it in grades] == [
        (100, "graded"),
        (66.67, "review"),
        (66.67, "graded"),
        (100, "graded"),
    ]
    assert ["Unclear text." in page(out, it) for it in (ada, cy, di, zoe)] == [0, 1, 0, 1]
    assert ("bad move" in page(out, cy), "bad win" in page(out, cy)) == (True, False)
    assert "What went wrong" not in page(out, zoe)
    listing = (out / "code/cy_103.html").read_text("utf-8")
    assert ("Breaks move" in listing, "Breaks win" in listing) == (True, False)


@pytest.mark.usefixtures("doubting")
def test_accept_lets_the_checkers_score_in(graded, out):
    assert graded(CLASS)[1].status == "review"
    override(out, 'student = "102"; accept = true')
    assert (graded(CLASS)[1].review, book(out)[2][2]) == ((), "66.67")
    assert 'class="look"' not in (out / "index.html").read_text("utf-8")


@pytest.mark.parametrize("is_applied_first", [True, False])
@pytest.mark.parametrize("first", [{"ada_101_1_se4.py": ""}, {"zoe_102_2_se4.py": code()}])
def test_an_override_does_not_hide_later_work(first, is_applied_first, graded, out):
    zero = 'student = "101"; points = 0; reason = "Nothing came."'
    graded(first, **BOARD)
    override(out, zero)
    if is_applied_first:
        assert summary(graded(first, **BOARD))[0] == ("101", 0, "graded")
    for files in ({"ada_101_3_se4.py": code()}, first):
        grade = graded(files, **BOARD)[0]
        assert (grade.points, book(out)[3][6]) == (30, "")
        assert "written for other work" in grade.review[0]
    override(out, zero, 'student = "101"; accept = true')
    assert summary(graded(first, **BOARD))[0] == ("101", 30, "graded")
    override(out, f"{zero}; {grade.review[0].removesuffix('.').partition('giving it ')[2]}")
    assert summary(graded(first, **BOARD))[0] == ("101", 0, "graded")


def test_an_override_holds_for_the_same_code_and_for_notes_beside_it(graded, out):
    graded(CLASS)
    override(out, 'student = "102"; add = 1; reason = "Tidy."')
    graded(CLASS)
    write(out, {"submissions/zoe_102/notes.txt": "Tidy."})
    assert summary(graded(CLASS))[1] == ("102", 67.67, "graded")
    assert summary(graded({"zoe_102_9_se4-1.py": code("win")}))[1] == ("102", 67.67, "graded")


def test_a_chosen_number_that_comes_to_mean_other_work_is_looked_at(graded, out):
    graded({"ada_101_5_se4.py": code(), "ada_101_6_se4-1.py": code("win")})
    override(out, 'student = "101"; attempt = 1')
    assert graded({"ada_101_4_se4.py": code("move")})[0].status == "review"


@pytest.mark.parametrize(
    ("sent", "points"),
    [
        ("2026-03-03 23:59:30 -0800", 100),
        ("2026-03-04 00:00:00.5 -0800", 90),
        ("2026-03-04 07:59:59 Z", 100),
        ("2026-03-04 23:59:59 -08:00", 90),
        ("2026-03-05 00:00:00 -08", 80),
        ("2026-04-05 00:00:00 +0530", 0),
    ],
)
def test_each_started_day_costs(sent, points, graded, out, tmp_path):
    write(tmp_path / "class.zip", gradescope(("Ada", "1", "", sent, code())))
    override(out, start=TEN_A_DAY)
    options = ["--out", out, "--due", "2026-03-03 23:59 -0800", "--json"]
    (row,) = json.loads(command("grade", "se4", "class.zip", *options, cwd=tmp_path).stdout)
    assert (row["points"], row["late"]) == (points, points < 100)


@pytest.mark.parametrize(
    "due", ['"2026-03-05 23:59"', '"2026-03-05"', "2026-03-05", "2026-03-05T23:59:00"]
)
def test_an_extension_moves_one_students_deadline(due, graded, out):
    files = {f"HW_{user}_attempt_2026-03-06-09-00-00_se4.py": code("win") for user in "abc"}
    total = 'student = "c"; percent = 50; reason = "Final."'
    override(out, f'student = "a"; due = {due}', total, start=TEN_A_DAY)
    grades = graded(files, due=datetime(2026, 3, 3, 23, 59), points=30)
    assert [it.points for it in grades] == [17, 11, 15]
    assert "Being 3 days late cost 9 points" in page(out, grades[1])
    with pytest.raises(ValueError, match="needs to know the deadline"):
        graded(files)


def test_a_bare_late_costs_once_and_an_extension_lifts_it(graded, out):
    override(out, 'student = "102"; due = "2026-03-05 23:59"', start=TEN_A_DAY)
    grades = graded({"ada_LATE_101_1_se4.py": code(), "zoe_LATE_102_2_se4.py": code()})
    assert [(it.points, it.late) for it in grades] == [(90, True), (100, False)]
    assert "Taken to be on time" in grades.warnings[0]


@pytest.mark.parametrize(
    ("delay", "points"), [("2 days", 9.6), ("1 day 3 hours", 9.6), ("5 mins 1 sec", 10.8)]
)
def test_moodles_worksheet_says_how_late(delay, points, graded, out):
    override(out, start=TEN_A_DAY)
    files = {"Ada Lovelace_11_assignsubmission_file/se4.py": code()}
    assert graded(files, roster=MOODLE.replace("2 days", delay))[0].points == points


def test_a_share_in_place_of_a_percent_gets_a_warning(graded, out):
    override(out, 'student = "101"; percent = 0.9; reason = "r"')
    assert "For 90%, write 90." in graded(CLASS).warnings[0]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        (['student = "101"; percent = 5'], "override 1 must give a reason"),
        (['student = "101"; percent = 500; reason = "r"'], "from 0 to 100, not 500"),
        (['student = "101"; percent = "90%"; reason = "r"'], "a number from 0 to 100"),
        (['student = "101"; percent = 87,5'], "decimal point"),
        (['student = "101"; points = nan; reason = "r"'], "must be a number"),
        (['student = "101"; points = 101; reason = "r"'], "points from 0 to 100"),
        (['student = "101"; score = 1; reason = "r"'], "'score', which is none of"),
        (['student = "101"; rule = "wim"; passed = true; reason = "r"'], "try win"),
        (['student = "*"; rule = "wim"; passed = true; reason = "r"'], "try win"),
        (['student = "101"; rule = "win"; reason = "r"'], "needs passed"),
        (['student = "101"; rule = "win"; passed = True'], "line 4.*true or false, in small"),
        (['student = "101"; accept = "true"'], "without quotation marks"),
        (['student = "101"; percent = 5; reason = "r"'] * 2, "two overrides"),
        (['student = "101"; percent = 5; add = 1; reason = "r"'], "sets the whole grade"),
        (['student = "101"; attempt = 2'], "no attempt 2, but only 1"),
        (['student = "101"; due = "03/05/2026"'], 'as in due = "2026-03-05 23:59"'),
        (['student = "101"'], "needs one of accept"),
        (['student = "*"; accept = true'], "whole class"),
        (["accept = true"], "override 1 needs student"),
        (["student = 007"], "line 2.*quotation marks"),
        (['student = "101"; drop = true; [late]; per_day = 1'], "none of percent_per_day"),
        (['student = "101"; drop = true; [[overrides]]'], r"a line that says \[\[override"),
    ],
)
def test_a_wrong_override_is_explained(entries, words, graded, out):
    override(out, *entries)
    with pytest.raises(ValueError, match=f"(?s)overrides.toml: .*{words}"):
        graded(CLASS)


@pytest.mark.parametrize("other", ["accept = true", 'percent = 50; reason = "r"'])
def test_an_override_of_a_chosen_attempt_does_not_hide_a_later_one(other, graded, out):
    files = {"ada_101_1_se4.py": code("win"), "ada_101_2_se4-1.py": code("move", "win")}
    for name, source in files.items():
        graded({name: source})
    override(out, 'student = "101"; attempt = 1', f'student = "101"; {other}')
    assert graded({"ada_101_1_se4.py": code("win")})[0].status == "graded"
    assert "attempt was written for other work" in graded({"ada_101_3_se4.py": code()})[0].review[0]


def test_several_overrides_are_kept_as_the_review_advises(graded, out):
    entries = [f'student = "102"; add = -{n}; reason = "r"' for n in (1, 2)]
    override(out, *entries)
    graded(CLASS)
    assert "giving it attempt = 2" in graded({"zoe_102_3_se4.py": code()})[1].review[0]
    override(out, *(f"{entry}; attempt = 2" for entry in entries))
    assert summary(graded(CLASS))[1] == ("102", 97, "graded")
    override(out, f"{entries[0]}; attempt = 1", f"{entries[1]}; attempt = 2")
    with pytest.raises(ValueError, match="only one attempt counts"):
        graded(CLASS)


@pytest.mark.parametrize(
    ("entry", "status"),
    [("points = 15", "review"), ("add = -5", "review"), ("percent = 50", "graded")],
)
def test_points_are_not_carried_to_other_full_marks(entry, status, graded, out):
    override(out, f'student = "102"; {entry}; reason = "r"')
    graded(CLASS, **BOARD)
    assert graded(CLASS)[1].status == status
    assert summary(graded(CLASS, **BOARD))[1] == ("102", 15, "graded")


@pytest.mark.parametrize("is_applied_first", [True, False])
def test_an_override_does_not_pass_to_another_owner_of_its_number(is_applied_first, graded, out):
    files = {f"{who}_assignsubmission_file/se4.py": code() for who in ("Ada Quill_1", "Bo Reed_2")}
    roster = "Name,ID number\nAda Quill,2\nBo Reed,1\n"
    graded(files)
    override(out, 'student = "1"; drop = true')
    if is_applied_first:
        graded(files)
    with pytest.raises(ValueError, match=r"stood for Ada Quill.*would stand for Bo Reed"):
        graded(files, roster=roster)
    override(out, 'student = "Ada Quill"; drop = true')
    assert [it.student for it in graded(files, roster=roster)] == ["Bo Reed"]
    override(out, 'student = "1"; drop = true')
    assert [it.student for it in graded(files, roster=roster)] == ["Ada Quill"]


@pytest.mark.parametrize("hours", [-8, 1, 9])
def test_a_time_with_no_zone_is_by_the_deadlines_clock(hours, graded, out):
    due = datetime(2026, 3, 3, 23, 59, tzinfo=timezone(timedelta(hours=hours)))
    files = {
        "HW_a_attempt_2026-03-03-23-40-00_se4.py": code(),
        "HW_b_attempt_2026-03-04-00-10-00_se4.py": code(),
    }
    assert [it.late for it in graded(files, due=due)] == [False, True]


@pytest.mark.parametrize("hours", [-8, 1, 9])
def test_an_extension_is_in_the_deadlines_zone(hours, graded, out):
    due = datetime(2026, 3, 3, 23, 59, tzinfo=timezone(timedelta(hours=hours)))
    files = gradescope(
        ("Ada", "1", "", f"2026-03-05 23:40:00 {due:%z}", code()),
        ("Bo", "2", "", f"2026-03-06 00:10:00 {due:%z}", code()),
    )
    override(out, *(f'student = "{n}"; due = "2026-03-05"' for n in (1, 2)), start=TEN_A_DAY)
    grades = graded(files, due=due)
    assert ([it.points for it in grades], grades.warnings) == ([100, 90], ())
    assert "this computer's time zone" in graded(files, due=due.replace(tzinfo=None)).warnings[0]


def test_a_penalty_that_cannot_be_worked_out_is_not_passed_over(graded, out):
    override(out, start=TEN_A_DAY)
    files = {"Ada Lovelace_11_assignsubmission_file/se4.py": code()}
    assert "whether the work was late: Ada Lovelace." in graded(files).warnings[0]
    graded({"Ada Lovelace_11_assignsubmission_file/se4.py": code("win")})
    override(out, 'student = "11"; attempt = 1', start=TEN_A_DAY)
    assert "another may be the one graded: Ada" in graded(files, roster=MOODLE).warnings[0]
