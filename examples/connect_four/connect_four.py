"""Connect Four as an instructor's own game. A move is a column, a to g.

plyground referee connect_four:ConnectFour -p1 "python bot.py" --debug
plyground tournament tournament.toml --html report.html
"""

from plyground.referee import AbstractGame, AbstractPlayer

COLUMNS = tuple("abcdefg")
HEIGHT = 6
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]


class ConnectFour(AbstractGame):
    game_name = "Connect Four"

    def initialize_game(self) -> None:
        self.discs: dict[tuple[int, int], AbstractPlayer] = {}
        for player in (self._player1, self._player2):
            player.start()
            player.write(player.get_symbol())

    def make_move(self, move: str) -> bool:
        if move not in COLUMNS:
            raise ValueError("a move is one column, from a to g")
        column = COLUMNS.index(move)
        for row in range(HEIGHT):
            if (column, row) not in self.discs:
                self.discs[column, row] = self.current_player
                return True
        raise ValueError(f"column {move} is full")

    def determine_winner(self) -> AbstractPlayer | None:
        for (column, row), owner in self.discs.items():
            for right, up in DIRECTIONS:
                line = [(column + step * right, row + step * up) for step in range(4)]
                if all(self.discs.get(cell) is owner for cell in line):
                    self._is_game_over, self.end_reason = True, "four-in-a-row"
                    return owner
        if len(self.discs) == len(COLUMNS) * HEIGHT:
            self._is_game_over, self.end_reason = True, "full-board"
        return None

    def __str__(self) -> str:
        marks = {self._player1: "X", self._player2: "O", None: "."}
        rows = [
            [marks[self.discs.get((column, row))] for column in range(len(COLUMNS))]
            for row in reversed(range(HEIGHT))
        ]
        return "\n".join(" ".join(row) for row in [*rows, list(COLUMNS)])
