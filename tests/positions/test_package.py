import pickle

import plyground
import pytest
from assignments.helpers import TESTS, cells, python
from plyground import Analysis, Outcome, Position, _core


def test_importing_plyground_loads_nothing_heavy():
    code = "import sys; old = {*sys.modules}; import plyground; print(*{*sys.modules} - old)"
    loaded = {name.split(".")[0] for name in python("-c", code).stdout.split()}
    assert {"plyground"} <= loaded <= {"plyground", "importlib", "types", "warnings"}


def test_the_modules_load_when_they_are_named():
    assert python("-c", "import plyground; print(plyground.se4.SIZE)").stdout == "3\n"
    assert not hasattr(plyground, "chess")


def test_the_sample_pickles_of_format_1_open():
    saved = pickle.loads((TESTS / "samples/objects-v1.pickle").read_bytes())
    moves = ["c3 c4", "b2 d4", "c3 d3 d2"]
    assert saved["Position"] == Position("builders", moves)
    assert saved["Outcome"] == Outcome(None, "full-board")
    assert saved["Analysis"] == Analysis("c3", 5, True, ["c3"], 5, 1)
    assert (saved["BuildersGame"].to_position().moves, saved["BuildersGame"].note) == (
        moves,
        "kept",
    )
    assert saved["Board"]._marks() == (cells(".../..X/..."), 5, [])
    assert vars(saved["se4.Player"]) == {"name": "Ada", "symbol": "X"}
    assert saved["TicTacToe"]._marks() == (cells("OOO/.../..."), 2, [0, 1, 2])
    assert saved["TicTacToe"].current_winner == "O"
    assert list(map(repr, saved["players"])) == [
        "Player('X')",
        "HumanPlayer('X')",
        "RandomComputerPlayer('X')",
        "SmartComputerPlayer('X')",
    ]
    assert repr(saved["rest.Game"]) == "Game([Move('4o'), Move('0x')])"


@pytest.mark.parametrize("obj", [Position("tictactoe"), plyground.BuildersGame()])
def test_a_pickle_from_a_newer_release_is_refused(obj):
    function, (version, *saved), *_ = obj.__reduce__()
    assert (function, version) == (_core._unpickle, 1)
    with pytest.raises(ValueError, match="upgrade plyground"):
        function(version + 1, *saved, "something new")


def test_a_pickle_of_an_impossible_game_is_refused():
    game = plyground.BuildersGame()
    game.initial_placement(2, 2, 1, 2, "x")
    with pytest.raises(plyground.IllegalMoveError):
        pickle.loads(pickle.dumps(game).replace(b"c3 c4", b"c3 c3"))
