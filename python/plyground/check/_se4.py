"""The se4 assignment: every one of the 19,683 boards, those with fewer marks first."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import cache
from itertools import product

from plyground import se4
from plyground.check._assignment import INDEPENDENT, LOADS, Assignment
from plyground.check._examiner import Examiner, Step
from plyground.check._report import Rule

_RULES = (
    LOADS,
    Rule("empty-board", "A new Board's `board` is a list of three lists of three ' ' each.", 2),
    Rule("repr", "Board has a __repr__ method that returns a string, of any design.", 1),
    Rule("valid-move", "valid_move is True for an empty cell and False for a marked one.", 2),
    Rule("off-board", "valid_move is False for a row or column outside 0 to 2.", 1),
    Rule("move", "move puts the player's symbol at that row and column, and nowhere else.", 2),
    Rule("winner", "winner is True for a player with three in a row, column or diagonal.", 3),
    Rule("no-false-winner", "winner is False for a player without three in a line.", 2),
    Rule("true-or-false", "valid_move and winner always return True or False.", 1),
    Rule("asking-changes-nothing", "valid_move, winner and __repr__ leave the board as it is.", 1),
    INDEPENDENT,
)

Mark = tuple[int, int, str]

_CELLS = list(product(range(3), repeat=2))
_OUTSIDE = [
    cell for cell in product((0, 1, 2, 3, -1, 4, -3, -4, 9), repeat=2) if cell not in _CELLS
]
_PLAYERS = {"X": se4.Player("Ada", "X"), "O": se4.Player("Bob", "O")}
_START = [
    Step("board = Board()", "loads"),
    Step("x = Player('Ada', 'X')", "loads"),
    Step("o = Player('Bob', 'O')", "loads"),
]
_ASKING = "asking-changes-nothing"
_REPR = Step("type(repr(board)).__name__", "repr", ("'str'",), _ASKING)


@cache
def _question(code: str, rule: str, answer: bool) -> Step:
    return Step(code, rule, (repr(answer),), _ASKING, "true-or-false")


@cache
def _move(row: int, col: int, symbol: str) -> Step:
    return Step(f"board.move({row}, {col}, {symbol.lower()})", "move")


def _contents(board: se4.Board, rule: str) -> Step:
    return Step("board.board", rule, (repr(board.board),), _ASKING, excuses=("empty-board",))


def _questions(board: se4.Board, *, outside: bool) -> Iterator[Step]:
    for cell in _CELLS + _OUTSIDE * outside:
        rule = "valid-move" if cell in _CELLS else "off-board"
        yield _question(f"board.valid_move{cell}", rule, board.valid_move(*cell))
    for symbol, player in _PLAYERS.items():
        won = board.winner(player)
        rule = "winner" if won else "no-false-winner"
        yield _question(f"board.winner({symbol.lower()})", rule, won)
    yield _REPR


def _script(marks: list[Mark], examiner: Examiner, *, ask_always: bool = False) -> list[Step]:
    board = se4.Board()
    script = list(_START)
    # If the board cannot be reached through its own methods, it is set, as the course's tests do.
    is_set = "move" in examiner.broken or "empty-board" in examiner.broken
    for row, col, symbol in marks:
        if ask_always and not is_set:
            script += _questions(board, outside=False)
        board.move(row, col, _PLAYERS[symbol])
        if not is_set:
            script.append(_move(row, col, symbol))
    if is_set:
        script.append(Step(f"board.board = {board.board}", "empty-board"))
    contents = _contents(board, "move" if marks and not is_set else "empty-board")
    questions = _questions(board, outside=len(marks) < 2 or ask_always)
    return [*script, contents, *questions, contents]


def _examine(examiner: Examiner) -> None:
    examiner.is_nearly_right = lambda step, answer: (
        (answer in ("None", "0")) == (step.accepted == ("False",))
        and answer not in ("True", "False")
    )
    own_repr = Step("Board.__repr__ is not object.__repr__", "repr", ("True",))
    examiner.examine([_START[0], own_repr])
    examiner.examine([_START[0], _contents(se4.Board(), "empty-board")])
    if "empty-board" in examiner.broken:
        for mark in product(range(3), range(3), "XO"):
            examiner.examine(_move_on_set_board(mark))

    rng = random.Random(examiner.seed)
    for cells in sorted(product(" XO", repeat=9), key=lambda cells: -cells.count(" ")):
        marks = [
            (*cell, symbol) for cell, symbol in zip(_CELLS, cells, strict=True) if symbol != " "
        ]
        rng.shuffle(marks)
        examiner.examine(_script(marks, examiner, ask_always=rng.random() < 0.01))

    rule = INDEPENDENT.name
    other = [
        "other = Board()",
        *(f"other.move(0, {col}, o)" for col in range(3)),
        "other.winner(o)",
    ]
    script = [
        s for s in _script([(1, 1, "X")], examiner) if s.rule not in examiner.broken or not s.aside
    ]
    checks = [
        s._replace(rule=rule, aside="")
        for s in script[4:]
        if not set(s.excuses) & set(examiner.broken)
    ]
    if "move" in examiner.broken:
        other = other[:1]
    examiner.examine([*script[:4], *(Step(line, rule, aside=rule) for line in other), *checks])


def _move_on_set_board(mark: Mark) -> list[Step]:
    board = se4.Board()
    setting = Step(f"board.board = {board.board}", "empty-board")
    board.move(*mark[:2], _PLAYERS[mark[2]])
    return [*_START, setting, _move(*mark), _contents(board, "move")._replace(excuses=())]


ASSIGNMENT = Assignment(_RULES, {"se4": ("Board", "Player")}, se4, _examine)
