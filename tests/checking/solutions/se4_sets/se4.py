"""`board` is worked out when asked for, wins come from a magic square, and move returns a value."""

from itertools import combinations
from typing import NamedTuple

MAGIC = {divmod(n, 3): number for n, number in enumerate([2, 7, 6, 9, 5, 1, 4, 3, 8])}


class Player(NamedTuple):
    name: str
    symbol: str


class Board:
    def __init__(self):
        self._marks = {}

    @property
    def board(self):
        return [[self._marks.get((row, col), " ") for col in range(3)] for row in range(3)]

    def __repr__(self):
        return f"<{len(self._marks)} marks>"

    def valid_move(self, r, c):
        return (r, c) in MAGIC.keys() - self._marks.keys()

    def move(self, r, c, who):
        self._marks[r, c] = who.symbol
        return self

    def winner(self, who):
        numbers = [MAGIC[cell] for cell, symbol in self._marks.items() if symbol == who.symbol]
        return 15 in map(sum, combinations(numbers, 3))
