"""The tree of a traced tic-tac-toe search, cut to a size that can be read."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from plyground._core import _TreeNode
from plyground.render import _shapes as svg
from plyground.render._minimax import Problem, colour_of, signed
from plyground.render._shapes import Picture, Point, Sprite

_MAX_WIDTH = 120
_CELL = 16
_BOARD = 3 * _CELL + 4
_COLUMN, _ROW = 60, 136
_GUTTER, _HEADER, _FOOTER = 76, 84, 44
_NARROWEST = 660
_SIGNS = {"exact": "", "at-least": "≥\N{THIN SPACE}", "at-most": "≤\N{THIN SPACE}"}


@dataclass
class _Node:
    """A node of the trace that is in the picture."""

    trace: _TreeNode
    cells: str
    letter: str
    ply: int = 0
    on_best_line: bool = True
    children: list["_Node"] = field(default_factory=list)
    column: float = 0

    def open(self) -> None:
        for trace in self.trace.children:
            square = trace.square or 0
            cells = self.cells[:square] + self.letter + self.cells[square + 1 :]
            letter = "O" if self.letter == "X" else "X"
            best = self.on_best_line and trace.best
            self.children.append(_Node(trace, cells, letter, self.ply + 1, best))

    def walk(self) -> Iterator["_Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def search_tree(
    game: object,
    letter: str | None = None,
    *,
    alpha_beta: bool = False,
    depth: int = 4,
    width: int = 16,
) -> Picture:
    """Draws the minimax or alpha-beta search of a tic-tac-toe position.

    The search always runs to the end of the game. The picture keeps at most `depth` moves of it
    and `width` boards side by side: the best line first, then the rest from the top down.
    `letter` is the player to move, if the board does not make that plain.
    """
    if not isinstance(depth, int) or not 1 <= depth <= 9:
        raise ValueError(f"depth is the number of moves to show, from 1 to 9, not {depth!r}")
    if not isinstance(width, int) or not 9 <= width <= _MAX_WIDTH:
        raise ValueError(f"width is a number of boards, from 9 to {_MAX_WIDTH}, not {width!r}")
    problem = Problem.of(game, letter)
    root = _Node(problem.search(depth, alpha_beta), problem.cells, problem.letter)
    _cut(root, width)
    columns = _spread(root, 0)
    plies = max(node.ply for node in root.walk())

    picture_width = max(_NARROWEST, _GUTTER + columns * _COLUMN + 16)
    left = (picture_width + _GUTTER - 16 - (columns - 1) * _COLUMN) / 2
    height = _HEADER + plies * _ROW + 112 + _FOOTER

    def centre(node: _Node) -> Point:
        return left + node.column * _COLUMN, _HEADER + node.ply * _ROW + _BOARD / 2

    title, summary = _heading(problem, root.trace, alpha_beta)
    shapes = [
        svg.text(title, (22, 28), 19, svg.INK, "start", 700),
        svg.text(summary, (22, 53), 14, anchor="start"),
        *(_ply_label(problem.letter, ply) for ply in range(plies)),
        _legend((22, height - 24), alpha_beta),
    ]
    for node in root.walk():
        # The best branch is drawn last, so that it lies on top.
        for child in sorted(node.children, key=lambda child: child.on_best_line):
            shapes.append(_branch(centre(node), centre(child), child, problem.names))
        shapes += [_small_board(node, centre(node)), _value(node, centre(node))]
    sprite = Sprite(svg.BOARD, "".join(shapes))
    return svg.picture((picture_width, height), [sprite], f"{title}. {summary}")


def _cut(root: _Node, width: int) -> None:
    """Opens nodes for as long as their children fit side by side."""
    waiting, leaves = deque([root]), 1
    while waiting:
        node = waiting.popleft()
        extra = len(node.trace.children) - 1
        if extra >= 0 and leaves + extra <= width:
            leaves += extra
            node.open()
            for child in node.children:
                (waiting.appendleft if child.on_best_line else waiting.append)(child)


def _spread(node: _Node, free: int) -> int:
    """Gives each leaf a column from `free` on, centres the parents, and returns the next one."""
    if not node.children:
        node.column = free
        return free + 1
    for child in node.children:
        free = _spread(child, free)
    node.column = (node.children[0].column + node.children[-1].column) / 2
    return free


def _heading(problem: Problem, root: _TreeNode, alpha_beta: bool) -> tuple[str, str]:
    best = next(problem.names[child.square or 0] for child in root.children if child.best)
    value = root.value or 0
    verdict = f"{'XO'[value < 0]} wins" if value else "a draw"
    name = "Alpha-beta" if alpha_beta else "Minimax"
    title = f"{name}: {problem.letter} plays {best}, value {signed(value)} ({verdict})"
    if not alpha_beta:
        return title, f"Minimax visits {root.nodes:,} nodes."
    plain = problem.search(depth=1).nodes
    return title, f"Alpha-beta visits {root.nodes:,} nodes; minimax visits {plain:,}."


def _ply_label(first: str, ply: int) -> str:
    side = ("XO".index(first) + ply) % 2
    y = _HEADER + ply * _ROW + _BOARD / 2
    role = svg.text(("MAX", "MIN")[side], (22, y - 8), 15, svg.SIDES[side], "start", 700)
    return role + svg.text(f"{'XO'[side]} moves", (22, y + 10), 11, anchor="start")


def _stroke(best: bool, pruned: bool) -> dict[str, str | float]:
    if best:
        return {"stroke": svg.GOLD, "stroke_width": 3.5}
    dashes = {"stroke_dasharray": "3 4"} if pruned else {}
    return {"stroke": svg.LINE, "stroke_width": 1.5, **dashes}


def _branch(parent: Point, at: Point, child: _Node, names: list[str]) -> str:
    (x0, y0), (x1, y1) = (parent[0], parent[1] + 51), (at[0], at[1] - 42)
    bend = (y0 + y1) / 2
    paint = _stroke(child.on_best_line, child.trace.bound == "pruned")
    curve = f"M{x0:g} {y0:g}C{x0:g} {bend:g} {x1:g} {bend:g} {x1:g} {y1:g}"
    name = svg.text(names[child.trace.square or 0], (x1, y1 + 7), 11, weight=600)
    return svg.tag("path", "", d=curve, fill="none", **paint) + name


def _small_board(node: _Node, at: Point) -> str:
    (x, y), pruned = at, node.trace.bound == "pruned"
    paint = _stroke(node.on_best_line, pruned) | {"stroke_width": 2.5 if node.on_best_line else 1}
    shapes = []
    for square, cell in enumerate(node.cells):
        spot = (x + (square % 3 - 1) * _CELL, y + (square // 3 - 1) * _CELL)
        fill = svg.GLOW if square == node.trace.square else svg.TILE
        shapes.append(svg.box(spot, _CELL - 1.5, _CELL - 1.5, 2.5, fill=fill))
        if cell != " ":
            side = "XO".index(cell)
            shapes.append(svg.glyph(side, spot, 4.2, svg.SIDES[side], 2))
    frame = svg.box(at, _BOARD, _BOARD, 5, fill=svg.PAPER, **paint)
    return frame + svg.tag("g", "".join(shapes), opacity=0.35 if pruned else 1)


def _value(node: _Node, at: Point) -> str:
    (x, y), trace = at, node.trace
    if trace.value is None:
        return svg.text("pruned", (x, y + 39), 11)
    shown = _SIGNS[trace.bound] + signed(trace.value)
    words = svg.text(shown, (x, y + 39), 16, colour_of(trace.value), weight=700)
    if trace.nodes > 1 and not node.children:
        words += svg.text(f"{trace.nodes - 1:,}", (x, y + 59), 11)
        words += svg.text("more", (x, y + 71), 11)
    return words


def _legend(at: Point, alpha_beta: bool) -> str:
    x, y = at
    keys = [("best line", _stroke(best=True, pruned=False))]
    note = "Values are from X's side."
    if alpha_beta:
        keys.append(("pruned", _stroke(best=False, pruned=True)))
        note += " ≤ and ≥ are bounds, not exact values."
    shapes = ""
    for name, paint in keys:
        shapes += svg.tag("path", "", d=f"M{x:g} {y:g}h24", **paint)
        shapes += svg.text(name, (x + 30, y), 12, anchor="start")
        x += 96
    return shapes + svg.text(note, (x, y), 12, anchor="start")
