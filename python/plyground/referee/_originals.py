"""What a copy of a bot's files is to hold."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plyground._confinement import Confinement
from plyground.referee._own_files import OwnFiles

MAX_FILES = 50_000
MAX_BYTES = 4 * 2**30
_HAS_LINKS = os.name != "nt"  # On Windows they need privileges.
_NEVER_COPIED = (".git", "__pycache__")


class Original(NamedTuple):
    path: str
    kind: int
    """A folder, a file or a link, as `stat` numbers them."""
    stamp: tuple[int, ...] = ()
    is_environment: bool = False
    """A virtual environment is large, and works only where it is, so it is linked to."""


Originals = dict[str, Original]
"""By the name in the copy, each folder before what is in it."""

_FOLDER = Original("", stat.S_IFDIR)


def list_originals(files: OwnFiles, confinement: Confinement) -> Originals:
    """Raises ValueError if the bot's files cannot be copied."""
    originals, size = Originals(), 0
    try:
        for name, original in _entries(files, confinement, originals):
            if name not in originals and name != ".":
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


def stamp(status: os.stat_result) -> tuple[int, ...]:
    """Differs once a file has been changed or replaced. A folder is judged by what is in it."""
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_size, status.st_mode, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def _entries(
    files: OwnFiles, confinement: Confinement, so_far: Originals
) -> Iterator[tuple[str, Original]]:
    working_folder = files.place_of(files.folder)
    yield from _folders(working_folder)
    for path in files.given:
        yield from _folders(files.place_of(path).parent)
        yield from _tree(os.path.realpath(path), str(files.place_of(path)))
    # What is allowed goes in its own place, and where a path from the tournament's file leads.
    for allowed in map(Path, map(os.path.realpath, confinement.read)):
        for start, place in ((files.top, Path()), (files.base, working_folder)):
            if start.is_relative_to(allowed):
                yield from _linked(start, place, so_far)
            elif allowed.is_relative_to(start):
                yield from _linked(allowed, place / allowed.relative_to(start), so_far)


def _folders(name: Path) -> Iterator[tuple[str, Original]]:
    return ((str(folder), _FOLDER) for folder in (*reversed(name.parents), name))


def _linked(path: Path, name: Path, so_far: Originals) -> Iterator[tuple[str, Original]]:
    """Links to what the copy does not have yet."""
    if any(so_far.get(str(parent), _FOLDER) != _FOLDER for parent in name.parents):
        return
    if path.is_dir() and (name == Path() or so_far.get(str(name)) == _FOLDER):
        for child in path.iterdir():
            yield from _linked(child, name / child.name, so_far)
    else:
        yield from _folders(name.parent)
        link = str(name), Original(str(path), stat.S_IFLNK)
        yield from [link] if _HAS_LINKS else _tree(str(path), str(name))


def _tree(top: str, name: str) -> Iterator[tuple[str, Original]]:
    """A student's link is never followed, as it may lead to what the bot must not have."""
    waiting = [(top, name)]
    for path, name in waiting:
        try:
            status = os.lstat(path)
        except FileNotFoundError:  # Such as a database's journal, which comes and goes.
            continue
        if stat.S_ISREG(status.st_mode):
            if not os.access(path, os.R_OK) and os.path.exists(path):
                raise PermissionError(0, "it is not readable", path)
            yield name, Original(path, stat.S_IFREG, stamp(status))
        elif stat.S_ISLNK(status.st_mode):
            if _HAS_LINKS:
                yield name, Original(_target(path, top), stat.S_IFLNK)
        elif path != top and os.path.isfile(os.path.join(path, "pyvenv.cfg")):
            if _HAS_LINKS:
                yield name, Original(path, stat.S_IFLNK, is_environment=True)
        elif stat.S_ISDIR(status.st_mode):
            yield name, _FOLDER
            children = (child for child in os.listdir(path) if child not in _NEVER_COPIED)
            prefix = "" if name == "." else name + os.sep
            waiting += [(os.path.join(path, child), prefix + child) for child in children]


def _target(path: str, top: str) -> str:
    """For a link's copy. One that leads inside the folder leads inside the copy."""
    real = os.path.realpath(path)
    is_inside = Path(real).is_relative_to(top)
    return os.path.relpath(real, os.path.dirname(path)) if is_inside else real
