"""Each game's look, and the words for how a game stands."""

from collections.abc import Sequence

from plyground._core import Position
from plyground.render._builders import BuildersLook
from plyground.render._lasker import LaskerLook
from plyground.render._look import Look
from plyground.render._tictactoe import TicTacToeLook

LOOKS: dict[str, Look] = {
    "tictactoe": TicTacToeLook(),
    "builders": BuildersLook(),
    "laskermorris": LaskerLook(),
}

_REASONS = {
    "line": "three in a row",
    "full-board": "the board is full",
    "tower": "a builder reached level 3",
    "blocked": "{loser} cannot move",
    "stones": "{loser} has too few stones",
    "no-capture": "too long without a capture",
    "timeout": "{loser} ran out of time",
    "illegal-move": "{loser} sent an illegal move",
    "crash": "{loser} crashed",
    "no-start": "{loser} could not be started",
}


def result(names: Sequence[str], winner: int | None, reason: str) -> tuple[str, str]:
    """Who won, and why."""
    loser = "a player" if winner is None else names[1 - winner]
    why = _REASONS[reason].format(loser=loser) if reason in _REASONS else reason
    return "Draw" if winner is None else f"{names[winner]} wins", why


def status(position: Position, names: Sequence[str]) -> str:
    """Whose turn it is, or how the game ended."""
    outcome = position.outcome
    if outcome is None:
        return f"{names[position.turn]} to move"
    return ": ".join(result(names, outcome.winner, outcome.reason))


def showcase(game: str) -> Position:
    return Position(game, LOOKS[game].sample.split(","))


def last_move(position: Position) -> str | None:
    moves = position.moves
    return moves[-1] if moves else None
