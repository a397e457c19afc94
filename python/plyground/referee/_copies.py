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

from plyground._confinement import MOST_NOTES, Confinement, make_sandbox, remove, runtime_of
from plyground._process import Family
from plyground.referee._originals import Original, Originals, list_originals, stamp
from plyground.referee._own_files import OwnFiles, absolute

_MOST_SPARE = 2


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
            return list(self._notes)[:MOST_NOTES]

    def keep_notes(self, notes: Iterable[str]) -> None:
        with self._lock:
            self._notes |= dict.fromkeys(notes if len(self._notes) < MOST_NOTES else ())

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
        self, files: OwnFiles, confinement: Confinement, program: str, originals: Originals
    ) -> None:
        self._files = files
        self._runtime = runtime_of(program)
        self._made: dict[str, tuple[Original, tuple[int, ...]]] = {}
        environments = (it.path for it in originals.values() if it.is_environment)
        self.sandbox = make_sandbox(confinement, runtime=self._runtime, readable=environments)
        self.folder = self.sandbox.work / files.place_of(files.folder)
        """The bot's working folder."""

    def start(self, arguments: list[str], environment: Mapping[str, str]) -> Family:
        """Start the command, with the paths in it leading to the copy."""
        program, *rest = arguments
        copied = self._copy_of(absolute(Path(program)))
        if copied and not os.access(program, os.X_OK):
            raise PermissionError  # As it would be outside, though every copy is executable.
        command = [str(copied or self._runtime.program), *map(self._moved, rest)]
        return self.sandbox.start(command, environment, self.folder)

    def refresh(self, originals: Originals) -> None:
        self.sandbox.clear(keep_work=True)
        self.sandbox.forget()
        work = self.sandbox.work
        self._made = dict(self._untouched(str(work), "", originals))
        for name, original in originals.items():
            if name not in self._made:
                with suppress(FileNotFoundError):  # It has gone since it was listed.
                    _make(original, work / name)
                    self._made[name] = original, stamp(os.lstat(work / name))

    def _untouched(
        self, folder: str, prefix: str, originals: Originals
    ) -> Iterator[tuple[str, tuple[Original, tuple[int, ...]]]]:
        """Removes the rest."""
        for entry in list(os.scandir(folder)):
            name = prefix + entry.name
            if self._made.get(name) != (originals.get(name), stamp(os.lstat(entry))):
                remove(entry.path)
                continue
            yield name, self._made[name]
            if entry.is_dir(follow_symlinks=False):
                yield from self._untouched(entry.path, name + os.sep, originals)

    def _copy_of(self, path: Path) -> Path | None:
        name = self._files.place_of(path)
        return self.sandbox.work / name if name == Path() or str(name) in self._made else None

    def _moved(self, word: str) -> str:
        option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        named = dict(self._files.named)
        parts = []
        for part in value.split(os.pathsep):
            path = named.get(part) if part else None
            if os.path.isabs(part) and os.path.isfile(part):  # A bare bot.py has become this.
                path = absolute(Path(part))
            if path:
                copied = self._copy_of(path)
                moved = os.path.relpath(copied, self.folder) if copied else str(path)
                part = os.path.join(moved, "*") if part.endswith("*") else moved
            parts.append(part)
        return option + equals + os.pathsep.join(parts)


def _make(original: Original, path: Path) -> None:
    if original.kind == stat.S_IFDIR:
        path.mkdir()
    elif original.kind == stat.S_IFLNK:
        path.symlink_to(original.path)
    else:
        # With the original's date, so that even an instant change to the copy shows.
        shutil.copy2(original.path, path)
        path.chmod(0o700)  # A confined script's own `chmod +x` might do nothing.
