"""A bot's three streams, handled so that no call blocks for long and no buffer grows.

Each stream has a thread, since Windows cannot wait on several pipes at once.
"""

from __future__ import annotations

import codecs
import os
import queue
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from plyground._process import Family
from plyground.referee._clock import TICK_SECONDS, Stopwatch

if TYPE_CHECKING:
    from plyground.referee._copies import Copies

MAX_LINE_BYTES = 4096
_STDERR_BYTES = 8192
_CHUNK_BYTES = 65536

_EXIT_SECONDS = 0.3  # From the end of its input until SIGTERM.
_TERM_SECONDS = 0.2  # From SIGTERM until SIGKILL.
_KILL_SECONDS = 5.0
_DRAIN_SECONDS = 0.5  # For a dead bot's last output, or for the exit that follows its last output.

_PROBE = str(Path(__file__).absolute().with_name("_probe"))
_MAX_STACK_BYTES = 2**20

_IT_WAS_CONFINED = (
    "It ran in a copy of its own files. If it works elsewhere, it may need --allow-read, "
    "--allow-env or --allow-network."
)
_JAVA_OPTIONS = re.compile(r"^Picked up JAVA_TOOL_OPTIONS: .*\n", re.MULTILINE)
_LINE_END = re.compile(rb"[\r\n]")


class LineTooLongError(Exception):
    """The bot wrote more than `MAX_LINE_BYTES` without ending the line."""


def _temporary_folder() -> str:
    import tempfile

    try:
        return tempfile.gettempdir()
    except OSError:  # A read-only machine loses the line of a timeout, and no game.
        return os.devnull


class BotProcess:
    """A running bot. It is confined to one of its `copies`, or else runs in `folder`."""

    def __init__(self, arguments: list[str], folder: Path, copies: Copies | None = None) -> None:
        self._copies = copies
        self._copy = copies.take(arguments[0]) if copies else None
        if self._copy:
            self.folder, self._mailbox = self._copy.folder, self._copy.sandbox.mailbox
        else:
            self.folder = folder
            self._mailbox = Path(_temporary_folder(), f"plyground-{os.urandom(12).hex()}")
        try:
            self._family = self._start(arguments)
        except BaseException:
            self._give_back()
            raise
        self.status: int | None = None
        """The exit status, once the bot and all that it started have gone."""
        self._unread = b""
        self._stderr = b""
        self._output_has_ended = False
        self._stop_at: float | None = None
        self._changed = threading.Condition()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        leader = self._family.leader
        self.pid = leader.pid
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._pumps = [
            threading.Thread(target=self._pump_input, args=[leader.stdin], daemon=True),
            threading.Thread(target=self._pump_output, args=[leader.stdout], daemon=True),
            threading.Thread(target=self._pump_stderr, args=[leader.stderr], daemon=True),
        ]
        for thread in (self._watcher, *self._pumps):
            thread.start()

    @property
    def unread(self) -> bytes:
        """Output that `read_line` has not returned."""
        return self._unread

    @property
    def stderr(self) -> str:
        """The last part of what the bot has written to standard error."""
        text = self._stderr.decode("utf-8", "replace")
        if not self._copies:
            return text
        # The copy's place means nothing to the bot's author, and nor does what Java was told.
        return _JAVA_OPTIONS.sub("", text).replace(f"{self.folder}{os.sep}", "")

    def notes_on_failure(self) -> list[str]:
        """What confinement has refused it, which may be why it has forfeited."""
        if not (self._copies and self._copy):
            return []
        notes = self._copy.sandbox.notes(errors=self.stderr)
        self._copies.keep_notes(notes)
        notes = list(dict.fromkeys([*notes, *self._copies.files.notes]))
        return notes or ([] if self.status is None else [_IT_WAS_CONFINED])

    def may_quote(self, file: Path) -> bool:
        """A confined bot must not get a line of someone else's file by claiming to be on it."""
        return file.is_file() and (not self._copy or self._copy.sandbox.lets_read(file))

    def write_line(self, line: str) -> None:
        """Queue a line for the bot, which may be deaf or dead."""
        self._outbox.put(f"{line}\n".encode("utf-8", "replace"))

    def read_line(self, clock: Stopwatch, limit: float) -> bytes:
        """The next line that is not blank. Raises TimeoutError, EOFError or LineTooLongError."""
        give_up_at = None
        with self._changed:
            while not (line := self._take_line()):
                now = clock.read()
                if give_up_at is None and (self._output_has_ended or self.status is not None):
                    give_up_at = now + _DRAIN_SECONDS
                if give_up_at is None:
                    if now >= limit:
                        raise TimeoutError
                elif now >= give_up_at or (self._output_has_ended and self.status is not None):
                    break
                self._changed.wait(TICK_SECONDS)
            else:
                return line
        if self.status is not None:
            self._pumps[-1].join(_DRAIN_SECONDS)
        raise EOFError

    def has_line(self) -> bool:
        """Whether a whole line is waiting."""
        return bool(_LINE_END.search(self._unread.lstrip()))

    @contextmanager
    def asking_for_stack(self) -> Iterator[Callable[[], list[Any]]]:
        """Yields a function that gives the answer of _probe/sitecustomize.py, or [] until then."""
        import ast

        def answer() -> list[Any]:
            with suppress(Exception), self._mailbox.open("rb") as calls:
                return list(ast.literal_eval(calls.read(_MAX_STACK_BYTES).decode()))
            return []

        with suppress(OSError):
            self._mailbox.write_bytes(b"?")
        try:
            yield answer
        finally:
            with suppress(OSError):
                self._mailbox.unlink()

    def note_descendants(self) -> None:
        """Call before telling the bot anything that may make it exit."""
        self._family.survey()

    def hang_up(self) -> None:
        """End the bot's input, discard its output, and start its time to exit."""
        with self._changed:
            if self._stop_at is None:
                self._stop_at = time.monotonic() + _EXIT_SECONDS
                self._outbox.put(None)
                self._changed.notify_all()

    def kill(self) -> None:
        """End the bot now, without waiting for it."""
        self._family.interrupt(force=True)

    def stop(self) -> None:
        """Give the bot a moment to exit, then end it and all that it started."""
        self.hang_up()
        try:
            self._watcher.join(max(0.0, (self._stop_at or 0.0) - time.monotonic()))
            self._family.interrupt(force=False)
            self._watcher.join(_TERM_SECONDS)
        finally:
            self.kill()
            self._watcher.join(_KILL_SECONDS)
        for pump in self._pumps:
            pump.join(_DRAIN_SECONDS)
        self._give_back()

    def _start(self, arguments: list[str]) -> Family:
        variables = {
            "PYTHONUNBUFFERED": "1",
            "PYTHONIOENCODING": "utf-8",
            "PYTHONPATH": _PROBE,
            "PLYGROUND_MAILBOX": str(self._mailbox),
        }
        if self._copy:
            return self._copy.start(arguments, variables)
        if others := os.environ.get("PYTHONPATH"):
            variables["PYTHONPATH"] += os.pathsep + others
        return Family(arguments, self.folder, {**os.environ, **variables})

    def _give_back(self) -> None:
        copy, self._copy = self._copy, None
        if self._copies and copy:
            self._copies.give_back(copy)

    def _take_line(self) -> bytes | None:
        self._changed.notify_all()
        while True:
            self._unread = self._unread.lstrip(b"\r\n")
            end = _LINE_END.search(self._unread, 0, MAX_LINE_BYTES + 1)
            if end is None:
                if len(self._unread) > MAX_LINE_BYTES:
                    raise LineTooLongError
                return None
            line, self._unread = self._unread[: end.start()], self._unread[end.end() :]
            if line := line.replace(codecs.BOM_UTF8, b"").strip():
                return line

    def _watch(self) -> None:
        status = self._family.wait()
        with self._changed:
            self.status = status
            self._changed.notify_all()

    def _pump_input(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._outbox.get():
                while data:
                    data = data[pipe.write(data) :]

    def _pump_output(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while chunk := pipe.read(MAX_LINE_BYTES):
                with self._changed:
                    # Waiting here leaves a flood in the pipe, where it blocks the bot.
                    while self._stop_at is None and len(self._unread) > MAX_LINE_BYTES:
                        self._changed.wait()
                    if self._stop_at is None:
                        self._unread += chunk
                        self._changed.notify_all()
        with self._changed:
            self._output_has_ended = True
            self._changed.notify_all()

    def _pump_stderr(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]
