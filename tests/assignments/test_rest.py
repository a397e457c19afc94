import random

import pytest
from assignments.helpers import plain_minimax, unfinished_positions
from plyground import IllegalMoveError, InvalidMoveError
from plyground.rest import Game, Move

DUPLICATE = "Tic Tac Toe duplicate move violation"
SERIES = "Tic Tac Toe series violation; two {} moves cannot be made in a row"


def game_of(text):
    return Game([Move(move) for move in text.split()])


def test_a_move_has_a_symbol_and_coordinates():
    for square in range(9):
        move = Move(f"{square}O")
        assert (move.square, move.symbol, move.Symbol) == (square, "o", "o")
        assert move.coordinates == (move.Coordinates.X, move.Coordinates.Y) == divmod(square, 3)
        assert (str(move), repr(move)) == (f"{square}o", f"Move('{square}o')")


def test_moves_are_equal_when_their_squares_are():
    assert Move("4x") == Move("4O")
    assert Move("4x").Equals(Move("4o"))
    assert not Move("4x").Equals(None)
    assert Move("4x") != Move("5x")
    assert Move("4x") != "4x"
    assert len({Move("4x"), Move("4o"), Move(" 5x\n")}) == 2


@pytest.mark.parametrize("text", ["", "4", "x", "9x", "4z", "x4", "44x", "-1x", "4xo", "é", "٤x"])
def test_text_that_is_no_move(text):
    with pytest.raises(InvalidMoveError, match="such as '4x'"):
        Move(text)


def test_a_new_game_is_empty():
    game = Game()
    assert game.moves == game.Moves == []
    assert game.winner is game.Winner is game.game_over() is game.GameOver() is None
    assert game.grid == [[0] * 3] * 3


@pytest.mark.parametrize(
    ("moves", "message"),
    [("0x 1x", SERIES.format("x")), ("0O 1o", SERIES.format("o")), ("5O 5o", DUPLICATE)],
)
def test_the_violations_keep_the_texts_words(moves, message):
    with pytest.raises(IllegalMoveError) as raised:
        game_of(moves)
    assert str(raised.value) == message

    first, second = moves.split()
    game = game_of(first)
    with pytest.raises(IllegalMoveError, match=message):
        game.ExecuteMove(move=Move(second))
    assert game.moves == [Move(first)]


@pytest.mark.parametrize(
    ("moves", "winner"),
    [
        ("0X 5o 1x 8o 2x", "x"),
        ("0o 5x 1o 8x 2o", "o"),
        ("1X 5o 4x 8o 7x", "x"),
        ("6o 5x 4o 8x 2O", "o"),
        ("8X 5o 4x 2o 0x", "x"),
    ],
)
def test_the_winner_is_current_after_every_move(moves, winner):
    assert game_of(moves).Winner == winner
    game = Game()
    for move in moves.split():
        assert game.winner is None
        assert game.execute_move(move) is None
    assert game.winner == game.game_over() == game.GameOver() == winner


def test_moves_after_a_win_are_dropped_by_the_constructor_and_refused_by_execute_move():
    game = game_of("0x 3o 1x 4o 2x 5o 5o")
    assert (len(game.moves), game.winner) == (5, "x")
    with pytest.raises(IllegalMoveError, match="x has won"):
        game.execute_move(Move("5o"))
    assert game.grid == [[1, 1, 1], [-1, -1, 0], [0, 0, 0]]


@pytest.mark.parametrize("moves", ["0x 3o 1x 4o 2x", "0x 1o 2x 4o 3x 5o 7x 6o 8x"])
def test_a_finished_game_has_no_response(moves):
    game = game_of(moves)
    assert game.random_response() is game.simple_response() is game.expert_response() is None
    assert game.RandomResponse() is game.SimpleResponse() is game.ExpertResponse() is None


def test_moves_is_a_real_list():
    game = game_of("0x 3o 1x 4o 2x")
    game.moves.pop()
    assert game.winner is None
    game.Moves = [Move("4o")]
    assert game.moves is game.Moves
    assert game.random_response().symbol == "x"


def test_the_random_response_is_any_empty_square():
    random.seed(1)
    game = game_of("4o 0x")
    assert {str(game.random_response()) for _ in range(200)} == {f"{n}o" for n in "1235678"}
    assert len(game.moves) == 2
    assert Game().random_response().symbol == "x"


def test_the_simple_response_wins_or_else_blocks_or_else_is_random():
    random.seed(1)
    assert str(game_of("0x 3o 1x 4o 8x").simple_response()) == "5o"
    assert str(game_of("0x 4o 1x").simple_response()) == "2o"
    assert len({game_of("0x").simple_response() for _ in range(200)}) == 8


@pytest.mark.parametrize(("first", "second"), ["xo", "ox"])
def test_the_expert_response_is_optimal_whoever_starts(first, second):
    for board, letter in unfinished_positions().items():
        marks = [
            iter([f"{square}{symbol}" for square in range(9) if board[square] == mark])
            for mark, symbol in [("X", first), ("O", second)]
        ]
        game = Game(next(marks[ply % 2]) for ply in range(9 - board.count(" ")))
        if game.moves:
            symbol = first if letter == "X" else second
            assert str(game.expert_response()) == f"{plain_minimax(board, letter)[0]}{symbol}"


@pytest.mark.parametrize("moves", ["0x", 5, [5], [None]])
def test_what_is_not_a_list_of_moves_is_a_type_error(moves):
    with pytest.raises(TypeError, match="Move"):
        Game(moves)
