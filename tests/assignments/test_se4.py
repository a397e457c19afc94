import itertools
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from assignments.helpers import has_line, printed, python, se4_board
from plyground import se4
from plyground.se4 import Board, Player

X, O = Player("C-3PO", "X"), Player("R2-D2", "O")  # noqa: E741


def test_a_player_has_a_name_and_a_symbol():
    assert vars(Player(name="C-3PO", symbol="X")) == {"name": "C-3PO", "symbol": "X"}
    assert repr(O) == "Player('R2-D2', 'O')"


def test_a_new_board_is_a_real_list_of_separate_lists():
    board = Board()
    assert se4.SIZE == 3
    assert type(board.board) is list
    assert vars(board) == {"board": [[" "] * 3] * 3}
    board.board[0][0] = "X"
    assert board.board == [["X", " ", " "], [" "] * 3, [" "] * 3]
    assert not board.valid_move(0, 0)
    assert Board().valid_move(0, 0)


def test_repr_is_the_texts_picture():
    assert "__repr__" in Board.__dict__
    assert repr(se4_board(".../.XO/...")) == "\n| | | |\n--+-+--\n| |X|O|\n--+-+--\n| | | |"


def test_the_texts_examples_of_valid_move_and_move():
    board = se4_board(".../.XO/...")
    rows = board.board
    for row, col in [(1, 1), (1, 2), (1, 4), (-1, 0), (0, 10**30)]:
        assert board.valid_move(row, col) is False
    assert board.valid_move(0, 0) is True
    assert board.valid_move(row=np.int8(0), col=1) is True
    assert board.move(2, 2, X) is None
    assert board.move(row=0, col=0, player=O) is None
    assert board.board is rows
    assert rows == se4_board("O../.XO/..X").board


@pytest.mark.parametrize(
    ("text", "winners"),
    [(".OX/OX./X.O", [True, False]), (".XO/XXX/OOO", [True, True]), ("XOX/OXO/OXO", [False] * 2)],
)
def test_the_texts_examples_of_winner(text, winners):
    assert [se4_board(text).winner(player) for player in (X, O)] == winners


def test_winner_on_every_board():
    board = Board()
    for cells in itertools.product(" XO", repeat=9):
        board.board = [list(cells[:3]), list(cells[3:6]), list(cells[6:])]
        assert board.winner(X) is has_line(cells, "X")
        assert board.winner(O) is has_line(cells, "O")


@pytest.mark.parametrize("symbol", ["@", "x", "é", "🙂", "long", np.str_("X"), 1000])
def test_any_symbol_and_any_player_object_work(symbol):
    board, player = Board(), SimpleNamespace(symbol=symbol)
    for col in range(3):
        assert not board.winner(player)
        board.move(1, col, player)
    equal_but_not_the_same = SimpleNamespace(symbol=type(symbol)(repr(symbol).strip("np.str_(')")))
    assert board.winner(player)
    assert board.winner(equal_but_not_the_same)
    assert not board.winner(O)
    assert str(symbol) in repr(board)


def test_a_numpy_board_works():
    board = Board()
    board.board = np.array(se4_board("XX./.../...").board)
    board.move(0, 2, X)
    assert board.winner(X) is True


@pytest.mark.parametrize(
    ("args", "error", "words"),
    [
        ((3, 0, X), IndexError, "0 to 2"),
        ((0, -1, X), IndexError, "0 to 2"),
        ((10**30, 0, X), IndexError, "0 to 2"),
        (("1", 0, X), TypeError, "row must be an integer"),
        ((0, 0, "X"), TypeError, "must be a Player"),
    ],
)
def test_a_refused_move_changes_nothing(args, error, words):
    board = Board()
    with pytest.raises(error, match=words):
        board.move(*args)
    assert board.board == Board().board


@pytest.mark.parametrize(
    "rows", [[], [[" "] * 3] * 2, [[" "] * 3, [" "] * 3, [" "]], None, [1] * 3]
)
def test_a_misshapen_board_is_explained_and_still_has_a_repr(rows):
    board = Board()
    board.board = rows
    with pytest.raises((ValueError, TypeError), match="board"):
        board.winner(X)
    assert repr(rows) in repr(board)


def test_the_program_asks_again_after_any_bad_input_and_announces_the_winner():
    bad_players = ["", "Ada", "Ada XX", "Ada Lovelace X"]
    bad_moves = ["", "1", "a b", "1 2 3", "3 0", "-1 0", "0 0", "9" * 5000 + " 1", "\udcff 1"]
    typed = [*bad_players, "Ada X", "Bob X", "Bob O", "0 0", *bad_moves, "1,0", "0 1", "1 1", "0 2"]
    run = python("-m", "plyground.se4", typed="\n".join(typed))
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith("\nReady to play tic-tac-toe?\n")
    assert run.stdout.count("Player 1: Enter your name and pick your symbol: ") == 5
    assert run.stdout.count("Player 2: Enter your name and pick your symbol: ") == 2
    assert run.stdout.count("Enter your move Bob: ") == len(bad_moves) + 2
    assert run.stdout.endswith("|X|X|X|\n--+-+--\n|O|O| |\n--+-+--\n| | | |\n\nAda wins!\n")


@pytest.mark.parametrize(
    ("squares", "ending"), [("012435768", "It's a tie!"), ("012345768", "Ada wins!")]
)
def test_the_ninth_move_ties_or_wins(squares, ending):
    moves = ["{} {}".format(*divmod(int(square), 3)) for square in squares]
    game = se4.Game()
    with mock.patch("builtins.input", side_effect=["Ada X", "Bob O", *moves]):
        assert printed(game.play).splitlines()[-1] == ending
    assert game.winner is (ending == "Ada wins!")


def test_the_program_ends_cleanly_when_the_input_does():
    run = python("-m", "plyground.se4", typed="Ada X\n")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.endswith("Goodbye.\n")
