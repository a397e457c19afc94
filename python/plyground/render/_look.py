"""What the pictures, the replay and the playing page need to know about a game's appearance."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from plyground._core import Position
from plyground.render._shapes import Point, Sprite, text

Clicks = tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    """Where the squares of a square board are. Row 0 is the top row."""

    count: int
    pitch: float
    left: float = 32
    top: float = 32

    def centre(self, row: float, column: float) -> Point:
        return self.left + (column + 0.5) * self.pitch, self.top + (row + 0.5) * self.pitch

    def spots(self, squares: Iterable[str]) -> dict[str, Point]:
        return {
            square: self.centre(self.count - int(square[1]), ord(square[0]) - ord("a"))
            for square in squares
        }

    def letters(self) -> str:
        """The coordinates of `Position`: a1 is at the bottom left."""
        below = self.top + self.count * self.pitch + 13
        return "".join(
            text("abcdefg"[n], (self.centre(0, n)[0], below), 14)
            + text(str(self.count - n), (self.left - 14, self.centre(n, 0)[1]), 14)
            for n in range(self.count)
        )

    def rows_and_columns(self) -> str:
        """The coordinates of the assignments: row 0, column 0 is at the top left."""
        above, beside = self.top - 13, self.left - 14
        names = text("row", (beside, self.top + 9), 10) + text("col", (self.left + 12, above), 10)
        return names + "".join(
            text(str(n), (self.centre(0, n)[0], above), 14)
            + text(str(n), (beside, self.centre(n, 0)[1]), 14)
            for n in range(self.count)
        )


class Look(ABC):
    """A game's drawing, and the clicks that spell its moves. The rules are not here."""

    title: str
    sides: tuple[str, str]
    size: Point
    spots: dict[str, Point]
    reach: float
    """The width of the area around a spot that takes a click."""
    round_spots = False
    sample: str
    """The moves, between commas, of a game that shows the drawing off."""

    @abstractmethod
    def draw(self, position: Position, last: str | None, picked: Clicks = ()) -> list[Sprite]:
        """The board after the move `last`, with a move that is half entered shown as made."""

    @abstractmethod
    def clicks(self, move: str) -> Sequence[Clicks]:
        """Each series of squares that enters `move`."""

    @abstractmethod
    def prompt(self, position: Position, picked: Clicks) -> str:
        """What the next click is for."""
