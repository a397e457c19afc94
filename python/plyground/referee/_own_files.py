"""Which files are a bot's own, going by its command and by what else its folder holds."""

from __future__ import annotations

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from plyground._confinement import is_interpreter
from plyground.referee._command import command_words
from plyground.referee._imports import SOURCE, imported_by, module_files

_SOLUTION = re.compile(r"(?<![a-z])solution", re.IGNORECASE)

_Named = list[tuple[str, Path]]
_IsShared = Callable[[Path], bool]


class Entry(NamedTuple):
    """A bot's command, and the folder in which it was meant to run."""

    command: str
    cwd: Path
    owns_cwd: bool = False
    """Whether the command comes from that folder's run.txt, and so from a student."""


@dataclass(frozen=True)
class OwnFiles:
    base: Path
    """The tournament's folder."""
    folder: Path
    """The copy of this is the working folder."""
    given: tuple[Path, ...]
    """The files and folders that it gets."""
    named: tuple[tuple[str, Path], ...] = ()
    """Each part of the command that is a path, and where it leads. A mere name has ""."""
    withheld: tuple[Path, ...] = ()
    """Modules that it imports, and that are not its own."""
    notes: tuple[str, ...] = ()
    """On what its code names, and will not get."""

    @cached_property
    def top(self) -> Path:
        """The nearest folder that holds both the bot's and the tournament's."""
        folders = (self.folder, *self.folder.parents)
        return next(filter(self.base.is_relative_to, folders), self.folder)

    def place_of(self, path: Path) -> Path:
        """Its name in a copy. Files keep their places, so that paths between them hold."""
        if path.is_relative_to(self.top):
            return path.relative_to(self.top)
        return Path("elsewhere", *path.parts[1:])


def own_files(entries: Sequence[Entry], base: Path, private: Collection[Path]) -> list[OwnFiles]:
    """For each bot. `private` has the tournament's own files."""
    entries = [entry._replace(cwd=absolute(entry.cwd)) for entry in entries]
    named = [list(_named(entry)) for entry in entries]
    homes = {entry.cwd for entry in entries if entry.owns_cwd}
    claims = [_claim(entry, paths, homes) for entry, paths in zip(entries, named, strict=True)]
    # A bot's folder is never taken to be the whole of these.
    everyones = (Path.home() / "-", Path(tempfile.gettempdir(), "-"))
    kept = _by_holder(map(absolute, (*private, *everyones)))
    # Naming a folder that all share, as `java -cp .` does, makes it nobody's.
    claims = [claim - kept.keys() for claim in claims]
    claimed = _by_holder(set().union(*claims))

    def holds_others(own: set[Path], path: Path) -> bool:
        return path in kept or not claimed[path] <= own

    # A file brings its folder with it, if nothing in there is another's.
    owned = [
        {it if it.is_dir() or holds_others(claim, it.parent) else it.parent for it in claim}
        for claim in claims
    ]
    everyones_own = set().union(*owned)

    def is_shared(claim: set[Path], own: set[Path], path: Path) -> bool:
        nearest = next(filter(everyones_own.__contains__, (path, *path.parents)), None)
        return holds_others(claim, path) or (nearest is not None and nearest not in own)

    return [
        _choose(entry, absolute(base), paths, partial(is_shared, claim, own))
        for entry, paths, claim, own in zip(entries, named, claims, owned, strict=True)
    ]


def absolute(path: Path) -> Path:
    """With links to folders followed, so that a folder has one name."""
    if os.path.isdir(path):
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


def _claim(entry: Entry, named: _Named, homes: Collection[Path]) -> set[Path]:
    """What is this bot's alone. Two that differ only in a data file are one author's."""
    if entry.owns_cwd:
        return {entry.cwd}
    paths = [path for _, path in named]
    code = {*paths[:1], *filter(_is_code, paths)}
    return {path.parent if path.parent in homes else path for path in code}


def _by_holder(paths: Iterable[Path]) -> dict[Path, set[Path]]:
    """Each path under itself, and under every folder above it."""
    held = defaultdict(set)
    for path in paths:
        for holder in (path, *path.parents):
            held[holder].add(path)
    return held


def _choose(entry: Entry, base: Path, named: _Named, is_shared: _IsShared) -> OwnFiles:
    named = [
        (part, path)
        for part, path in named
        if not is_shared(path) and (path.is_relative_to(entry.cwd) or not entry.owns_cwd)
    ]
    part, main = named[0] if named else ("", entry.cwd)
    folder = entry.cwd if entry.owns_cwd or not part else main if main.is_dir() else main.parent
    given = [] if is_shared(folder) else [folder]
    for _, path in named:
        has_folder = _is_code(path) and not path.is_dir() and not is_shared(path.parent)
        given.append(path.parent if has_folder else path)
    withheld: list[Path] = []
    for path in given if is_shared(folder) else ():
        for module in imported_by(path, folder):
            if module not in given and module not in withheld:
                is_private = is_shared(module) or _SOLUTION.search(module.name)
                (withheld if is_private else given).append(module)
    # A package that holds several entrants has still given this one its own modules.
    withheld = [path for path in withheld if not any(it.is_relative_to(path) for it in given)]
    return OwnFiles(base, folder, tuple(dict.fromkeys(given)), tuple(named), tuple(withheld))


def _is_code(path: Path) -> bool:
    return path.is_dir() or bool(SOURCE.fullmatch(path.name))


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
    is_harness = any(
        word.endswith(".py") and word == Path(word).name for word in (program, *arguments)
    )
    for previous, word in pairwise([program, *arguments]):
        is_option, is_class_path = word.startswith("-"), previous in ("-cp", "-classpath")
        is_main = awaits_main and not is_option and not is_class_path
        awaits_main &= not is_main
        if previous == "-m" or (is_main and not os.path.exists(entry.cwd / word)):
            suffix = ".py" if previous == "-m" else ".class"
            # From the inside out, and without the packages that only lead to it.
            found = reversed(list(module_files(word, entry.cwd, suffix)))
            yield from (("", absolute(it)) for n, it in enumerate(found) if n == 0 or it.is_file())
        elif word.isidentifier() and not (is_main or is_class_path):
            # In `python harness.py ada`, a name says whose code is to play.
            patterns = (word, f"{word}.py", f"*/{word}", f"*/{word}.py") if is_harness else ()
            paths = (path for pattern in patterns for path in entry.cwd.glob(pattern))
            yield from (("", absolute(path)) for path in paths if _is_python(path))
        else:
            for part in (word.partition("=")[2] if is_option else word).split(os.pathsep):
                if part and os.path.exists(path := entry.cwd / part.removesuffix("*")):
                    yield part, absolute(path)


def _is_python(path: Path) -> bool:
    return path.suffix == ".py" or (path.is_dir() and any(path.glob("*.py")))
