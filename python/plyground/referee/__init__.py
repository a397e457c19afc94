"""Games between bots, which are programs that speak the bot protocol."""

from plyground.referee._abstract import AbstractGame
from plyground.referee._bot import run_bot
from plyground.referee._games import Builders, LaskerMorris, TicTacToe
from plyground.referee._player import AbstractPlayer, Forfeit
from plyground.referee._progress import Progress
from plyground.referee._referee import GameError, Referee, run_game

__all__ = [
    "AbstractGame",
    "AbstractPlayer",
    "Builders",
    "Forfeit",
    "GameError",
    "LaskerMorris",
    "Progress",
    "Referee",
    "TicTacToe",
    "run_bot",
    "run_game",
]
