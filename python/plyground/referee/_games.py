"""The built-in games as `AbstractGame`s: the rules are `Position`'s."""

from __future__ import annotations

import random
from typing import ClassVar

from plyground._core import Position
from plyground.record import COLOURS, GameRecord
from plyground.referee._abstract import AbstractGame
from plyground.referee._player import AbstractPlayer
from plyground.referee._referee import DEFAULT_STARTUP, DEFAULT_TIMEOUT, Referee


class _BuiltInGame(AbstractGame):
    """A game between two commands (or two `AbstractPlayer`s).

    Player 1 moves first, unless `random_assignment` leaves that to chance. `symbols` are the first
    lines that the first and the second mover get.
    """

    game_name: ClassVar[str]
    _is_built_in = True

    def __init__(
        self,
        player1_command: str | AbstractPlayer,
        player2_command: str | AbstractPlayer,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        startup: float = DEFAULT_STARTUP,
        random_assignment: bool = False,
        symbols: tuple[str, str] = COLOURS,
    ) -> None:
        one, two = _as_player(player1_command), _as_player(player2_command)
        self._sides = (two, one) if random_assignment and random.random() < 0.5 else (one, two)
        for player, symbol in zip(self._sides, symbols, strict=True):
            player._symbol = player._symbol or symbol
        super().__init__(one, two)
        self._current_player = self._sides[0]
        self.move_timeout = timeout
        self.startup_allowance = startup
        self.position = Position(self.game_name)
        self.record: GameRecord | None = None
        """The game's record, once `run_game` has returned."""

    def __str__(self) -> str:
        return str(self.position)

    @property
    def end_reason(self) -> str | None:
        """Why the rules ended the game, if they have."""
        outcome = self.position.outcome
        return None if outcome is None else outcome.reason

    def initialize_game(self) -> None:
        self.position = Position(self.game_name)
        self._current_player = self._sides[0]
        for player in self._sides:
            player.start()
            player.write(player.get_symbol())

    def canonical_move(self, text: str) -> str:
        """`text` as records write it. Raises ValueError, naming the rule, if it is illegal."""
        return self.position.play(text).moves[-1]

    def make_move(self, move: str) -> bool:
        try:
            self.position = self.position.play(move)
        except ValueError:
            return False
        return True

    def determine_winner(self) -> AbstractPlayer | None:
        result = self.record or self.position.outcome
        if result is None:
            return None
        self._is_game_over = True
        return None if result.winner is None else self._sides[result.winner]

    def run_game(self) -> AbstractPlayer | None:
        """Play the game to its end, and return the winner, or None for a draw."""
        self.record = Referee(self).run()
        return self.determine_winner()


def _as_player(bot: str | AbstractPlayer) -> AbstractPlayer:
    return bot if isinstance(bot, AbstractPlayer) else AbstractPlayer(bot)


class TicTacToe(_BuiltInGame):
    """Tic-tac-toe between two commands: `TicTacToe("python a.py", "python b.py").run_game()`."""

    game_name = "tictactoe"


class Builders(_BuiltInGame):
    """Builders between two commands: `Builders("python a.py", "python b.py").run_game()`."""

    game_name = "builders"


class LaskerMorris(_BuiltInGame):
    """Lasker Morris between two commands: `LaskerMorris("./a", "./b").run_game()`."""

    game_name = "laskermorris"


BUILT_IN: dict[str, type[AbstractGame]] = {
    game.game_name: game for game in (TicTacToe, Builders, LaskerMorris)
}
