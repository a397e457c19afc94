"""Finds the files that a bot's code uses, by reading it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path

SOURCE = re.compile(
    r".*\.(py|pyw|pyx|java|jar|kt|scala|c|cc|cpp|cxx|h|hpp|rs|go|cs|fs|js|mjs|cjs|ts"
    r"|rb|pl|lua|jl|r|hs|ml|rkt|lisp|clj|swift|zig|php|sh|bat|cmd|ps1)",
    re.IGNORECASE,
)
_IMPORT = re.compile(r"(?:\bfrom[ \t]+([\w.]+)[ \t]+)?\bimport[ \t]+\(?\s*([\w., \t]*)")
_FOR_NODE = ("node_modules", "package.json")
_SCANNED_BYTES = 2**20
_MOST_SCANNED = 500


def imported_by(path: Path, folder: Path) -> Iterator[Path]:
    """What a file or a package uses from beside it, or from the `folder` in which it runs."""
    for file, text in texts_of([path]):
        if file.suffix in (".py", ".pyw"):
            for module in _modules(text):
                for start in dict.fromkeys([file.parent, folder]):
                    yield from module_files(module, start)
        elif file.suffix == ".class":
            yield from (
                other for other in sorted(file.parent.glob("*.class")) if other.stem in text
            )
        elif SOURCE.fullmatch(file.name) and file.suffix != ".jar":
            # In other languages, a file uses another by its path, perhaps without the suffix.
            words = set(re.findall(r"[\w.][\w./-]{0,200}", text))
            names = (word + end for word in sorted(words) for end in ("", file.suffix))
            paths = (
                Path(os.path.normpath(file.parent / n)) for n in filter(SOURCE.fullmatch, names)
            )
            yield from (it for it in paths if it.is_relative_to(folder) and os.path.isfile(it))
            if "js" in file.suffix:
                yield from filter(os.path.exists, (folder / name for name in _FOR_NODE))


def module_files(name: str, folder: Path, suffix: str = ".py") -> Iterator[Path]:
    """The packages on the way to a Python module or a Java class, and then its own file."""
    for part in takewhile(str.isidentifier, filter(None, name.split("."))):
        folder /= part
        yield from filter(os.path.isfile, [folder.with_suffix(suffix), folder / "__init__.py"])
        if os.path.isdir(folder) and any(folder.glob(f"*{suffix}")):
            yield folder


def texts_of(paths: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """The start of each file, and of each source file in each folder, for finding names in."""
    files = (file for path in paths for file in (_sources(path) if path.is_dir() else [path]))
    for file in islice(files, _MOST_SCANNED):
        if file.is_file():
            with suppress(OSError), file.open("rb") as stream:
                yield file, stream.read(_SCANNED_BYTES).decode("utf-8", "replace")


def _modules(text: str) -> Iterator[str]:
    for package, names in _IMPORT.findall(text):
        yield package
        yield from (f"{package}.{name}" for name in re.findall(r"(?:^|,)\s*([\w.]+)", names))


def _sources(folder: Path) -> Iterator[Path]:
    for parent, children, files in islice(os.walk(folder), _MOST_SCANNED):
        children[:] = sorted(name for name in children if name[0] != "." and name not in _FOR_NODE)
        if "pyvenv.cfg" in files or os.path.basename(parent) in _FOR_NODE:
            children.clear()
        found = (Path(parent, name) for name in sorted(files) if SOURCE.fullmatch(name))
        yield from (file for file in found if not file.is_symlink())
