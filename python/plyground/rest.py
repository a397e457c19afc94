"""The REST tic-tac-toe assignment: a game as a list of moves, and three ways to answer it."""

from typing import NamedTuple

from plyground._core import Game, Move

__all__ = ["Coordinates", "Game", "Move"]


class Coordinates(NamedTuple):
    """A move's square. As in the assignment, `X` is the row and `Y` is the column."""

    X: int
    Y: int
