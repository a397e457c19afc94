import pytest
from grading import helpers
from grading.helpers import write
from plyground import check
from plyground.grading import grade


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results"


@pytest.fixture
def graded(tmp_path, out, monkeypatch):
    """Grades these files with a checker that runs nothing. test_class.py has the real one."""

    def run(files, name="export.zip", roster=None, assignment="se4", **options):
        if roster is not None:
            options["roster"] = write(tmp_path, {"roster.csv": roster}) / "roster.csv"
        return grade(assignment, write(tmp_path / name, files), out, **options)

    monkeypatch.setattr(check, "check_many", helpers.pretend_check_many)
    return run
