"""Realistic mistakes: the rules that each breaks, then its edits to a correct solution."""

BUILDERS = {
    "returns None for False": (
        "true-or-false",
        "if self._owners[to_r][to_c]:\n            return False",
        "if self._owners[to_r][to_c]:\n            return",
    ),
    "a placement forgets to return True": (
        "true-or-false",
        "other(player)\n        return True",
        "other(player)",
    ),
    "a misspelt state": ("state-names", '"playerB_WON"', '"playerB_Won"'),
    "two editions mixed": ("state-names", '"playerB_WON"', '"O_WON"'),
    "two builders cannot share row 3": (
        "placement",
        "(r1, c1) == (r2, c2)",
        "(r1, c1) == (r2, c2) or r1 == r2 == 3",
    ),
    "placing again": ("placement-order", "self._placed == 2 or player", "player"),
    "the second square is not looked at": (
        "placement-occupied",
        "self._owners[r1][c1] or self._owners[r2][c2]",
        "self._owners[r1][c1]",
    ),
    "no diagonals": (
        "legal-move",
        "if not touches(r, c, to_r, to_c)",
        "if abs(r - to_r) + abs(c - to_c) != 1",
    ),
    "o may move x's builder": (
        "own-builder",
        "self._owners[r][c] != self._turn",
        'self._owners[r][c] not in (self._turn, "x")',
    ),
    "a jump to the left": (
        "move-adjacent",
        "if not touches(r, c, to_r, to_c)",
        "if abs(r - to_r) > 1 or to_c - c > 1",
    ),
    "a step onto one's own builder": (
        "move-occupied",
        "if self._owners[to_r][to_c]:",
        "if self._owners[to_r][to_c] == other(self._turn):",
    ),
    "only one level down": (
        "climb",
        "if self._levels[to_r][to_c] - self._levels[r][c] > 1",
        "if abs(self._levels[to_r][to_c] - self._levels[r][c]) > 1",
    ),
    "from level 2 onto a dome": (
        "climb",
        "self._levels[r][c] > 1:",
        "self._levels[r][c] > 1 and self._levels[r][c] < 2:",
    ),
    "building far away": ("build-adjacent", "touches(to_r, to_c, build_r, build_c)", "True"),
    "building on a builder in the old row": (
        "build-occupied",
        "(build_r, build_c) != (r, c)",
        "build_r != r",
    ),
    "no building on the square just left": (
        "build-vacated",
        " and (build_r, build_c) != (r, c)",
        "",
    ),
    "a fifth level": ("tower-height", "[build_c] < 4", "[build_c] <= 4"),
    "no fourth level": ("tower-height", "[build_c] < 4", "[build_c] < 3"),
    "o cannot win in one corner": (
        "win-by-tower",
        "self._levels[to_r][to_c] == 3 or",
        'self._levels[to_r][to_c] == 3 and (to_r, to_c, player) != (4, 0, "o") or',
    ),
    "a winner need not build": (
        "winning-build",
        "if not self._can_build(",
        "if self._levels[to_r][to_c] < 3 and not self._can_build(",
    ),
    "only x wins by blocking": (
        "win-by-blocking",
        "self._is_stuck(self._turn)",
        'self._is_stuck("o") and player == "x"',
    ),
    "an escape round the edge of the board": (
        "win-by-blocking",
        "is_free = on_board(r, c)",
        "is_free = r < 5 and 0 <= c < 5",
    ),
    "an escape to the lower right is overlooked": (
        "no-early-win",
        "is_free = on_board(r, c)",
        "is_free = (r - row, c - col) != (1, 1) and on_board(r, c)",
    ),
    "a player who corners himself loses at once": (
        "no-early-win",
        "self._is_stuck(self._turn)",
        'self._is_stuck("x") or self._is_stuck("o")',
    ),
    "play goes on after a win": ("game-over", 'self._state != "UNFINISHED"', "False"),
    "the builder moves before the build is refused": (
        "refusal",
        "build_r, build_c):\n            return False\n        player",
        "build_r, build_c):\n"
        "            self._owners[to_r][to_c], self._owners[r][c] = self._turn, None\n"
        "            return False\n        player",
    ),
    "negative numbers wrap": (
        "off-board",
        "on_board(r, c) and on_board(to_r",
        "r < 5 and c < 5 and r > -6 < c and on_board(to_r",
    ),
    "no bounds for a build": ("off-board", " and on_board(build_r, build_c)", ""),
    "one board for all games": (
        "independent",
        "    def __init__(self):\n        self._levels = [[0] * 5 for _ in range(5)]",
        "    _levels = [[0] * 5 for _ in range(5)]\n\n    def __init__(self):",
    ),
    "a new game wipes the old one": (
        "independent",
        "self._owners = [[None]",
        "BuildersGame._owners = [[None]",
    ),
}

SE4 = {
    "empty strings": ("empty-board", '[[" "] * SIZE', '[[""] * SIZE'),
    "one row three times": ("move", "SIZE for _ in range(SIZE)]", "SIZE] * SIZE"),
    "__repr__ prints": ("repr", 'return "\\n".join', "return print"),
    "no lower bound": ("off-board", "0 <= row < SIZE and 0 <= col", "0 <= row < SIZE and col"),
    "only X blocks a cell": ("valid-move", '[col] == " "', '[col] != "X"'),
    "the other diagonal is off by one": (
        "winner no-false-winner",
        "[SIZE - 1 - n]",
        "[-n]",
    ),
    "None for no winner": ("true-or-false", "SIZE in lines", "SIZE in lines or None"),
    "winner appends to the board": (
        "asking-changes-nothing",
        "lines = [list(row) for row in self.board]\n"
        "        lines += [[row[col] for row in self.board]",
        "lines = self.board\n        lines += [[row[col] for row in self.board[:3]]",
    ),
}

TICTACTOE = {
    "the last column is missing": ("winner", " (2, 5, 8),", ""),
    "square 8 is never available": ("available-moves", "in range(9) if", "in range(8) if"),
    "a quiet game goes on after a win": (
        "play",
        "            return letter",
        "                return letter",
    ),
    "no word of a win": ("result-message", 'print(letter, "wins!")', "pass"),
    "no word of a draw": ("result-message", 'print("The game is a draw.")', "pass"),
    "the person is told of the computer's win": (
        "result-message",
        'print(letter, "wins!")',
        'print("You won!" if letter == "X" else "The computer won!")',
    ),
    "a win is also called a draw": ("result-message", "return letter", "break"),
    "a letter crashes the game": ("human-input", "typed.isdigit() and ", ""),
    "O plays for X": ("minimax-o", "self.minimax(game, self.letter)", 'self.minimax(game, "X")'),
    "the second move is a guess": (
        "minimax-o",
        "        return self.minimax(game, self.letter)[1]",
        "        if game.num_empty_squares() >= 8:\n"
        "            return random.choice(game.available_moves())\n"
        "        return self.minimax(game, self.letter)[1]",
    ),
    "all wins are worth the same": ("fastest-win", "sign * (game.num_empty_squares() + 1)", "sign"),
    "the chosen move is left on the board": (
        "search-restores-game",
        "        return self.minimax(game, self.letter)[1]",
        "        square = self.minimax(game, self.letter)[1]\n"
        "        game.board[square] = self.letter\n"
        "        return square",
    ),
}
