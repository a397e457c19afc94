"""The CS4341 course's base class for games."""

from abc import ABC, abstractmethod
from typing import Any

from plyground.record import COLOURS
from plyground.referee._player import AbstractPlayer


class AbstractGame(ABC):
    """A turn-based game between two bots. It has no loop of its own: `run_game` drives it."""

    def __init__(self, player1: AbstractPlayer, player2: AbstractPlayer) -> None:
        self._player1 = player1
        self._player2 = player2
        self._current_player = player1
        self._is_game_over = False
        # Games mark their boards with get_symbol(), so two plain players must differ in it.
        for player, colour in zip((player1, player2), COLOURS, strict=True):
            if isinstance(player, AbstractPlayer) and player._symbol is None:
                player._symbol = colour

    @property
    def current_player(self) -> AbstractPlayer:
        """The player whose turn it is."""
        return self._current_player

    def switch_player(self) -> None:
        """Give the turn to the other player."""
        is_first = self._current_player == self._player1
        self._current_player = self._player2 if is_first else self._player1

    @property
    def is_game_over(self) -> bool:
        """Whether the game has ended."""
        return self._is_game_over

    @abstractmethod
    def initialize_game(self) -> None:
        """Set up the board, start both players, and write each its first line."""

    @abstractmethod
    def make_move(self, move: Any) -> bool:
        """Make `move` for the current player and return True, or return False if it is illegal."""

    @abstractmethod
    def determine_winner(self) -> AbstractPlayer | None:
        """The winner, or None for a draw or an unfinished game. Sets `_is_game_over` at the end."""
