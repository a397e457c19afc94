"""Text that people and their programs wrote: reading it from files, and showing it safely."""

import codecs
import csv
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def read_text(path: Path, max_bytes: int) -> str:
    """Read a file in any encoding that Notepad offers or PowerShell's `>` writes."""
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise ValueError(f"the file is larger than the limit of {max_bytes:,} bytes")
    return decode(data)


def read_typed_text(path: Path, max_bytes: int) -> str:
    """Like `read_text`, with plain line ends, and plain spaces for those pasted from a web page."""
    text = read_text(path, max_bytes)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")


def decode(data: bytes) -> str:
    """The text of such a file."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def printable(text: str, limit: int | None = None) -> str:
    """One line that cannot steer a terminal: control characters escaped, cut at `limit`."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    return shown if limit is None or len(text) <= limit else f"{shown}..."


def printable_lines(text: str) -> str:
    """Like `printable`, but line breaks and indentation stay."""
    return "\n".join(printable(line.expandtabs(4)) for line in text.splitlines())


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Names the file in an error, as a full disk's does not."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or os.fspath(path)
        raise


def write_spreadsheet(path: str | os.PathLike[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV file in which text stays text."""
    # Without the byte-order mark, Excel garbles accented names.
    with (
        writing(path),
        open(path, "w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        csv.writer(file).writerows(map(inert, row) for row in rows)


def inert(cell: object) -> object:
    """Keeps a spreadsheet from running a name as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
