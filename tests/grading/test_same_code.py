"""Students whose code is the same but for names, comments and layout."""

import pytest
from grading.helpers import MOODLE, code, command

WORK = """\
class Board:
    def best(self, cells):
        self.top = max(cells)
        return self.top + 1

    def size(self, cells):
        total = len(cells)
        return total
"""
DISGUISED = '''\
"""My own work."""
class Board:

  def best(self, row: list) -> int:  # The highest.
    self.highest = max( row )
    return (self.highest
            + 1)
  def count(self, things):
    """How many."""
    n = len(things); return n
'''
STARTER = """\
class Board:
    def __init__(self):
        self.cells = []

    def move(self, cell):
        \"\"\"Your code here.\"\"\"
        raise NotImplementedError

    def is_full(self):
        return False
"""


def test_a_disguised_copy_is_listed_and_keeps_its_grade(graded, out, tmp_path):
    files = {"ada.py": WORK, "bo/lab.py": DISGUISED, "bo/test_it.py": "def test_it(): ..."}
    files |= {"cy.py": WORK.replace("max", "min"), "di.py": WORK.replace("1", "2"), "ed.py": WORK}
    for _ in range(2):
        grades = graded(files)
        rows = [it.to_dict()["same_code"] for it in grades]
        assert rows == [["bo", "ed"], ["ada", "ed"], [], [], ["ada", "bo"]]
    assert {(it.points, it.status) for it in grades} == {(100, "graded")}
    assert "The same code (1)" in (out / "index.html").read_text("utf-8")
    said = command("grade", "se4", "export.zip", "--out", out, cwd=tmp_path).stdout
    assert said.count("Same code:") == said.count("Same code: ada; bo; ed\n") == 1


def test_a_copy_that_does_not_compile_is_listed(graded):
    broken = WORK.replace("Board:", "Board")
    assert graded({"ada.py": broken, "bo.py": f"\n{broken}"})[0].same_code == ("bo",)


@pytest.mark.parametrize("source", [STARTER, "", code(), f"{WORK}    def win(self): ...\n# loads"])
def test_starter_code_is_left_out(source, graded):
    assert [it.same_code for it in graded({"ada.py": source, "bo.py": source})] == [(), ()]


def test_a_group_does_not_copy_from_itself(graded):
    roster = MOODLE.replace(',,"Submitted', ',Team A,"Submitted')
    grades = graded({"Team A_1_assignsubmission_file/se4.py": WORK}, roster=roster)
    assert [(it.points, it.same_code) for it in grades][:2] == [(12, ()), (12, ())]
