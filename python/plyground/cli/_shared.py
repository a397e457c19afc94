"""What the commands that run students' programs share."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from plyground._user_text import printable_lines, writing

if TYPE_CHECKING:
    from pathlib import Path

    from rich.progress import Progress

    from plyground.review import Review


class UnusableInput(click.ClickException):
    """An error in a file or a game's code, for which the usage line would be no help."""

    exit_code = 2


@contextmanager
def clean_exit() -> Iterator[None]:
    """Turns signals into exceptions, so that children get stopped, and errors into messages."""
    from plyground.referee import GameError

    names = [name for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    # A signal that is ignored stays so: that is how nohup works.
    signals = [signal.Signals[name] for name in names]
    numbers = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    except KeyboardInterrupt:
        click.echo("\nInterrupted.", err=True)
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        raise
    except (GameError, OSError, ValueError) as error:
        raise UnusableInput(printable_lines(str(error))) from None
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def progress_bar() -> Progress:
    """Drawn on standard error, if that is a terminal, and gone afterwards."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    # Before version 14, rich ends even a disabled bar with a line.
    console.quiet = not console.is_terminal
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def echo(text: str, *, err: bool = False) -> None:
    """Print even what the stream cannot encode, as a Windows pipe cannot encode most of Unicode."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)


def warn(warning: str) -> None:
    echo(f"Warning: {warning}", err=True)


def save_review(review: Review, path: Path) -> None:
    """Write a page that replays the game with its review."""
    from plyground.ui import replay_page

    with writing(path):
        path.write_text(replay_page(review.record, review), "utf-8")
