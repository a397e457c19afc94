"""Starting and ending process trees, for bots and submissions alike."""

from plyground._process._family import Family
from plyground._process._launched import Launcher
from plyground._process._parallel import as_finished, cores

__all__ = ["Family", "Launcher", "as_finished", "cores"]
