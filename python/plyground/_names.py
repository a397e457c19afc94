"""Binds the module names that the courses' own tests import to plyground's modules."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

MODULES = {
    "BuildersGame": "plyground.builders",
    "se4": "plyground.se4",
    "game": "plyground.tictactoe",
    "player": "plyground.tictactoe",
}


class _Importer:
    """An import hook rather than entries in `sys.modules`, which a test may clear."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in MODULES:
            return None
        # Inheriting from importlib.abc.Loader would take longer to import than all of plyground.
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MODULES[module.__name__])

    def get_code(self, name: str) -> CodeType:
        """What `python -m NAME` runs."""
        source = f"import runpy; runpy.run_module({MODULES[name]!r}, run_name='__main__')"
        return compile(source, f"<{name}>", "exec")


_IMPORTER = _Importer()


def bind_names() -> None:
    """Make `BuildersGame`, `se4`, `game` and `player` import plyground's classes from now on.

    The names win over local files and over modules that were imported earlier. Call this at the
    top of a notebook to run a course's own tests against plyground.
    """
    unbind_names()
    sys.meta_path.insert(0, _IMPORTER)


def unbind_names() -> None:
    if names_are_bound():
        sys.meta_path.remove(_IMPORTER)
    for name in MODULES:
        sys.modules.pop(name, None)


def names_are_bound() -> bool:
    return _IMPORTER in sys.meta_path
