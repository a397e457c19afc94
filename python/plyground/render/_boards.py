"""A still picture of any game object, in the coordinates that the object's own methods take."""

from typing import Any

from plyground import _core
from plyground._core import Position
from plyground.render import _builders, _shapes, _tictactoe
from plyground.render._games import LOOKS, last_move, status
from plyground.render._shapes import Picture, Point, Sprite

_CAPTION = 30


def board(game: object) -> Picture:
    """Draws a `Position`, `BuildersGame`, `Board`, `TicTacToe` or `rest.Game`.

    A student's own tic-tac-toe class is drawn too, if it keeps its nine cells in `board`.
    """
    if isinstance(game, Position):
        look = LOOKS[game.game]
        sprites = look.draw(game, last_move(game))
        return _captioned(game, look.size, sprites, status(game, look.sides))
    if isinstance(game, _core.BuildersGame):
        position = game.to_position()
        sprites = [_builders.ROWS_AND_COLUMNS, *_builders.draw_board(position, last_move(position))]
        width, height = LOOKS["builders"].size
        return _captioned(position, (width, height - 18), sprites, status(position, "xo"))
    cells, last, winning = marks(game)
    sprites = [coordinates(game), *_tictactoe.draw_cells(cells, last, winning)]
    rows = " / ".join(" ".join(cell.strip() or "." for cell in cells[n : n + 3]) for n in (0, 3, 6))
    return _shapes.picture(_tictactoe.SIZE, sprites, f"Tic-tac-toe: {rows}")


def svg(game: object) -> str:
    """The SVG document of `board(game)`."""
    return board(game).svg


def marks(game: Any) -> tuple[list[str], int | None, list[int]]:
    """A tic-tac-toe object's nine cells, its last move and the squares of its finished lines."""
    if isinstance(game, type):
        raise TypeError(f"{game.__name__} is a class: pass a game, such as {game.__name__}()")
    if not hasattr(game, "_marks"):
        cells = getattr(game, "board", None)
        if _has_rows(game):
            cells = [cell for row in game.board for cell in row]
        if not isinstance(cells, list) or len(cells) != 9:
            raise TypeError(
                f"Cannot draw this {type(game).__name__}: pass a Position, one of plyground's"
                " games, or an object whose `board` is a list of 9 cells or of 3 rows of 3"
            )
        game = _core.TicTacToe()
        game.board = [" " if cell in (None, "") else str(cell) for cell in cells]
    found: tuple[list[str], int | None, list[int]] = game._marks()
    return found


def coordinates(game: object) -> Sprite:
    """The labels of a tic-tac-toe object's squares."""
    if isinstance(game, Position):
        return _tictactoe.LETTERS
    return _tictactoe.ROWS_AND_COLUMNS if _has_rows(game) else _tictactoe.NUMBERS


def _has_rows(game: object) -> bool:
    rows = getattr(game, "board", None)
    return isinstance(rows, list) and all(isinstance(row, (list, tuple)) for row in rows)


def _captioned(position: Position, size: Point, sprites: list[Sprite], caption: str) -> Picture:
    width, height = size
    words = _shapes.text(caption, (width / 2, height + 10), 15, _shapes.INK, weight=600)
    description = f"{LOOKS[position.game].title}: {caption}"
    sprites = [*sprites, Sprite(_shapes.MARKS, words)]
    return _shapes.picture((width, height + _CAPTION), sprites, description)
