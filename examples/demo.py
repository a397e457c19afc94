"""Plays each assignment once, with no input. `make demo` runs this."""

import random

import plyground
from plyground import rest, se4, tictactoe


def builders() -> None:
    game = plyground.BuildersGame()
    game.initial_placement(2, 2, 1, 2, "x")
    game.initial_placement(0, 1, 4, 2, "o")
    game.print_board()
    leap = (2, 2, 4, 4, 3, 3)
    print(f"make_move{leap} is {game.make_move(*leap)}: {game.why_illegal(*leap)}")
    while game.legal_moves():
        level = "medium" if game.to_position().turn == 0 else "random"
        move = plyground.best_move(game, level=level, seed=1)
        print(f"make_move{move} is {game.make_move(*move)}")
    game.print_board()
    print(game.get_current_state())


def board() -> None:
    game = se4.Board()
    ada, bob = se4.Player("Ada", "X"), se4.Player("Bob", "O")
    for row, col, player in [(1, 1, ada), (0, 1, bob), (0, 0, ada), (2, 0, bob), (2, 2, ada)]:
        game.move(row, col, player)
    print(game)
    print(f"winner(ada) is {game.winner(ada)}, and winner(bob) is {game.winner(bob)}")


def minimax() -> None:
    smart, careless = tictactoe.SmartComputerPlayer("X"), tictactoe.RandomComputerPlayer("O")
    tictactoe.play(tictactoe.TicTacToe(), smart, careless)


def rest_game() -> None:
    game = rest.Game([rest.Move("0x")])
    while move := game.expert_response():
        game.execute_move(move)
    print("Expert against expert:", *game.moves)
    print("winner is", game.winner)


if __name__ == "__main__":
    random.seed(1)
    for title, show in [
        ("Builders: the engine (x) against random moves (o)", builders),
        ("se4: a Board and two Players", board),
        ("Minimax: SmartComputerPlayer (X) against RandomComputerPlayer (O)", minimax),
        ("The REST game", rest_game),
    ]:
        print(f"\n== {title} ==")
        show()
    print("\nYour turn: .venv/bin/plyground play builders")
