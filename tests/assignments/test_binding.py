"""The three ways to run a course's own tests against plyground."""

import pytest
from assignments.helpers import python

NAMES = ["BuildersGame", "se4", "game", "player"]
COURSE_TEST = """
import os, sys, unittest
from unittest import mock
sys.path.insert(0, os.getcwd())
import se4
from BuildersGame import BuildersGame
from game import TicTacToe, play
from player import GeniusComputerPlayer, RandomComputerPlayer

class Course(unittest.TestCase):
    @mock.patch("game.time.sleep")
    @mock.patch("player.random.choice", min)
    def test_everything(self, sleep):
        self.assertEqual(BuildersGame().get_current_state(), "UNFINISHED")
        self.assertTrue(se4.Board().valid_move(0, 0))
        players = RandomComputerPlayer("X"), GeniusComputerPlayer("O")
        self.assertEqual(play(TicTacToe(), *players), "O")

if __name__ == "__main__":
    unittest.main()
"""


@pytest.fixture
def course(tmp_path):
    """A folder with a course's tests, and a student's broken files beside them."""
    (tmp_path / "test_course.py").write_text(COURSE_TEST)
    for name in NAMES:
        (tmp_path / f"{name}.py").write_text("raise RuntimeError('the local file')")
    return tmp_path


def run(*args, **options):
    return python("-m", "plyground", "run", *args, **options)


def test_pytest_binds_the_names_before_conftest_and_says_so(course):
    (course / "conftest.py").write_text("import game")
    result = python("-m", "pytest", "--plyground", cwd=course)
    assert "1 passed" in result.stdout
    assert "BuildersGame, se4, game, player are bound to plyground" in result.stdout


def test_pytest_without_the_flag_tests_the_local_files(course):
    result = python("-m", "pytest", cwd=course)
    assert "RuntimeError: the local file" in result.stdout
    assert "bound to plyground" not in result.stdout


def test_a_missing_file_does_not_pass_silently(tmp_path):
    found = f"import plyground.tictactoe, importlib.util as u; print(*map(u.find_spec, {NAMES}))"
    assert python("-c", found, cwd=tmp_path).stdout == "None None None None\n"


@pytest.mark.parametrize(
    "args",
    [
        ["test_course.py"],
        ["-m", "unittest", "-v"],
        ["-uB", "-X", "utf8", "-Wignore::ImportWarning", "-munittest"],
        ["-c", "import subprocess, sys; subprocess.run([sys.executable, 'test_course.py'])"],
    ],
)
def test_run_is_python_with_the_names_bound(course, args):
    result = run(*args, cwd=course)
    assert (result.returncode, result.stderr.split()[-1]) == (0, "OK")


def test_run_passes_on_arguments_input_and_exit_status(tmp_path):
    (tmp_path / "show.py").write_text("import sys; print(sys.argv[1:], input()); sys.exit(7)")
    result = run("show.py", "--help", "-E", "--", "a b", typed="hello", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (7, "['--help', '-E', '--', 'a b'] hello\n")


def test_run_can_start_an_assignments_program(course):
    assert "Ready to play tic-tac-toe?" in run("-m", "se4", cwd=course).stdout


def test_run_keeps_the_users_own_path_and_sitecustomize(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('theirs')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert run("-c", "import se4; print(se4.SIZE)").stdout.split()[-2:] == ["theirs", "3"]


@pytest.mark.parametrize("flags", [["-E"], ["-uI"], ["-X", "utf8", "-S"]])
def test_run_refuses_options_that_would_unbind_the_names(course, flags):
    result = run(*flags, "test_course.py", cwd=course)
    assert result.returncode == 2
    assert "leave it out" in result.stderr


def test_bind_names_replaces_what_a_notebook_has_imported(course):
    (course / "se4.py").write_text("SIZE = 99")
    cells = (
        "import sys, se4, plyground; plyground.bind_names(); plyground.bind_names(); "
        "import se4; del sys.modules['se4']; import se4; print(se4.SIZE, se4 is plyground.se4)"
    )
    assert python("-c", cells, cwd=course).stdout == "3 True\n"
