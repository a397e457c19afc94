import io
import subprocess
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

from plyground import Board, BuildersGame, TicTacToe

TESTS = Path(__file__).parent.parent
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
OTHER = {"X": "O", "O": "X"}


def printed(function):
    with redirect_stdout(io.StringIO()) as output:
        function()
    return output.getvalue()


def python(*args, typed="", cwd=None):
    """Runs Python, with `typed` as all of its input. Lone surrogates stand for raw bytes."""
    return subprocess.run(
        [sys.executable, *args],
        input=typed,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=120,
    )


def cells(text):
    """The cells of "XO./.../...", in which a dot is an empty square."""
    return list(text.replace("/", "").replace(".", " "))


def tictactoe(text):
    game = TicTacToe()
    game.board = cells(text)
    return game


def se4_board(text):
    board = Board()
    board.board = [cells(row) for row in text.split("/")]
    return board


def placed_builders(cls=BuildersGame):
    game = cls()
    assert game.initial_placement(2, 2, 1, 2, "x")
    assert game.initial_placement(0, 1, 4, 2, "o")
    return game


def has_line(board, letter):
    return any(all(board[square] == letter for square in line) for line in LINES)


@cache
def plain_minimax(board, letter):
    """The first best square for `letter`, and its utility from X's side."""
    for winner in (OTHER[letter], letter):
        if has_line(board, winner):
            return None, (1 if winner == "X" else -1) * (board.count(" ") + 1)
    choices = [
        (square, plain_minimax(board[:square] + letter + board[square + 1 :], OTHER[letter])[1])
        for square in range(9)
        if board[square] == " "
    ]
    best = max if letter == "X" else min
    return best(choices, key=lambda choice: choice[1], default=(None, 0))


@cache
def unfinished_positions():
    """Every unfinished board of a game that X began, as {board: letter to move}."""
    found = {}

    def visit(board, letter):
        if board not in found and " " in board and not has_line(board, OTHER[letter]):
            found[board] = letter
            for square in range(9):
                if board[square] == " ":
                    visit(board[:square] + letter + board[square + 1 :], OTHER[letter])

    visit(" " * 9, "X")
    return found
