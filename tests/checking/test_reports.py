"""The command, the notebook, the grade book and the scores."""

import csv
import json

import plyground as package
import pytest
from checking.helpers import SOLUTIONS, broken, plyground, solution
from checking.mistakes import BUILDERS
from plyground.check import check, rules

NO_BOUNDS = BUILDERS["no bounds for a build"][1:]


def defined_in_a_cell(source, name):
    namespace = {"__name__": "__main__"}
    exec(compile(source, "<ipython-input-1>", "exec"), namespace)
    return namespace[name]


def test_a_class_is_graded_in_order_and_names_stay_text(tmp_path):
    solution("builders", tmp_path / "=1+1", *NO_BOUNDS)
    solution("builders", tmp_path / "Zoë")
    (tmp_path / "[red]").mkdir()
    done = plyground("check", "builders", "=1+1", "Zoë", "[red]", "--csv", "g.csv", cwd=tmp_path)

    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines()[:3] == [
        "=1+1    96%  off-board",
        "Zoë    100%",
        "[red]    0%  loads",
    ]
    assert "   1  off-board  A call with a row" in done.stdout
    with open(tmp_path / "g.csv", encoding="utf-8-sig", newline="") as file:
        rows = [
            (row["submission"], row["points"], row["off-board"]) for row in csv.DictReader(file)
        ]
    assert rows == [
        ("'=1+1", "96.67", "failed"),
        ("Zoë", "100.0", "passed"),
        ("[red]", "0.0", "unchecked"),
    ]


def test_the_json_is_the_same_in_another_process_and_its_calls_replay(tmp_path):
    folder = solution("builders", tmp_path / "ada", *BUILDERS["only x wins by blocking"][1:])
    done = plyground("check", "builders", folder, "--json", cwd=tmp_path)
    (report,) = json.loads(done.stdout)
    assert report == check("builders", folder).to_dict()
    assert (done.returncode, report["passed"], report["score"]) == (1, False, 28 / 30)

    (fault,) = report["faults"]
    student = defined_in_a_cell((folder / "BuildersGame.py").read_text(), "BuildersGame")
    for game_class, answer in ((package.BuildersGame, "expected"), (student, "got")):
        namespace = {"BuildersGame": game_class}
        exec("\n".join(fault["calls"][:-1]), namespace)
        assert repr(eval(fault["calls"][-1], namespace)) == fault[answer]


def test_weights_set_the_score_and_zero_leaves_a_rule_out(tmp_path):
    folder = solution("builders", tmp_path, *NO_BOUNDS)
    assert check("builders", folder, weights={"off-board": 29}).score == 0.5
    report = check("builders", folder, weights={"off-board": 0})
    assert (report.passed, report.score, report.faults) == (True, 1, ())


def test_the_spelling_of_the_states_can_be_pinned():
    report = check("builders", SOLUTIONS / "builders_objects", states="playerA_WON")
    assert broken(report) == ["state-names"]
    assert report.faults[0].got in ("'X_WON'", "'O_WON'")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "builders"], "Name a submission"),
        (["check", "builders", "absent.py"], "there is no file or folder absent.py"),
        (["check", "se4", ".", "--weight", "climb=2"], "its rules are loads, empty-board"),
        (["check", "se4", ".", "--weight", "move"], "like loads=2"),
        (["check", "se4", ".", "--weight", "move=nan"], "must be from 0"),
        (["check", "se4", ".", "--states", "X_WON"], "only builders"),
        (["check", "se4", ".", "--csv", "se4.py"], "looks like a submission"),
        (["check", "se4", ".", ".", "--gradescope", "r.json"], "one submission"),
        (["autograder", "se4", "--points", "0"], "points must be above 0"),
    ],
)
def test_a_wrong_call_is_explained(arguments, words, tmp_path):
    done = plyground(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert words in done.stderr


def test_a_class_from_a_cell_is_checked_and_drawn():
    source = (SOLUTIONS / "builders" / "BuildersGame.py").read_text()
    source = source.replace("class BuildersGame", "class Mine")
    source = source.replace("[build_c] < 4", "[build_c] < 4 or {}['<b>']")
    report = check("builders", defined_in_a_cell(source, "Mine"))
    (fault,) = report.faults
    assert (fault.rule, fault.got, fault.line) == ("tower-height", "KeyError: '<b>'", 57)
    html = report._repr_html_()
    assert "<svg" in html
    assert "KeyError: &#39;&lt;b&gt;&#39;" in html


def test_only_what_a_cell_gives_is_counted():
    player = defined_in_a_cell(
        "class First:\n"
        "    def __init__(self, letter): pass\n"
        "    def get_move(self, game): return game.available_moves()[0]",
        "First",
    )
    report = check("tictactoe", package.TicTacToe, player)
    assert broken(report)[:2] == ["minimax-x", "minimax-o"]
    assert "play" not in report.status
    with pytest.raises(TypeError, match="without parentheses"):
        check("tictactoe", package.TicTacToe())


@pytest.mark.parametrize("assignment", ["builders", "se4", "tictactoe"])
def test_the_manual_lists_every_rule_with_its_weight(assignment):
    manual = (SOLUTIONS.parents[2] / "docs" / "check.md").read_text("utf-8")
    section = manual.split(f"### {assignment}\n")[1].split("\n#")[0]
    for rule in rules(assignment):
        assert f"| `{rule.name}` | {rule.weight} |" in section
