import itertools
import random
from types import SimpleNamespace
from unittest import mock

import pytest
from assignments.helpers import cells, plain_minimax, tictactoe, unfinished_positions
from plyground.tictactoe import (
    GeniusComputerPlayer,
    Player,
    SmartComputerPlayer,
    TicTacToe,
    utility,
)

SMART = {letter: SmartComputerPlayer(letter) for letter in "XO"}


def assert_agrees_with_plain_minimax(board, letter):
    state = SimpleNamespace(board=list(board))
    square, value = plain_minimax(board, letter)
    assert SMART["X"].minimax(state, letter) == {"position": square, "score": value}, board
    assert SMART["O"].minimax(state, letter) == {"position": square, "score": -value}, board
    assert state.board == list(board)


def test_it_is_a_player_under_both_names():
    assert GeniusComputerPlayer is SmartComputerPlayer
    assert isinstance(SMART["X"], Player)
    assert vars(SmartComputerPlayer(letter="O")) == {"letter": "O"}
    assert Player("X").get_move(TicTacToe()) is None


def test_it_is_optimal_in_every_unfinished_position():
    assert len(unfinished_positions()) == 4520
    for board, letter in unfinished_positions().items():
        assert_agrees_with_plain_minimax(board, letter)
        if board.strip():
            assert SMART[letter].get_move(tictactoe(board)) == plain_minimax(board, letter)[0]


def test_it_is_right_on_every_board_reachable_or_not():
    for board, letter in itertools.product(itertools.product(" XO", repeat=9), "XO"):
        assert_agrees_with_plain_minimax("".join(board), letter)


def test_odd_strings_are_squares_that_nobody_owns():
    rng = random.Random(1)
    for _ in range(300):
        assert_agrees_with_plain_minimax("".join(rng.choices("   XO#", k=9)), rng.choice("XO"))


def test_lower_case_letters_play_each_other():
    answer = SmartComputerPlayer("o").minimax(state=tictactoe("xx./oo./x.."), player="o")
    assert answer == {"position": 5, "score": 4}


def test_it_opens_in_a_random_corner():
    random.seed(1)
    openings = [SMART["X"].get_move(TicTacToe()) for _ in range(50)]
    assert set(openings) == {0, 2, 6, 8}
    random.seed(1)
    assert [SMART["X"].get_move(game=TicTacToe()) for _ in range(50)] == openings


def test_a_finished_game_has_no_move():
    assert SMART["O"].get_move(tictactoe("XXX/OO./...")) is None


def test_get_move_asks_an_overriding_minimax():
    class Stubborn(SmartComputerPlayer):
        def minimax(self, state, player):
            return {"position": 7, "score": 0}

    game, patched = tictactoe("X../.../..."), SmartComputerPlayer("O")
    assert Stubborn("O").get_move(game) == 7
    with mock.patch.object(patched, "minimax", return_value={"position": 5}) as minimax:
        assert patched.get_move(game) == 5
    minimax.assert_called_once_with(game, "O")


@pytest.mark.parametrize(
    ("board", "expected"),
    [("XXX/OO./...", 5), ("OOO/XX./X..", -4), ("XOX/OXO/OXX", 1), ("XOX/XOO/OXX", 0), ("." * 9, 0)],
)
def test_utility_is_the_texts_formula(board, expected):
    assert utility(tictactoe(board)) == utility(state=cells(board)) == expected


def test_mistakes_are_explained():
    with pytest.raises(ValueError, match="'X' or 'O'"):
        SMART["X"].minimax(TicTacToe(), "Z")
    with pytest.raises(ValueError, match="'X' or 'O'"):
        SmartComputerPlayer("Z").get_move(tictactoe("X../.../..."))
    with pytest.raises(TypeError, match="board"):
        SMART["X"].minimax(None, "X")
    with pytest.raises(ValueError, match="9 cells"):
        utility(tictactoe("." * 16))
