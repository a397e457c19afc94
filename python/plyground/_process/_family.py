"""A bot or a submission's process, and all that it starts: making sure that none is left."""

from __future__ import annotations

import sys
import threading
from pathlib import Path

from plyground._process._launched import Launcher

if sys.platform == "win32":
    from plyground._process._windows import Tree
else:
    from plyground._process._posix import Tree


class Family:
    """Starts a program with its three streams piped. `leader` is the program's own process.

    The family is out of reach of the terminal's Ctrl-C, and ends if this process is killed.
    On Linux, a `launcher` may start it in place of `subprocess`.
    """

    def __init__(
        self,
        arguments: list[str],
        folder: Path,
        environment: dict[str, str],
        launcher: Launcher | None = None,
    ) -> None:
        self._lock = threading.Lock()
        self._is_gone = False
        self._tree = Tree(arguments, folder, environment, launcher)
        self.leader = self._tree.leader

    def survey(self) -> None:
        """Note the descendants, which will be harder to recognise once they are orphans."""
        with self._lock:
            if not self._is_gone:
                self._tree.survey()

    def interrupt(self, *, force: bool) -> None:
        """Ask the leader to exit, or with `force`, make it."""
        with self._lock:
            if not self._is_gone:
                self._tree.interrupt(force=force)

    def wait(self) -> int:
        """Wait for the leader to exit, kill what it leaves behind, and return its exit status."""
        status = self.leader.wait()
        with self._lock:
            if not self._is_gone:
                # The leader's id may now be given to a stranger, so it is never signalled again.
                self._is_gone = True
                self._tree.end()
        return status
