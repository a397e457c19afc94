"""A student's function or `Player` as the widget's opponent, and the thread that it thinks on."""

import ctypes
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from operator import index
from typing import Any

from plyground._core import Position
from plyground.tictactoe import TicTacToe

# Running a cell again leaves its old widget behind, where nobody can stop an endless loop.
PATIENCE_SECONDS = 60


class WrongAnswer(Exception):
    """The opponent returned, but not with a legal move."""


@dataclass(frozen=True)
class Code:
    """An opponent written in Python."""

    name: str
    choose: Callable[[Position], object]
    side: int | None = None
    """The side that its letter asks for."""

    @classmethod
    def of(cls, opponent: Any, game: str) -> "Code":
        if isinstance(opponent, type):
            raise TypeError(f"{opponent.__name__} is a class: pass {opponent.__name__}('O')")
        name = getattr(opponent, "__name__", type(opponent).__name__)
        if hasattr(opponent, "get_move"):
            if game != "tictactoe":
                raise ValueError(
                    f"A Player plays tic-tac-toe. For {game}, pass a function that takes a"
                    " Position and returns one of its legal_moves()"
                )
            letter = getattr(opponent, "letter", None)
            if letter not in ("X", "O"):
                raise ValueError(f"The player's letter must be 'X' or 'O', not {letter!r}")
            return cls(name, lambda position: _ask_player(opponent, position), "XO".index(letter))
        if not callable(opponent):
            raise TypeError(
                "The opponent is a level, 'person', a Player, or a function from a Position to a"
                f" move, not {opponent!r}"
            )
        return cls("Your function" if name == "<lambda>" else f"{name}()", opponent)

    def move(self, position: Position) -> str:
        answer = self.choose(position)
        if not isinstance(answer, str):
            example = position.legal_moves()[0]
            raise WrongAnswer(f"{self.name} returned {answer!r}, not a move such as {example!r}.")
        try:
            position.play(answer)
        except ValueError as error:
            raise WrongAnswer(f"{self.name} returned {answer!r}: {error}") from None
        return answer


def _ask_player(player: Any, position: Position) -> str:
    # The player's marks carry its own letter, whichever side it has been given.
    other = "O" if player.letter == "X" else "X"
    squares, game = position.squares, TicTacToe()
    for square, side in position.pieces.items():
        game.board[squares.index(square)] = player.letter if side == position.turn else other
    free = game.available_moves()
    answer = player.get_move(game)
    with suppress(TypeError):
        if index(answer) in free:
            return squares[answer]  # type: ignore[no-any-return]
    raise WrongAnswer(f"get_move returned {answer!r}, not one of the empty squares {free}.")


class _Abandoned(BaseException):
    """Raised inside a thought that nobody waits for any more."""


class Thought:
    """Finds a move in the background, and calls `done(thought)` with `move` or `error` set."""

    def __init__(
        self, find: Callable[[], str], done: Callable[["Thought"], None], context: Context
    ) -> None:
        self.move: str | None = None
        self.error: str | None = None
        self._find, self._done = find, done
        self._wanted = True
        self._finding = threading.Lock()
        self._thread = threading.Thread(target=context.copy().run, args=(self._run,), daemon=True)
        self._alarm = threading.Timer(PATIENCE_SECONDS, self._give_up)
        self._alarm.daemon = True

    def start(self) -> None:
        self._alarm.start()
        self._thread.start()

    def stop(self) -> None:
        """Ends the thought if it still runs, or an endless loop would slow the kernel for good."""
        self._alarm.cancel()
        self._wanted = False
        if self._finding.locked():
            thread = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Abandoned))

    def _run(self) -> None:
        with suppress(_Abandoned):
            try:
                with self._finding:
                    self.move = self._find() if self._wanted else None
            except _Abandoned:
                raise
            except WrongAnswer as error:
                self.error = str(error)
            except BaseException as error:  # exit() in the student's code is shown too
                self.error = _students_traceback(error)
            self._done(self)

    def _give_up(self) -> None:
        self.error = (
            f"There was no move after {PATIENCE_SECONDS} seconds, so the code was stopped."
            " Look for an endless loop, or search less deeply."
        )
        self._done(self)


def _students_traceback(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
