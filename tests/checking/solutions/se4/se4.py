SIZE = 3


class Board:
    def __init__(self):
        self.board = [[" "] * SIZE for _ in range(SIZE)]

    def __repr__(self):
        return "\n".join("|".join(row) for row in self.board)

    def valid_move(self, row, col):
        if not (0 <= row < SIZE and 0 <= col < SIZE):
            return False
        return self.board[row][col] == " "

    def move(self, row, col, player):
        self.board[row][col] = player.symbol

    def winner(self, player):
        lines = [list(row) for row in self.board]
        lines += [[row[col] for row in self.board] for col in range(SIZE)]
        lines.append([self.board[n][n] for n in range(SIZE)])
        lines.append([self.board[n][SIZE - 1 - n] for n in range(SIZE)])
        return [player.symbol] * SIZE in lines


class Player:
    def __init__(self, name, symbol):
        self.name = name
        self.symbol = symbol
