"""Which files are a bot's own, going by its command and by what else its folder holds."""

from __future__ import annotations

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from plyground._confinement import is_interpreter
from plyground.referee._command import command_words

SOURCE = re.compile(
    r".*\.(py|pyw|pyx|java|jar|kt|scala|c|cc|cpp|cxx|h|hpp|rs|go|cs|fs|js|mjs|cjs|ts"
    r"|rb|pl|lua|jl|r|hs|ml|rkt|lisp|clj|swift|zig|php|sh|bat|cmd|ps1)",
    re.IGNORECASE,
)
_IMPORT = re.compile(r"\bfrom[ \t]+(\w+)|\bimport[ \t]+([\w., \t]+)")
# In these languages, a file uses another of its kind by naming it.
_NAMING = (".class", ".java", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".lua", ".jl", ".sh")
_FOR_NODE = ("node_modules", "package.json")
_SCANNED_BYTES = 2**20
_MOST_SCANNED = 500

_Named = list[tuple[str, Path]]


class Entry(NamedTuple):
    """A bot's command, and the folder in which it was meant to run."""

    command: str
    cwd: Path
    owns_cwd: bool = False
    """Whether the command comes from that folder's run.txt, and so from a student."""


@dataclass(frozen=True)
class OwnFiles:
    cwd: Path
    folder: Path
    """A copy of this, with only the `given` files and folders in it, is the working folder."""
    given: tuple[Path, ...]
    named: tuple[tuple[str, Path], ...] = ()
    """Each part of the command that is a path, and where it leads. A module or class has ""."""
    readable: tuple[Path, ...] = ()
    """Those of them that lie outside `folder`."""
    withheld: tuple[Path, ...] = ()
    """Modules that it imports, and that are not its own."""
    notes: tuple[str, ...] = ()
    """On what its code names, and will not get."""


def own_files(entries: Sequence[Entry], private: Collection[Path]) -> list[OwnFiles]:
    """For each bot. `private` has the tournament's own files."""
    entries = [entry._replace(cwd=absolute(entry.cwd)) for entry in entries]
    named = [list(_named(entry)) for entry in entries]
    claims = [_claim(*pair) for pair in zip(entries, named, strict=True)]
    # A bot's folder is never taken to be the whole of these.
    everyones = (Path.home() / "-", Path(tempfile.gettempdir(), "-"))
    kept = _by_holder(map(absolute, (*private, *everyones)))
    # Naming a folder that all share, as `java -cp .` does, makes it nobody's.
    claimed = _by_holder(path for claim in claims for path in claim if path not in kept)

    def is_shared(own: set[Path], path: Path) -> bool:
        return path in kept or not claimed[path] <= own

    return [
        _choose(entry, paths, partial(is_shared, claim))
        for entry, paths, claim in zip(entries, named, claims, strict=True)
    ]


def texts_of(paths: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """The start of each file, and of each source file in each folder, for finding names in."""
    files = (file for path in paths for file in (_sources(path) if path.is_dir() else [path]))
    for file in islice(files, _MOST_SCANNED):
        if file.is_file():
            with suppress(OSError), file.open("rb") as stream:
                yield file, stream.read(_SCANNED_BYTES).decode("utf-8", "replace")


def _claim(entry: Entry, named: _Named) -> set[Path]:
    """What is this bot's alone. Two that differ only in a data file are one author's."""
    if entry.owns_cwd:
        return {entry.cwd}
    paths = [path for _, path in named]
    return {*paths[:1], *(path for path in paths if path.is_dir() or SOURCE.fullmatch(path.name))}


def _by_holder(paths: Iterable[Path]) -> dict[Path, set[Path]]:
    """Each path under itself, and under every folder above it."""
    held = defaultdict(set)
    for path in paths:
        for holder in (path, *path.parents):
            held[holder].add(path)
    return held


def _choose(entry: Entry, named: _Named, is_shared: Callable[[Path], bool]) -> OwnFiles:
    reach = entry.cwd if entry.owns_cwd else None
    named = [
        (part, path)
        for part, path in named
        if not is_shared(path) and (not reach or path.is_relative_to(reach))
    ]
    folder = _folder(entry, named)
    inside = [path for _, path in named if path.is_relative_to(folder)]
    outside = tuple(path for _, path in named if path not in inside)
    given, withheld = _with_imports(inside, is_shared) if is_shared(folder) else ([folder], [])
    return OwnFiles(entry.cwd, folder, tuple(given), tuple(named), outside, tuple(withheld))


def _folder(entry: Entry, named: _Named) -> Path:
    part, main = named[0] if named else ("", entry.cwd)
    if entry.owns_cwd or not part:
        return entry.cwd
    return main if main.is_dir() else main.parent


def _named(entry: Entry) -> Iterator[tuple[str, Path]]:
    """The parts of the command that lead to files, the main one first."""
    try:
        program, *arguments = command_words(entry.command, entry.cwd)
    except ValueError:
        return
    awaits_main = is_interpreter(program) and not SOURCE.fullmatch(program)
    if awaits_main and Path(program).stem.lower() == "plyground":
        return
    if not awaits_main and os.path.isfile(entry.cwd / program):
        yield program, absolute(entry.cwd / program)
    for previous, word in pairwise([program, *arguments]):
        is_option, is_class_path = word.startswith("-"), previous in ("-cp", "-classpath")
        is_main = awaits_main and not is_option and not is_class_path
        awaits_main &= not is_main
        if is_main and not os.path.isfile(entry.cwd / word):
            top = word.partition(".")[0]
            files = [entry.cwd / f"{top}{suffix}" for suffix in (".py", ".class", "")]
            if top and (found := next(filter(os.path.exists, files), None)):
                yield "", absolute(found)
                continue
        for part in (word.partition("=")[2] if is_option else word).split(os.pathsep):
            # In `python ada/bot.py easy`, the last word is no path, whatever folders there are.
            is_path = is_main or is_class_path or re.search(r"[./\\]", part)
            if part and is_path and os.path.exists(path := entry.cwd / part.removesuffix("*")):
                yield part, absolute(path)


def _with_imports(
    named: list[Path], is_shared: Callable[[Path], bool]
) -> tuple[list[Path], list[Path]]:
    """The named files with the modules that they import, and the imports that are withheld."""
    given, withheld = list(named), list[Path]()
    for path in given:
        for file, text in texts_of([path]):
            for module in _imports(file, text, path.parent):
                is_private = is_shared(module) or "solution" in module.name.lower()
                if module not in given and module not in withheld:
                    (withheld if is_private else given).append(module)
    return given, withheld


def _imports(file: Path, text: str, folder: Path) -> Iterator[Path]:
    if file.suffix in _NAMING:
        yield from (other for other in sorted(folder.glob(f"*{file.suffix}")) if other.stem in text)
        for_node = (folder / name for name in _FOR_NODE if "js" in file.suffix)
        yield from filter(os.path.exists, for_node)
        return
    for found in _IMPORT.finditer(text):
        for name in re.findall(r"(?:^|,)\s*(\w+)", found[1] or found[2]):
            if os.path.isfile(module := folder / f"{name}.py"):
                yield module
            elif os.path.isdir(package := folder / name) and any(package.glob("*.py")):
                yield package


def _sources(folder: Path) -> Iterator[Path]:
    for parent, children, files in islice(os.walk(folder), _MOST_SCANNED):
        children[:] = sorted(name for name in children if name[0] != "." and name not in _FOR_NODE)
        if "pyvenv.cfg" in files:
            children.clear()
        found = (Path(parent, name) for name in sorted(files) if SOURCE.fullmatch(name))
        yield from (file for file in found if not file.is_symlink())


def absolute(path: Path) -> Path:
    """With links to folders followed, so that a folder has one name."""
    if os.path.isdir(path):
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)
