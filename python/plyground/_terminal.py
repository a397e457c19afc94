"""What the programs that play at a terminal share."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_INTERRUPTED = 130  # The shell's status for a program that Ctrl-C ended.


@contextmanager
def terminal_game() -> Iterator[None]:
    """Let no keystroke end a game with a traceback: not Ctrl-D, Ctrl-C or a stray byte."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        yield
    except (EOFError, KeyboardInterrupt) as reason:
        print("\nGoodbye.")
        if isinstance(reason, KeyboardInterrupt):
            raise SystemExit(_INTERRUPTED) from None
