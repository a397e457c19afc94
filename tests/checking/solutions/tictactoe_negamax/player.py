"""Scores are remembered for all games, and equally good moves are drawn by lot."""

import copy
import random

SCORES = {}


class HumanPlayer:
    def __init__(self, letter):
        self.letter = letter

    def get_move(self, game):
        typed = input("¿Casilla? ")
        while typed not in map(str, game.available_moves()):
            typed = input("No vale. ¿Otra casilla? ")
        return int(typed)


class SmartComputerPlayer:
    def __init__(self, letter):
        self.letter = letter

    def get_move(self, game):
        scores = {move: score(game, move, self.letter) for move in game.available_moves()}
        return random.choice([move for move in scores if scores[move] == max(scores.values())])


def score(game, move, letter):
    key = ("".join(game.board), move, letter)
    if key not in SCORES:
        after = copy.copy(game)
        after.board = list(game.board)
        after.make_move(move, letter)
        if after.current_winner:
            SCORES[key] = after.empty_squares() + 1
        else:
            rival = "XO".replace(letter, "")
            replies = (score(after, reply, rival) for reply in after.available_moves())
            SCORES[key] = -max(replies, default=0)
    return SCORES[key]
