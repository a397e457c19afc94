"""Confining bots, and what to say beforehand about what they will lack."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from plyground._confinement import Confinement, caution, level_of, on_variables, unreadable_note
from plyground._user_text import printable
from plyground.referee._copies import Copies, list_originals
from plyground.referee._own_files import SOURCE, Entry, OwnFiles, own_files, texts_of

_QUOTED_NAME = re.compile(r"""["']((?!/)[^"'\n\0]{1,200}\.\w{1,12})["']""")
_MOST_NOTES = 5


def plan_files(
    entries: Sequence[Entry], private: Collection[Path], confinement: Confinement
) -> list[OwnFiles]:
    """Each bot's own files, with notes on what it will lack."""
    every = own_files(entries, private)
    return [replace(files, notes=_foreseen(files, confinement)) for files in every]


@contextmanager
def confined(
    commands: Sequence[str], cwd: Path, confinement: Confinement, warn: Callable[[str], object]
) -> Iterator[Sequence[Copies | None]]:
    """For each command, what confines it as in a tournament whose file is in `cwd`."""
    if confinement.is_off:
        yield [None for _ in commands]
        return
    entries = [Entry(command, cwd) for command in commands]
    planned = plan_files(entries, [cwd / "tournament.toml"], confinement)
    with ExitStack() as stack:
        every = [stack.enter_context(closing(Copies(files, confinement))) for files in planned]
        yield every
    for command, copies in dict(zip(commands, every, strict=True)).items():
        for note in dict.fromkeys([*copies.files.notes, *copies.notes()]):
            warn(f"{printable(command)}: {note}")
    if warning := caution([level_of(confinement)]):
        warn(warning)


def _foreseen(files: OwnFiles, confinement: Confinement) -> tuple[str, ...]:
    """Many a bot does without its data or its key in silence, and would just play worse."""
    try:
        copied = list_originals(files, confinement)
    except ValueError as error:
        return (f"It cannot start, as {printable(str(error))}.",)
    code = "\n".join(text for file, text in texts_of(files.given) if SOURCE.fullmatch(file.name))
    wanted = [(str(path), path) for path in files.withheld]
    names = (name for name in _QUOTED_NAME.findall(code) if os.path.normpath(name) not in copied)
    wanted += [(name, files.cwd / name) for name in dict.fromkeys(names)]
    lacking = [
        unreadable_note(name.removeprefix(f"{files.cwd}{os.sep}"))
        for name, path in wanted
        if os.path.exists(path) and not confinement.lets_read(path.resolve())
    ]
    return (*lacking, *on_variables(code, confinement))[:_MOST_NOTES]
