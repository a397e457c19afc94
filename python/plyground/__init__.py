"""The board games that programming courses assign."""

from plyground._core import (
    GAMES,
    LEVELS,
    Analysis,
    IllegalMoveError,
    InvalidMoveError,
    Outcome,
    Position,
    __version__,
    analyse,
    best_move,
)

__all__ = [
    "GAMES",
    "LEVELS",
    "Analysis",
    "IllegalMoveError",
    "InvalidMoveError",
    "Outcome",
    "Position",
    "__version__",
    "analyse",
    "best_move",
]
