import random


class Player:
    def __init__(self, letter):
        self.letter = letter


class HumanPlayer(Player):
    def get_move(self, game):
        while True:
            typed = input("Your square: ")
            if typed.isdigit() and int(typed) in game.available_moves():
                return int(typed)
            print("That is not a free square.")


class RandomComputerPlayer(Player):
    def get_move(self, game):
        return random.choice(game.available_moves())


class SmartComputerPlayer(Player):
    def get_move(self, game):
        return self.minimax(game, self.letter)[1]

    def minimax(self, game, letter):
        if game.current_winner:
            sign = 1 if game.current_winner == "X" else -1
            return sign * (game.num_empty_squares() + 1), None
        if not game.empty_squares():
            return 0, None
        results = []
        for square in game.available_moves():
            game.make_move(square, letter)
            results.append((self.minimax(game, "O" if letter == "X" else "X")[0], square))
            game.board[square] = " "
            game.current_winner = None
        return max(results) if letter == "X" else min(results)
