"""Scratch folders, which go when they are closed, or else with the next run after a `kill -9`."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path

_PREFIX = "plyground-scratch-"
_LOCK = "lock"

_making = threading.Lock()
_areas: weakref.WeakValueDictionary[int, Area] = weakref.WeakValueDictionary()


class Area:
    """The folder for one process's scratch folders. It lasts for as long as it is referred to."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        lock = os.open(self.path / _LOCK, os.O_WRONLY | os.O_CREAT, 0o600)
        weakref.finalize(self, _release, self.path, lock, os.getpid())
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # A file system without locks is never swept.
                fcntl.flock(lock, fcntl.LOCK_EX)
        os.write(lock, b"held")


def area() -> Area:
    with _making:
        known = _areas.get(os.getpid())
        if known is None or not known.path.is_dir():
            _sweep()
            known = _areas[os.getpid()] = Area()
        return known


def remove(path: str | Path) -> None:
    """Remove a file, a link or a folder, even one that the code has made read-only."""
    with suppress(OSError):
        os.remove(path)
    with suppress(RecursionError):
        shutil.rmtree(path, ignore_errors=True)
        if os.path.isdir(path) and not os.path.islink(path):
            _unlock(path)
            for parent, folders, files in os.walk(path):
                for name in folders + files:
                    _unlock(os.path.join(parent, name))
            shutil.rmtree(path, ignore_errors=True)


def _unlock(path: str | Path) -> None:
    if not os.path.islink(path):
        with suppress(OSError):
            os.chmod(path, 0o700)


def _release(path: Path, lock: int, owner: int) -> None:
    if os.getpid() == owner:
        os.close(lock)
        remove(path)


def _sweep() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            _claim(folder)
            remove(folder)


def _claim(folder: Path) -> None:
    """Raises OSError unless the folder is this user's, and its process has gone."""
    lock = folder / _LOCK
    if lock.stat().st_size == 0:
        raise OSError("its process is just about to take the lock")
    if sys.platform == "win32":
        lock.unlink()  # Windows refuses while the file is open.
    else:
        import fcntl

        if folder.lstat().st_uid != os.geteuid():
            raise OSError("it is another user's")
        with lock.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
