"""grades.csv: plyground overwrites only what it wrote."""

import pytest
from grading.helpers import BLACKBOARD, CANVAS, book, code, command, override, write

CLASS = {"ada_101_1_se4.py": code("win"), "zoe_102_2_se4.py": code()}
AGAIN = {"ada_101_3_se4.py": code()}


def roster(ada="", al=""):
    text = CANVAS.replace("4.50,,", f"4.50,{ada},").replace("al,A,,,", f"al,A,,{al},")
    return {"roster": text, "column": "Board"}


def column(out):
    return [row[6] for row in book(out)[3:]]


def type_in(out, old, new):
    path = out / "grades.csv"
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


@pytest.mark.parametrize("held", ["18.00", "0", "B+"])
def test_a_grade_in_the_roster_is_kept_and_listed_until_replace(held, graded, out):
    grades = graded(CLASS, **roster(held, al="7"))
    assert column(out) == [held, "30.00", "7"]
    assert f"Lovelace, Ada has {held} and not 20.00" in grades.warnings[0]
    for replace in (True, False):
        assert graded(CLASS, **roster(held, al="7"), replace=replace).warnings == ()
        assert column(out) == ["20.00", "30.00", "7"]


@pytest.mark.parametrize("imported", ["20.00", "20", '"20,0"'])
def test_our_own_grade_is_overwritten_when_it_comes_back_in_a_roster(imported, graded, out):
    graded(CLASS, **roster())
    graded(AGAIN, **roster())
    assert (graded(AGAIN, **roster(imported)).warnings, column(out)[0]) == ((), "30.00")


def test_a_grade_that_only_happened_to_equal_ours_is_not_ours(graded, out):
    graded(CLASS, **roster("20"))
    graded(AGAIN, **roster("20"))
    assert column(out)[0] == "20"


@pytest.mark.parametrize("word", ["EX", "Excused"])
def test_an_excused_student_stays_so_and_is_not_missing(word, graded, out):
    grades = graded(CLASS, **roster(word, al=word), replace=True)
    assert (column(out), grades[2].status) == ([word, "30.00", word], "excused")
    assert grades.warnings == ("Excused in the roster, and left so: Lovelace, Ada.",)


def test_a_systems_word_for_no_grade_is_none(graded, out):
    graded({"HW_0042_attempt_2024-03-03-11-00-00_se4.py": code()}, roster=BLACKBOARD)
    assert [row[5] for row in book(out)[1:]] == ["Needs Grading", "6.00"]


@pytest.mark.parametrize("held", ["", "18.00"])
def test_a_student_under_review_gets_no_grade(held, graded, out):
    graded({"ada_101_1_se4.py": ""}, **roster(held), replace=True)
    assert column(out)[0] == held


def test_the_summary_counts_those_held_back(graded, out, tmp_path):
    write(tmp_path / "class.zip", {**CLASS, "ada_101_1_se4.py": ""})
    done = command("grade", "se4", "class.zip", "--out", out, cwd=tmp_path)
    assert "Held back from grades.csv until an override settles them: 1." in done.stdout
    assert [row[2] for row in book(out)[1:]] == ["", "100.00"]


@pytest.mark.parametrize(("options", "at"), [(roster(), (3, 6)), ({"points": 30}, (1, 2))])
def test_a_typed_grade_stays_until_it_is_cleared(options, at, graded, out):
    graded(CLASS, **options)
    type_in(out, "20.00", "25.5")
    for files in (CLASS, AGAIN):
        grades = graded(files, **options)
        assert (book(out)[at[0]][at[1]], "has 25.5" in grades.warnings[-1]) == ("25.5", True)
    type_in(out, "25.5", "")
    graded(CLASS, **options)
    assert book(out)[at[0]][at[1]] == "30.00"


def test_replace_overwrites_a_typed_grade_and_keeps_a_copy(graded, out):
    graded(CLASS, **roster())
    type_in(out, "20.00", "25")
    graded(CLASS, **roster(), replace=True)
    assert (column(out)[0], b",25," in (out / "grades-1.csv").read_bytes()) == ("20.00", True)


def test_a_later_change_in_the_learning_system_outranks_a_typed_grade(graded, out):
    graded(CLASS, **roster("18"))
    type_in(out, ",18,", ",25,")
    graded(CLASS, **roster("18"))
    assert column(out)[0] == "25"
    graded(CLASS, **roster("27"))
    assert column(out)[0] == "27"


def test_a_file_that_excel_has_sorted_and_saved_keeps_only_what_was_typed(graded, out):
    graded(CLASS, **roster())
    header, *others, ada, zoe, al = book(out)
    ada[6], zoe[6], al[6] = "20", "30", "12,5"
    text = "".join(f"{';'.join(row)}\r\n" for row in [header, *others, al, zoe, ada])
    (out / "grades.csv").write_bytes(text.encode("cp1252"))
    override(out, 'student = "102"; points = 1; reason = "r"')
    graded(AGAIN, **roster())
    assert column(out) == ["30.00", "1.00", "12,5"]


def test_a_file_that_cannot_be_merged_is_kept_beside_the_new_one(graded, out):
    graded(CLASS)
    (out / "grades.csv").write_text("my own notes")
    assert "kept as grades-1.csv" in graded(CLASS).warnings[0]
    assert (out / "grades-1.csv").read_text() == "my own notes"


def test_a_typed_grade_moves_into_a_roster_only_if_the_full_marks_are_the_same(graded, out):
    graded(CLASS, points=30)
    type_in(out, "20.00", "25")
    graded(CLASS, **roster())
    assert column(out)[0] == "25"
    assert "101 had 25 out of 30" in graded(CLASS, roster=CANVAS, column="Quiz").warnings[0]


def test_a_grade_typed_for_one_of_two_namesakes_stays_theirs(graded, out):
    options = {"roster": "My class\nName,Room\nWei Wang,A\nWei Wang,B\n"}
    graded(CLASS, **options)
    type_in(out, "B,", "B,90")
    graded(CLASS, **options)
    assert book(out)[1:] == [["Wei Wang", "A", ""], ["Wei Wang", "B", "90"]]


def test_a_grade_belongs_to_its_column(graded, out):
    both = CANVAS.replace("5.00,30.00", "30.00,30.00")
    graded(CLASS, roster=both, column="Board")
    type_in(out, "-1,30.00", "-1,25")
    grades = graded(AGAIN, roster=both.replace("4.50", "20").replace("-1", ""), column="Quiz")
    assert [row[5] for row in book(out)[3:]] == ["20", "30.00", ""]
    assert "102 had 25 out of 30 in Board (78)" in grades.warnings[1]
    graded(AGAIN, roster=both, column="Board")
    assert column(out) == ["30.00", "25", ""]


def test_a_grade_typed_for_a_dropped_student_does_not_go_unsaid(graded, out):
    graded(CLASS, **roster())
    type_in(out, "20.00", "25")
    override(out, 'student = "101"; drop = true')
    assert "101 had 25" in graded(CLASS, **roster()).warnings[1]


def test_each_grade_that_an_import_would_change_is_listed(graded, out):
    def changes(grades):
        return [note.partition(": ")[2] for note in grades.notes if "Importing" in note]

    graded(CLASS, **roster())
    assert changes(graded(CLASS, **roster("20"))) == []
    assert changes(graded(AGAIN, **roster("20"))) == ["Lovelace, Ada from 20 to 30.00."]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (roster(), "column went from Board (78) to none; full marks went from 30 to 100"),
        ({"weights": {"win": 3}}, "--weight went from win=3 to none"),
        ({"seed": 7}, "--seed went from 7 to 0"),
    ],
)
def test_a_forgotten_option_is_named(options, words, graded):
    assert [graded(CLASS, **options).warnings for _ in range(2)] == [(), ()]
    assert words in graded(CLASS).warnings[0]
