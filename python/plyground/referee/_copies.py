"""A fresh copy of a bot's files for each game.

A copy is used again once it has been put right, so only what a game has changed is copied anew.
"""

from __future__ import annotations

import os
import shutil
import stat
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from plyground._confinement import Confinement, make_sandbox, remove, runtime_of
from plyground._process import Family
from plyground.referee._own_files import OwnFiles, absolute

MAX_FILES = 50_000
MAX_BYTES = 4 * 2**30
_MOST_SPARE = 2
_MOST_NOTES = 5
_HAS_LINKS = os.name != "nt"  # On Windows they need privileges.
_NEVER_COPIED = (".git", "__pycache__")


class _Original(NamedTuple):
    path: str
    kind: int
    """A folder, a file or a link, as `stat` numbers them."""
    stamp: tuple[int, ...] = ()
    is_environment: bool = False
    """A virtual environment is large, and works only where it is, so it is linked to."""


class Copies:
    """One bot's copies. Any thread may take one."""

    def __init__(self, files: OwnFiles, confinement: Confinement) -> None:
        self.files = files
        self.confinement = confinement
        self._lock = threading.Lock()
        self._spare: list[Copy] = []
        self._is_closed = False
        self._notes: dict[str, None] = {}

    def take(self, program: str) -> Copy:
        """Raises ValueError if the bot's files are at fault, and OSError if the machine is."""
        originals = list_originals(self.files, self.confinement)
        with self._lock:
            spare = self._spare.pop() if self._spare else None
        if spare:
            with suppress(OSError, RecursionError):  # The last game may have locked its folders.
                spare.refresh(originals)
                return spare
            spare.sandbox.close()
        copy = Copy(self.files, self.confinement, program, originals)
        try:
            copy.refresh(originals)
        except BaseException:
            copy.sandbox.close()
            raise
        return copy

    def notes(self) -> list[str]:
        """What the bot has been refused, in the games so far."""
        with self._lock:
            return list(self._notes)[:_MOST_NOTES]

    def keep_notes(self, notes: Iterable[str]) -> None:
        with self._lock:
            self._notes |= dict.fromkeys(notes if len(self._notes) < _MOST_NOTES else ())

    def give_back(self, copy: Copy) -> None:
        self.keep_notes(copy.sandbox.notes())
        with self._lock:
            if len(self._spare) < _MOST_SPARE and not self._is_closed:
                self._spare.append(copy)
                return
        copy.sandbox.close()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            while self._spare:
                self._spare.pop().sandbox.close()


class Copy:
    def __init__(
        self,
        files: OwnFiles,
        confinement: Confinement,
        program: str,
        originals: Mapping[str, _Original],
    ) -> None:
        self._files = files
        self._runtime = runtime_of(program)
        self._made: dict[str, tuple[_Original, tuple[int, ...]]] = {}
        environments = (it.path for it in originals.values() if it.is_environment)
        readable = (*map(str, files.readable), *environments)
        self.sandbox = make_sandbox(confinement, runtime=self._runtime, readable=readable)

    def start(self, arguments: list[str], environment: Mapping[str, str]) -> Family:
        """Start the command, with the paths in it leading to the copy."""
        program, *rest = arguments
        name = self._name_of(absolute(Path(program)))
        program = str(self.sandbox.work / name) if name else self._runtime.program
        return self.sandbox.start([program, *map(self._moved, rest)], environment)

    def refresh(self, originals: Mapping[str, _Original]) -> None:
        self.sandbox.clear(keep_work=True)
        self.sandbox.forget()
        work = self.sandbox.work
        self._made = dict(self._untouched(str(work), "", originals))
        for name, original in originals.items():
            if name not in self._made:
                _make(original, work / name)
                self._made[name] = original, _stamp(os.lstat(work / name))

    def _untouched(
        self, folder: str, prefix: str, originals: Mapping[str, _Original]
    ) -> Iterator[tuple[str, tuple[_Original, tuple[int, ...]]]]:
        """Removes the rest."""
        for entry in list(os.scandir(folder)):
            name = prefix + entry.name
            now = originals.get(name), _stamp(os.lstat(entry))
            if self._made.get(name) != now:
                remove(entry.path)
                continue
            yield name, self._made[name]
            if entry.is_dir(follow_symlinks=False):
                yield from self._untouched(entry.path, name + os.sep, originals)

    def _name_of(self, path: Path) -> str | None:
        """Its name in the working folder, if it has been copied."""
        if not path.is_relative_to(self._files.folder):
            return None
        name = str(path.relative_to(self._files.folder))
        return name if name == "." or name in self._made else None

    def _moved(self, word: str) -> str:
        option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        named = dict(self._files.named)
        parts = []
        for part in value.split(os.pathsep):
            path = named.get(part) if part else None
            if os.path.isabs(part) and os.path.isfile(part):  # A bare bot.py has become this.
                path = absolute(Path(part))
            if path:
                moved = self._name_of(path) or str(path)
                part = os.path.join(moved, "*") if part.endswith("*") else moved
            parts.append(part)
        return option + equals + os.pathsep.join(parts)


def list_originals(files: OwnFiles, confinement: Confinement) -> dict[str, _Original]:
    """What a copy holds, by name, each folder before what is in it."""
    originals: dict[str, _Original] = {}
    size = 0
    try:
        for name, original in _originals(files, confinement):
            if name not in originals:
                originals[name] = original
                size += original.stamp[0] if original.stamp else 0
            if len(originals) > MAX_FILES or size > MAX_BYTES:
                raise ValueError(
                    f"{files.folder} holds more than a bot may have ({MAX_FILES:,} files, or "
                    f"{MAX_BYTES // 2**30} GB); give the bot a folder of its own, and name its "
                    "large data with --allow-read"
                )
    except OSError as error:
        raise ValueError(f"{error.filename} cannot be copied: {error.strerror}") from None
    return originals


def _originals(files: OwnFiles, confinement: Confinement) -> Iterator[tuple[str, _Original]]:
    for path in files.given:
        yield from _parents(path.relative_to(files.folder))
        yield from _tree(os.path.realpath(path), str(path.relative_to(files.folder)))
    # What is allowed goes where the command would have found it.
    for allowed in map(Path, map(os.path.realpath, confinement.read)):
        for path in sorted(files.cwd.iterdir()) if files.cwd.is_relative_to(allowed) else [allowed]:
            if path.is_relative_to(files.cwd):
                yield from _parents(name := path.relative_to(files.cwd))
                link = str(name), _Original(str(path), stat.S_IFLNK)
                yield from [link] if _HAS_LINKS else _tree(str(path), str(name))


def _parents(name: Path) -> Iterable[tuple[str, _Original]]:
    return ((str(parent), _Original("", stat.S_IFDIR)) for parent in list(name.parents)[-2::-1])


def _tree(path: str, name: str) -> Iterator[tuple[str, _Original]]:
    """A student's link is never followed, as it may lead to what the bot must not have."""
    waiting, top = [(path, name)], path
    for path, name in waiting:
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode):
            if not os.access(path, os.R_OK):
                raise PermissionError(0, "it is not readable", path)
            yield name, _Original(path, stat.S_IFREG, _stamp(status))
        elif stat.S_ISLNK(status.st_mode):
            if _HAS_LINKS:
                yield name, _Original(_target(path, top), stat.S_IFLNK)
        elif path != top and os.path.isfile(os.path.join(path, "pyvenv.cfg")):
            if _HAS_LINKS:
                yield name, _Original(path, stat.S_IFLNK, is_environment=True)
        elif stat.S_ISDIR(status.st_mode):
            if name != ".":
                yield name, _Original("", stat.S_IFDIR)
            children = (child for child in os.listdir(path) if child not in _NEVER_COPIED)
            prefix = "" if name == "." else name + os.sep
            waiting += [(os.path.join(path, child), prefix + child) for child in children]


def _target(path: str, top: str) -> str:
    """For a link's copy. One that leads inside the folder leads inside the copy."""
    real = os.path.realpath(path)
    is_inside = Path(real).is_relative_to(top)
    return os.path.relpath(real, os.path.dirname(path)) if is_inside else real


def _make(original: _Original, path: Path) -> None:
    if original.kind == stat.S_IFDIR:
        path.mkdir()
    elif original.kind == stat.S_IFLNK:
        path.symlink_to(original.path)
    else:
        # With the original's date, so that even an instant change to the copy shows.
        shutil.copy2(original.path, path)
        path.chmod(path.stat().st_mode & 0o777 | stat.S_IWUSR)


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    """Differs once a file has been changed or replaced. A folder is judged by what is in it."""
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_size, status.st_mode, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
