"""Where an instructor's assignment came from, and so how another process can get hold of it."""

from __future__ import annotations

import hashlib
import io
import linecache
import os
import pickle
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle  # type: ignore[import-untyped]

from plyground._user_text import decode, plain_line_ends
from plyground.check.explorer import Outline, Source, is_importable, is_library
from plyground.check.submission import pickled

_MAX_BYTES = 2**20
_MODULE = "plyground_assignment"
_FILE_NAME = re.compile(r"""['"]((?:[\w -]+/)*[\w -]+\.\w+)['"]""")
# Loading changes sys.path, sys.modules and the standard streams for a moment.
_LOADING = threading.RLock()


class FileOrigin(NamedTuple):
    path: Path
    modules: tuple[Path, ...]
    """The instructor's own files that it imports."""

    @property
    def fingerprint(self) -> str:
        texts = (file.read_bytes() for file in self.files)
        return hashlib.sha256(b"\0".join(texts)).hexdigest()

    @property
    def files(self) -> list[Path]:
        """The code, and the data files in its folder that it names, such as "words.txt"."""
        code, folder = [self.path, *self.modules], self.path.parent
        names = {name for file in code for name in _FILE_NAME.findall(decode(file.read_bytes()))}
        named = (folder / name for name in sorted(names) if not name.endswith(".py"))
        return code + [file for file in named if os.path.isfile(file)]

    def revive(self) -> tuple[Outline, Source]:
        os.chdir(self.path.parent)
        outline = run_file(self.path, stays=True)[0]["assignment"].outline
        return outline, source_of(outline)


class ObjectOrigin(NamedTuple):
    """An assignment that a notebook or a script made."""

    data: bytes
    path: tuple[str, ...]
    folder: str
    texts: tuple[str, ...]

    @classmethod
    def of(cls, outline: Outline) -> ObjectOrigin:
        source = source_of(outline)
        homes = [unit.namespace for unit in source.units]
        functions = (*outline.calls.values(), outline.rule_for, outline.show, *outline.faulty)
        names = [home.get("__name__") for home in homes]
        names += [getattr(function, "__module__", None) for function in functions]
        modules = {module for name in names if (module := sys.modules.get(name or ""))}
        own = [m for m in modules if not is_library(getattr(m, "__file__", None) or "<frozen")]
        folders = [str(Path(str(m.__file__)).parent) for m in own if is_importable(vars(m))]
        with _LOADING, _by_value([module for module in own if not is_importable(vars(module))]):
            data = pickled((outline, source.globals_used()))
        path = (*folders, *map(os.path.abspath, sys.path))
        return cls(data, path, os.getcwd(), tuple(unit.text for unit in source.units))

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.data + "\0".join(self.texts).encode()).hexdigest()

    def revive(self) -> tuple[Outline, Source]:
        os.chdir(self.folder)
        sys.path[:0] = self.path
        outline, units = pickle.loads(self.data)
        for file, text, _ in units:
            linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        source = source_of(outline)
        source.adopt(units)
        return outline, source


Origin = FileOrigin | ObjectOrigin


def source_of(outline: Outline) -> Source:
    return Source(outline.names() | outline.argument_classes())


def run_file(path: Path, *, stays: bool = False) -> tuple[dict[str, Any], tuple[Path, ...]]:
    """Run an assignment's file. Gives its globals, and the instructor's files that it imported."""
    if path.stat().st_size > _MAX_BYTES:
        raise ValueError(f"{path.name} is larger than the limit of 1 MB for an assignment's file")
    module = ModuleType(_MODULE)
    module.__file__ = str(path)
    with _LOADING, _beside(module, stays) as imported, redirect_stdout(io.StringIO()):
        keyboard, sys.stdin = sys.stdin, io.StringIO()
        try:
            text = plain_line_ends(decode(path.read_bytes()))
            linecache.cache[str(path)] = (len(text), None, text.splitlines(True), str(path))
            exec(compile(text, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise ValueError(_explained(path, error)) from error
        finally:
            sys.stdin = keyboard
    return vars(module), tuple(sorted(imported))


@contextmanager
def _beside(module: ModuleType, stays: bool) -> Iterator[list[Path]]:
    """Lets the file import what lies beside it. Many folders have a solution.py of their own."""
    folder = Path(str(module.__file__)).parent
    neighbours = {file.stem for file in folder.glob("*.py")} - {"__main__"}
    hidden = {name: sys.modules.pop(name) for name in neighbours if _own_file(name)}
    before, path, writes = set(sys.modules), list(sys.path), sys.dont_write_bytecode
    imported: list[Path] = []
    sys.modules[_MODULE] = module
    sys.path.insert(0, str(folder))
    # A compiled copy is taken for fresh if an edit keeps the file's size, within one second.
    sys.dont_write_bytecode = True
    invalidate_caches()
    try:
        yield imported
    finally:
        own = {name: file for name in set(sys.modules) - before if (file := _own_file(name))}
        imported += [file for name, file in own.items() if name != _MODULE]
        sys.dont_write_bytecode = writes
        if not stays:
            for name in own:
                del sys.modules[name]
            sys.modules.update(hidden)
            sys.path[:] = path


def _own_file(name: str) -> Path | None:
    file = getattr(sys.modules.get(name), "__file__", None)
    return Path(file).resolve() if isinstance(file, str) and not is_library(file) else None


@contextmanager
def _by_value(modules: list[ModuleType]) -> Iterator[None]:
    new = [m for m in modules if m.__name__ not in cloudpickle.list_registry_pickle_by_value()]
    new = [module for module in new if sys.modules.get(module.__name__) is module]
    for module in new:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in new:
            cloudpickle.unregister_pickle_by_value(module)


def _explained(path: Path, error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not is_library(f.filename)]
    file, line = (frames[-1].filename, frames[-1].lineno) if frames else (str(path), None)
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        file, line, text = error.filename or file, error.lineno, f"SyntaxError: {error.msg}"
    elif isinstance(error, (EOFError, SystemExit)):
        does = "waits for input()" if isinstance(error, EOFError) else "ends the program"
        text = f'it {does} on import; put that under `if __name__ == "__main__":`'
    elif isinstance(error, ModuleNotFoundError):
        text += f"; put it beside {path.name}, or install it"
    return f"{Path(file).name}{f', line {line}' if line else ''}: {text}"
