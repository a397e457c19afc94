"""Sets for lists, a changed signature, messages in Spanish, and a program that exits at the end."""

import re
import sys

import player

WIN = r"{0}{0}{0}(...)*$|{0}..{0}..{0}|{0}...{0}...{0}|^..{0}.{0}.{0}"


class TicTacToe:
    def __init__(self):
        self.board = list(" " * 9)
        self.current_winner = None

    def make_move(self, square, letter):
        if square in self.available_moves():
            self.board[square] = letter
            self.current_winner = letter if self.winner(letter) else None
            return True
        return False

    def winner(self, letter):
        return re.search(WIN.format(letter), "".join(self.board))

    def empty_squares(self):
        return len(self.available_moves())

    num_empty_squares = empty_squares

    def available_moves(self):
        return {square for square, mark in enumerate(self.board) if mark == " "}


def play(game, x_player, o_player, print_game=True):
    for mover in [x_player, o_player] * 4 + [x_player]:
        game.make_move(mover.get_move(game), mover.letter)
        if game.current_winner:
            is_computer = isinstance(mover, player.SmartComputerPlayer)
            print("¡Gana la máquina!" if is_computer else "¡Ganas tú!")
            break
    else:
        print("Empate.")
    print("Fin del juego")
    sys.exit()
