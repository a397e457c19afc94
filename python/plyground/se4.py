"""The se4 assignment: tic-tac-toe for two people. `python -m plyground.se4` plays it."""

from plyground._core import Board, Player
from plyground._terminal import terminal_game

__all__ = ["SIZE", "Board", "Game", "Player"]

SIZE = 3


class Game:
    """Tic-tac-toe between two people at one terminal.

    `board` is the `Board`, `player1` and `player2` are None until `start` has asked for them,
    and `winner` becomes True when either of them wins.
    """

    def __init__(self) -> None:
        self.board = Board()
        self.player1: Player | None = None
        self.player2: Player | None = None
        self.winner = False

    def valid_input(self, keyboard: str) -> bool:
        """Return True if `keyboard` is a name without spaces and a one-character symbol."""
        match keyboard.split():
            case [_, symbol]:
                return len(symbol) == 1
        return False

    def start(self) -> None:
        """Greet the players and ask each for a name and a symbol."""
        print("\nReady to play tic-tac-toe?\n")
        self.player1 = self._ask_for_player(1, taken=None)
        self.player2 = self._ask_for_player(2, taken=self.player1.symbol)
        print()

    def next_up(self, player: Player) -> Player | None:
        """Return the player who moves after `player`."""
        return self.player2 if player is self.player1 else self.player1

    def turn(self, player: Player) -> None:
        """Ask `player` for a row and a column until they name an empty cell, and mark it."""
        while True:
            typed = input(f"Enter your move {player.name}: ")
            try:
                row, col = map(int, typed.replace(",", " ").split())
            except ValueError:
                print("Type a row and a column, such as: 1 2")
                continue
            if self.board.valid_move(row, col):
                self.board.move(row, col, player)
                return
            print(f"Pick an empty cell. Rows and columns go from 0 to {SIZE - 1}.")

    def play(self) -> None:
        """Play one game, and announce the winner or a tie."""
        self.start()
        player = self.player1
        while player is not None and self._has_empty_cell():
            self.turn(player)
            print(f"{self.board}\n")
            if self.board.winner(player):
                self.winner = True
                print(f"{player.name} wins!")
                return
            player = self.next_up(player)
        print("It's a tie!")

    def _ask_for_player(self, number: int, taken: str | None) -> Player:
        while True:
            typed = input(f"Player {number}: Enter your name and pick your symbol: ")
            if not self.valid_input(typed):
                print("Type a name without spaces and a one-character symbol, such as: Ada X")
                continue
            name, symbol = typed.split()
            if symbol != taken:
                return Player(name, symbol)
            print(f"Player 1 has {symbol}. Pick another symbol.")

    def _has_empty_cell(self) -> bool:
        return any(self.board.valid_move(row, col) for row in range(SIZE) for col in range(SIZE))


if __name__ == "__main__":
    with terminal_game():
        Game().play()
