"""An id matches only its own kind, and what two people share identifies nobody."""

import pytest
from grading.helpers import CANVAS, book, code, gradescope, override, summary

NOON = "2026-03-03 12:00:00 Z"
MOODLE = {
    "Ada Quill_501_assignsubmission_file/se4.py": code(),
    "Bo Reed_502_assignsubmission_file/se4.py": code("win"),
}
TEAMS = {
    "Team 1_502_assignsubmission_file/se4.py": code(),
    "AB 2_501_assignsubmission_file/se4.py": code("win"),
    "Default group_assignsubmission_file/se4.py": code("move", "win"),
}


def grades_in(out):
    return [row[-1] for row in book(out)[1:]]


@pytest.mark.parametrize("title", ["ID number", "ID", "Username"])
def test_a_participants_number_is_no_other_id(title, graded, out):
    grades = graded(MOODLE, roster=f"{title},Name\n502,Ada Quill\n501,Bo Reed\n")
    assert summary(grades) == [("502", 100, "graded"), ("501", 66.67, "graded")]
    assert "Matched by name" in grades.notes[0]
    graded(MOODLE, roster=f"{title}\n502\n501\n")
    assert grades_in(out) == ["", ""]


@pytest.mark.parametrize(
    ("header", "word", "column"),
    [
        ("Identifier,Full name,Status,Group,Grade,Maximum Grade", "Participant ", None),
        ("ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung", "Teilnehmer/in", "Bewertung"),
    ],
)
def test_a_groups_number_is_no_participants(header, word, column, graded):
    rows = ["501,Ada,,Team 1", "502,Bo,,A/B_2", "503,Cy,,Team 1", "504,Di,,Default group"]
    roster = "\n".join([header, *(f"{word}{row},,3" for row in rows)])
    grades = graded(TEAMS, roster=roster, column=column)
    assert [(it.points, it.status) for it in grades] == [(n, "graded") for n in (3, 2, 3, 1)]


def test_a_group_is_nobodys_where_the_worksheet_names_no_groups(graded, out):
    graded(TEAMS, roster="Identifier,Full name,Maximum Grade,Grade\nParticipant 501,Ada,3,\n")
    assert grades_in(out) == [""]


def test_anonymous_marking_in_moodle(graded):
    roster = "Identifier,Status,Grade,Maximum Grade\nParticipant 7,,,3\nParticipant 8,,,3\n"
    grades = graded({"Participant_8_assignsubmission_file/se4.py": code()}, roster=roster)
    assert summary(grades) == [("7", None, "missing"), ("8", 3, "graded")]


def test_canvass_number_in_a_plain_roster_needs_the_name_to_agree(graded, out):
    files = {"wangwei_2_1_se4.py": code(), "quillada_3_2_se4.py": code("win")}
    graded(files, roster="ID,Name\n1,Wei Wang\n2,Wei Wang\n3,Bo Reed\n4,Ada Quill\n")
    assert grades_in(out) == ["", "100.00", "", "66.67"]


def test_two_rows_of_one_name_get_no_cell_until_an_override(graded, out):
    roster = "Name\nWei Wang\nWei Wang\n"
    grades = graded({"Wei Wang.py": code()}, roster=roster)
    assert grades_in(out) == ["", ""]
    assert "could be Wei Wang #1 or Wei Wang #2" in grades[2].review[0]
    override(
        out,
        'student = "Wei Wang #2"; percent = 100; reason = "Yours."',
        'student = "Wei Wang"; drop = true',
    )
    assert [it.status for it in graded({"Wei Wang.py": code()}, roster=roster)] == [
        "missing",
        "graded",
    ]
    assert grades_in(out) == ["", "100.00"]


def test_two_senders_of_one_name_get_no_cell(graded, out):
    files = {f"Wei Wang_{n}_assignsubmission_file/se4.py": code() for n in (1, 2)}
    grades = graded(files, roster="Name\nWei Wang\n")
    assert (grades_in(out), [it.status for it in grades]) == ([""], ["missing", "review", "review"])


@pytest.mark.parametrize("shared", ["TBD", "N/A", "999999"])
def test_an_id_that_two_rows_share_is_nobodys(shared, graded, out):
    roster = f"SID,Name,Email\n{shared},Ada Quill,a@x.org\n{shared},Bo Reed,b@x.org\n"
    graded(gradescope(("A. Quill", shared, "a@x.org", NOON, code())), roster=roster)
    assert grades_in(out) == ["100.00", ""]
    graded({f"{shared.replace('/', '')}.py": code("win")}, roster=roster)
    assert grades_in(out) == ["100.00", ""]


@pytest.mark.parametrize("shared", ["N/A", "123"])
@pytest.mark.parametrize("addresses", [("a@x.org", "b@x.org"), ("", "")])
def test_two_senders_with_one_sid_stay_two(shared, addresses, graded):
    ada, bo = addresses
    files = gradescope(("Ada", shared, ada, NOON, code()), ("Bo", shared, bo, NOON, code("win")))
    assert [(it.student, it.points) for it in graded(files)] == [("Ada", 100), ("Bo", 66.67)]


def test_a_student_in_two_sections_is_one(graded, out):
    roster = CANVAS + '"Lovelace, Ada",101,007,ada,B,,,\n'
    assert len(graded({"ada_101_1_se4.py": code()}, roster=roster, column="Board")) == 3
    assert [row[6] for row in book(out)[3:]] == ["30.00", "", "", "30.00"]


def test_somebody_elses_sid_earns_them_nothing(graded, out):
    files = gradescope(("Ada Quill", "2", "", NOON, code()))
    grades = graded(files, roster="SID,Name\n1,Ada Quill\n2,Bo Reed\n")
    assert grades_in(out) == ["", ""]
    assert "point to Ada Quill (1) or Bo Reed (2)" in grades[2].review[0]


def test_a_name_is_not_enough_where_the_ids_differ(graded, out):
    files, roster = gradescope(("Ada Quill", "9", "", NOON, code())), "SID,Name\n1,Ada Quill\n"
    assert (graded(files, roster=roster)[0].status, grades_in(out)) == ("review", [""])
    override(out, 'student = "1"; accept = true')
    assert (graded(files, roster=roster)[0].status, grades_in(out)) == ("graded", ["100.00"])


def test_a_namesake_with_another_number_in_canvas_is_another_person(graded):
    grades = graded({"absental_999_1_se4.py": code()}, roster=CANVAS, column="Board")
    assert summary(grades)[2:] == [("103", None, "missing"), ("999", 30, "review")]


def test_an_address_is_no_login_of_somebody_else(graded, out):
    files = gradescope(("John Doe", "", "john@x.org", NOON, code()))
    grades = graded(files, roster="Username,Name\njohn,John Smith\n")
    assert (grades[0].status, grades_in(out)) == ("review", [""])


def test_extra_folders_in_github_classroom_unmatch_only_themselves(graded, out):
    roster = "identifier,github_username\n1,ada-q\n2,bo77\n3,q\n4,cy\n"
    names = ["lab-4-ada-q", "lab-4-bo77", "starter", "lab-solution", "tools"]
    grades = graded({f"all/{name}/se4.py": code() for name in names}, roster=roster)
    assert [it.id for it in grades if it.review] == ["lab-solution", "starter", "tools"]
    graded({"lab-4-cy/se4.py": code("win")}, roster=roster)
    assert grades_in(out) == ["100.00", "100.00", "", "66.67"]


def test_the_end_of_one_folders_name_is_not_enough(graded, out):
    grades = graded({"mary-ann/se4.py": code()}, roster="Username\nann\n")
    assert (grades[0].status, grades_in(out)) == ("review", [""])


def test_a_participant_whose_name_has_changed_is_looked_at(graded, out):
    roster = "Identifier,Full name,Maximum Grade,Grade\nParticipant 501,Ada King,3,\n"
    assert "sent as Ada Quill" in graded(MOODLE, roster=roster)[0].review[0]
    override(out, 'student = "501"; accept = true')
    assert summary(graded(MOODLE, roster=roster))[0] == ("501", 3, "graded")
