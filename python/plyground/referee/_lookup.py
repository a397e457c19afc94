"""From a game's name, as typed on the command line or in a tournament file, to its class."""

import importlib
import sys
from functools import cache
from pathlib import Path

from plyground.referee._abstract import AbstractGame
from plyground.referee._games import BUILT_IN
from plyground.referee._player import AbstractPlayer
from plyground.referee._referee import game_error

_ENTRY_POINTS = "plyground.games"


def built_in_name(name: str) -> str | None:
    """The built-in game that `name` spells, as "Lasker-Morris" spells "laskermorris"."""
    plain = "".join(c for c in name.lower() if c not in "-_ ")
    return plain if plain in BUILT_IN else None


def find_game(name: str, folder: Path) -> type[AbstractGame]:
    """A built-in game, an installed one, `module:Class` or `file.py:Class`; else ValueError.

    Modules and files are looked for in `folder`.
    """
    if built_in := built_in_name(name):
        return BUILT_IN[built_in]
    if name.endswith(".py"):
        raise ValueError(f"name the game's class too, as in {name}:MyGame")
    module, _, attribute = (name if ":" in name else _installed(name)).rpartition(":")
    if module.endswith(".py"):
        folder, module = (folder / module).parent, Path(module).stem
    if ":" in name and (search_path := str(folder.absolute())) not in sys.path:
        sys.path.insert(0, search_path)
    try:
        game = getattr(importlib.import_module(module), attribute)
    except Exception as error:
        raise ValueError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not (isinstance(game, type) and issubclass(game, AbstractGame)):
        raise ValueError(f"{name} is not a subclass of plyground.referee.AbstractGame")
    if game.__abstractmethods__:
        raise ValueError(f"{name} must define {', '.join(sorted(game.__abstractmethods__))}")
    return game


def make_game(
    game: type[AbstractGame], first: AbstractPlayer, second: AbstractPlayer
) -> AbstractGame:
    """`game(first, second)`, or a `GameError` that says why not."""
    try:
        made = game(first, second)
        if not hasattr(made, "_player1"):
            raise TypeError("its __init__ must call super().__init__(player1, player2)")
    except Exception as error:
        first.stop()
        second.stop()
        raise game_error(game, "when it was made from two players", error) from error
    return made


@cache
def _installed(name: str) -> str:
    from importlib.metadata import entry_points

    installed = {point.name: point for point in entry_points(group=_ENTRY_POINTS)}
    if name not in installed:
        known = ", ".join([*BUILT_IN, *sorted(installed)])
        raise ValueError(f"there is no game {name!r}: use {known}, or module:Class for your own")
    return f"{installed[name].module}:{installed[name].attr}"
