"""The minimax assignment's game.py and player.py. `python -m plyground.tictactoe` plays it."""

import random
import time

from plyground._core import SmartComputerPlayer, TicTacToe, utility
from plyground._core import _TicTacToePlayer as Player
from plyground._terminal import terminal_game

__all__ = [
    "GeniusComputerPlayer",
    "HumanPlayer",
    "Player",
    "RandomComputerPlayer",
    "SmartComputerPlayer",
    "TicTacToe",
    "play",
    "utility",
]

GeniusComputerPlayer = SmartComputerPlayer

# Enough for a player that guesses blindly; one that insists would hang `play` for ever.
_TRIES_PER_TURN = 1000


class HumanPlayer(Player):
    """A person at the keyboard."""

    def get_move(self, game: TicTacToe) -> int:
        """Ask for a square until the answer is an empty one."""
        while True:
            typed = input(f"{self.letter}'s turn. Input move (0-8): ")
            try:
                square = int(typed)
            except ValueError:
                square = None
            if square is not None and square in game.available_moves():
                return square
            print("Invalid square. Try again.")


class RandomComputerPlayer(Player):
    """A computer that picks any empty square."""

    def get_move(self, game: TicTacToe) -> int:
        """Return an empty square, chosen with Python's `random`."""
        return random.choice(game.available_moves())


def play(
    game: TicTacToe, x_player: Player, o_player: Player, print_game: bool = True, delay: float = 0
) -> str | None:
    """Play `game` to its end, X first, and return the winner's letter or None for a tie.

    A player who picks a taken square is asked again. `delay` is a pause in seconds between moves.
    """
    if print_game:
        game.print_board_nums()
    players = {"X": x_player, "O": o_player}
    winner = game.current_winner if game.current_winner in players else None
    letter = "X"
    while winner is None and game.empty_squares():
        square = _take_turn(game, players[letter], letter)
        if print_game:
            print(f"{letter} makes a move to square {square}")
            game.print_board()
            print("")
        if game.current_winner:
            winner = letter
        elif delay > 0:
            time.sleep(delay)
        letter = "O" if letter == "X" else "X"
    if print_game:
        print(f"{winner} wins!" if winner else "It's a tie!")
    return winner


def _take_turn(game: TicTacToe, player: Player, letter: str) -> int:
    for _ in range(_TRIES_PER_TURN):
        square = player.get_move(game)
        if square is None:
            raise TypeError(
                f"{type(player).__name__}.get_move returned None for {letter}: "
                "it must return an empty square, 0 to 8"
            )
        if game.make_move(square, letter):
            return square
    raise ValueError(
        f"{type(player).__name__}.get_move keeps choosing a taken square for {letter}: "
        f"it must return one of {game.available_moves()}"
    )


if __name__ == "__main__":
    with terminal_game():
        print("The computer is X and you are O. The squares are numbered like this:")
        _winner = play(TicTacToe(), SmartComputerPlayer("X"), HumanPlayer("O"))
        print("The computer has won." if _winner else "The game is a draw.")
