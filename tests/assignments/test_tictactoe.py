import itertools
from unittest import mock

import numpy as np
import pytest
from assignments.helpers import LINES, cells, printed, python, tictactoe
from plyground.tictactoe import (
    HumanPlayer,
    Player,
    RandomComputerPlayer,
    SmartComputerPlayer,
    TicTacToe,
    play,
)


def scripted(*squares):
    return mock.Mock(**{"get_move.side_effect": squares})


def test_a_new_game():
    game = TicTacToe()
    assert vars(game) == {"board": [" "] * 9, "current_winner": None}
    assert TicTacToe.make_board() == game.make_board() == [" "] * 9
    assert game.available_moves() == list(range(9))
    assert (game.empty_squares(), game.num_empty_squares()) == (True, 9)


def test_printing():
    game = tictactoe("X../.O./..X")
    assert printed(game.print_board) == "| X |   |   |\n|   | O |   |\n|   |   | X |\n"
    assert printed(TicTacToe.print_board_nums) == "| 0 | 1 | 2 |\n| 3 | 4 | 5 |\n| 6 | 7 | 8 |\n"
    with mock.patch("builtins.print") as fake_print:
        game.print_board()
    assert fake_print.call_args_list[1] == mock.call("|   | O |   |")
    assert "|   | O |   |" in repr(game)


def test_the_number_of_games_and_of_each_result():
    game, results = TicTacToe(), {"X": 0, "O": 0, None: 0}

    def explore(letter, other):
        for square in game.available_moves():
            game.make_move(square, letter)
            if game.current_winner or not game.empty_squares():
                results[game.current_winner] += 1
            else:
                explore(other, letter)
            game.board[square], game.current_winner = " ", None

    explore("X", "O")
    assert results == {"X": 131184, "O": 77904, None: 46080}


def test_winner_looks_at_the_lines_through_the_square():
    game = TicTacToe()
    for board in itertools.product(" X", repeat=9):
        game.board = list(board)
        lines = [line for line in LINES if all(board[square] == "X" for square in line)]
        for square in range(9):
            assert game.winner(square, "X") is any(square in line for line in lines)
            assert game.winner(square=square, letter="O") is False


def test_one_letter_may_keep_moving_and_play_goes_on_after_a_win():
    game = TicTacToe()
    assert all(game.make_move(square, "O") for square in np.arange(3))
    assert game.current_winner == "O"
    assert game.make_move(square=3, letter="X") is True
    assert game.make_move(3, "O") is False
    assert game.current_winner == "O"
    assert game.make_move(4, "X") and game.make_move(5, "X")  # noqa: PT018
    assert (game.board, game.current_winner) == (cells("OOO/XXX/..."), "X")


def test_odd_strings_fill_a_square_and_any_letter_can_win():
    game = TicTacToe()
    game.board[:6] = ["", "x", "X ", "0", None, "\ud800"]
    assert (game.available_moves(), game.num_empty_squares()) == ([6, 7, 8], 3)
    assert game.make_move(0, "X") is False
    for square in (6, 7, 8):
        game.make_move(square, "".join(["A", "da"]))
    assert game.current_winner == "Ada"
    assert "None" in repr(game)


@pytest.mark.parametrize("square", [-1, 9, 256, 10**30, -(10**30), np.int64(9)])
def test_a_square_outside_the_board_is_an_index_error(square):
    game = TicTacToe()
    for method in (game.make_move, game.winner):
        with pytest.raises(IndexError, match="0 to 8"):
            method(square, "X")
    assert vars(game) == vars(TicTacToe())


@pytest.mark.parametrize("square", ["4", 4.0, None])
def test_a_square_that_is_not_an_integer_is_a_type_error(square):
    with pytest.raises(TypeError, match="square must be an integer"):
        TicTacToe().make_move(square, "X")


def test_a_board_of_the_wrong_length_is_refused_and_left_alone():
    game = tictactoe("....")
    with pytest.raises(ValueError, match="9 cells"):
        game.make_move(0, "X")
    assert game.board == [" "] * 4


def test_overrides_and_patches_are_called_as_in_the_texts_class():
    class CornerWins(TicTacToe):
        @staticmethod
        def make_board():
            return cells(".../.#./...")

        def winner(self, square, letter):
            return square == 0

    game = CornerWins()
    assert game.num_empty_squares() == 8
    game.make_move(0, "O")
    assert game.current_winner == "O"

    for on_class in (False, True):
        game = TicTacToe()
        with mock.patch.object(TicTacToe if on_class else game, "winner") as winner:
            game.make_move(4, "X")
        winner.assert_called_once_with(4, "X")
        assert game.current_winner == "X"
        assert game.winner(4, "X") is False


def test_play_prints_each_move_and_the_winner():
    with mock.patch("time.sleep") as sleep:
        output = printed(lambda: play(TicTacToe(), scripted(4, 0, 8), scripted(4, 1, 2)))
    assert output.startswith("| 0 | 1 | 2 |\n")
    assert "X makes a move to square 4\n|   |   |   |\n|   | X |   |\n" in output
    assert output.count("O makes a move") == 2
    assert output.endswith("\nX wins!\n")
    sleep.assert_not_called()


def test_play_returns_the_winner_or_none(capsys):
    assert play(TicTacToe(), scripted(0, 1, 8), scripted(3, 4, 5), print_game=False) == "O"
    assert capsys.readouterr().out == ""
    assert play(TicTacToe(), SmartComputerPlayer("X"), SmartComputerPlayer("O")) is None
    assert capsys.readouterr().out.endswith("\nIt's a tie!\n")


def test_play_leaves_a_won_game_alone():
    game = tictactoe("OO./XX./...")
    game.make_move(2, "O")
    assert play(game, scripted(), scripted(), False) == "O"


def test_play_sleeps_when_asked():
    with mock.patch("time.sleep") as sleep:
        play(TicTacToe(), scripted(0, 1, 2), scripted(3, 4), False, delay=0.8)
    assert sleep.call_args_list == [mock.call(0.8)] * 4


def test_play_explains_a_player_that_never_moves():
    with pytest.raises(TypeError, match=r"Player\.get_move returned None"):
        play(TicTacToe(), Player("X"), Player("O"), False)
    stubborn = mock.Mock(**{"get_move.return_value": 4})
    with pytest.raises(ValueError, match="taken square for O"):
        play(TicTacToe(), stubborn, stubborn, False)


def test_the_random_player_uses_pythons_random():
    with mock.patch("random.choice", return_value=7) as choice:
        assert RandomComputerPlayer("O").get_move(tictactoe("XOX/OX./...")) == 7
    choice.assert_called_once_with([5, 6, 7, 8])


def test_a_person_is_asked_again(capsys):
    with mock.patch("builtins.input", side_effect=["", "$", "9", "-1", "0", "4.0", " 4 "]):
        assert HumanPlayer("O").get_move(tictactoe("X../.../...")) == 4
    assert capsys.readouterr().out == "Invalid square. Try again.\n" * 6


def test_the_program_says_that_the_computer_has_won():
    run = python("-m", "plyground.tictactoe", typed="\n".join("?\udcff135702468"))
    assert (run.returncode, run.stderr) == (0, "")
    assert "Invalid square. Try again." in run.stdout
    assert run.stdout.endswith("X wins!\nThe computer has won.\n")


def test_the_program_says_that_it_is_a_draw():
    start = (
        "import random, runpy; random.choice = min; "
        "runpy.run_module('plyground.tictactoe', run_name='__main__')"
    )
    run = python("-c", start, typed="4\n2\n3\n7\n")
    assert run.stdout.endswith("It's a tie!\nThe game is a draw.\n")


def test_the_program_ends_cleanly_when_the_input_does():
    run = python("-m", "plyground.tictactoe")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.endswith("Goodbye.\n")
