"""A child that `subprocess` did not start, with as much of `Popen` as we use."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from io import FileIO
from pathlib import Path

Launcher = Callable[[list[str], list[str], str, tuple[int, int, int]], int]
"""Given the arguments, each `NAME=value`, the folder and the streams, it gives the process's id."""


class Launched:
    def __init__(
        self, launcher: Launcher, arguments: list[str], folder: Path, environment: dict[str, str]
    ) -> None:
        self.returncode: int | None = None
        self._waiting = threading.Lock()
        with ExitStack() as theirs, ExitStack() as ours:
            stdin, self.stdin = _pipe(theirs, ours)
            self.stdout, stdout = _pipe(ours, theirs)
            self.stderr, stderr = _pipe(ours, theirs)
            streams = stdin.fileno(), stdout.fileno(), stderr.fileno()
            variables = [f"{name}={value}" for name, value in environment.items()]
            try:
                self.pid = launcher(arguments, variables, str(folder), streams)
            except OSError as error:
                error.filename = arguments[0]
                raise
            ours.pop_all()

    def poll(self) -> int | None:
        if sys.platform != "win32" and self._waiting.acquire(blocking=False):
            try:
                self._collect(os.WNOHANG)
            finally:
                self._waiting.release()
        return self.returncode

    def wait(self) -> int:
        with self._waiting:
            self._collect(0)
        assert self.returncode is not None
        return self.returncode

    def _collect(self, options: int) -> None:
        try:
            if self.returncode is None and (ended := os.waitpid(self.pid, options))[0]:
                self.returncode = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:  # Our own starter has set SIGCHLD to be ignored.
            self.returncode = 0


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[FileIO, FileIO]:
    """Its two ends, each of which is closed with its stack."""
    read, write = os.pipe()
    return reader.enter_context(FileIO(read, "r")), writer.enter_context(FileIO(write, "w"))
