"""A bot as a game sees it: lines in, lines out, and a `Forfeit` when it misbehaves."""

from __future__ import annotations

import errno
import math
import os
import signal
import time
from datetime import datetime
from pathlib import Path

from plyground._user_text import printable, printable_lines
from plyground.referee._command import resolve_command
from plyground.referee._process import MAX_LINE_BYTES, BotProcess, LineTooLongError

LOG_FILE = "log.txt"

_SHOWN_CHARACTERS = 80
_SHOWN_STDERR_LINES = 25

# A machine that has run out of something is no fault of the bot's.
_EXHAUSTED = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM)

_FLUSH_HINT = (
    "End each move with a newline and flush the output: print(move, flush=True) in Python,"
    " System.out.flush() in Java, fflush(stdout) in C."
)


class Forfeit(Exception):
    """`player` has lost by misbehaving. `reason` is one of `plyground.record.FORFEITS`."""

    def __init__(self, player: AbstractPlayer, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.player = player
        self.reason = reason
        self.detail = detail


def quoted(text: str) -> str:
    """What a bot sent, fit for a message."""
    return f'"{printable(text, _SHOWN_CHARACTERS)}"'


class AbstractPlayer:
    """A bot: the program that `command` starts, with no shell, in the folder `cwd`.

    `log` appends each line written and read to log.txt. `name` stands for the bot in records
    (by default, its command). `symbol` is for `get_symbol`.
    """

    # Defaults are kept on the class for subclasses that replace the process, and __init__ with it.
    command = ""
    log = False
    _symbol: str | None = None
    _name: str | None = None
    _process: BotProcess | None = None
    _is_running = False
    _read_limit = math.inf

    def __init__(
        self,
        command: str,
        log: bool = False,
        *,
        symbol: str | None = None,
        name: str | None = None,
        cwd: str | os.PathLike[str] = ".",
    ) -> None:
        if not isinstance(command, str):
            raise TypeError(f'a bot\'s command is text, such as "python bot.py", not {command!r}')
        self.command = command
        self.log = log
        self._symbol = symbol
        self._name = name
        self._cwd = cwd

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.get_symbol()}: {self.command}>"

    def get_symbol(self) -> str:
        """The symbol given; without one, "blue" for a game's player 1 and "orange" for player 2."""
        return self._symbol or "blue"

    def start(self) -> None:
        """Start the bot unless it is running. Raises `Forfeit` if it cannot be started."""
        if self._is_running:
            return
        folder = Path(self._cwd).absolute()
        try:
            self._process = BotProcess(resolve_command(self.command, folder), folder)
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno in _EXHAUSTED:
                raise
            detail = f'could not be started with "{self.command}": {_why_not_started(error)}.'
            raise Forfeit(self, "no-start", printable(detail)) from None
        self._is_running = True

    def write(self, data: str) -> None:
        """Send the bot one line. This never blocks, and a dead bot is noticed by `read`."""
        if self._process and self._is_running:
            self._log("WRITE", data)
            self._process.write_line(data)

    def read(self, timeout: float | None = None) -> str:
        """The bot's next line that is not blank, stripped. Raises `Forfeit` if there is none.

        Without `timeout`, the limit is the referee's, if one is running the game.
        """
        process = self._process
        if process is None:
            raise RuntimeError("this bot has not been started: call start() in initialize_game()")
        limit = self._read_limit if timeout is None else timeout
        try:
            data = process.read_line(time.monotonic() + limit)
            line = data.decode().strip()
        except TimeoutError:
            problem = f"sent no move within {limit:g} s.{_half_line(process)} {_FLUSH_HINT}"
            raise Forfeit(self, "timeout", problem) from None
        except EOFError:
            problem = f"{_how_it_ended(process.status)} before it moved.{_half_line(process)}"
            raise Forfeit(self, "crash", problem + _last_words(process)) from None
        except LineTooLongError:
            problem = f"sent {_quoted_bytes(process.unread)}, a line over {MAX_LINE_BYTES} bytes."
            raise Forfeit(self, "illegal-move", problem) from None
        except UnicodeDecodeError:
            problem = f"sent {_quoted_bytes(data)}, which is not UTF-8 text."
            raise Forfeit(self, "illegal-move", problem) from None
        self._log("READ", line)
        return line

    def stop(self) -> None:
        """End the bot and every process that it started. Harmless if it is not running."""
        if self._process and self._is_running:
            self._process.stop()
            self._is_running = False

    def _say_goodbye(self, line: str) -> None:
        """Send the last line. Both bots get theirs before either is waited for."""
        if self._process:
            self._process.note_descendants()
        self.write(line)
        if self._process:
            self._process.hang_up()

    def _kill(self) -> None:
        """Unlike `stop`, this does not wait, and any thread may call it."""
        if self._process:
            self._process.kill()

    def _stderr(self) -> str:
        return self._process.stderr if self._process else ""

    def _log(self, operation: str, line: str) -> None:
        if self.log:
            with open(LOG_FILE, "a", encoding="utf-8") as log:
                entry = f"{self.get_symbol()} {operation}: {line}"
                print(f"[{datetime.now()}] {printable(entry)}", file=log)


def _why_not_started(error: OSError | ValueError) -> str:
    if isinstance(error, PermissionError):
        return "it is not executable (put its interpreter in front, or use chmod +x)"
    if isinstance(error, FileNotFoundError):
        return (
            f"{error.filename}, or the interpreter on its #! line, does not exist"
            " (if the script was saved on Windows, change its line ends to LF)"
        )
    return getattr(error, "strerror", None) or str(error)


def _quoted_bytes(data: bytes) -> str:
    return quoted(data.decode("utf-8", "backslashreplace"))


def _half_line(process: BotProcess) -> str:
    unread = process.unread.strip()
    return f" It wrote {_quoted_bytes(unread)} without a newline." if unread else ""


def _how_it_ended(status: int | None) -> str:
    if status is None:
        return "closed its standard output"
    names = {-number: number.name for number in signal.Signals}
    killed = f" (killed by {names[status]})" if status in names else ""
    return f"exited with status {status}{killed}"


def _last_words(process: BotProcess) -> str:
    lines = printable_lines(process.stderr.rstrip()).splitlines()[-_SHOWN_STDERR_LINES:]
    return "\n".join([" Its standard error ends:", *lines]) if lines else ""
