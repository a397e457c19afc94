"""Confining bots, and what to say beforehand about what they will lack."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from plyground._confinement import (
    MOST_NOTES,
    Confinement,
    caution,
    level_of,
    on_variables,
    unreadable_note,
)
from plyground._user_text import printable
from plyground.referee._copies import Copies
from plyground.referee._imports import SOURCE, texts_of
from plyground.referee._originals import Originals, list_originals
from plyground.referee._own_files import Entry, OwnFiles, own_files

_QUOTED_NAME = re.compile(r"""["']((?!/)[^"'\n\0]{1,200}\.\w{1,12})["']""")


def plan_files(
    entries: Sequence[Entry], base: Path, private: Collection[Path], confinement: Confinement
) -> list[OwnFiles]:
    """Each bot's own files, with notes on what it will lack."""
    every = own_files(entries, base, private)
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
    planned = plan_files(entries, cwd, [cwd / "tournament.toml"], confinement)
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
    sources = {file: text for file, text in texts_of(files.given) if SOURCE.fullmatch(file.name)}
    wanted = [*files.withheld]
    for file, text in sources.items():
        names = [*_QUOTED_NAME.findall(text), *[".env"] * ("dotenv" in text)]
        wanted += [it for name in dict.fromkeys(names) for it in _left(name, file, files, copied)]
    lacking = [
        unreadable_note(str(path).removeprefix(f"{files.base}{os.sep}"))
        for path in dict.fromkeys(wanted)
        if not confinement.lets_read(path.resolve())
    ]
    return (*lacking, *on_variables("\n".join(sources.values()), "", confinement))[:MOST_NOTES]


def _left(name: str, source: Path, files: OwnFiles, copied: Originals) -> list[Path]:
    """The file that a source file means by this name, if there is one and it was not copied."""
    above = [folder for folder in source.parents if folder.is_relative_to(files.top)]
    own = [files.folder, source.parent, *(it for it in above if it.is_relative_to(files.folder))]

    def from_any(folders: list[Path]) -> list[Path]:
        paths = (Path(os.path.normpath(folder / name)) for folder in folders)
        return list(filter(os.path.isfile, paths))

    is_copied = any(str(files.place_of(path)) in copied for path in from_any(own))
    return [] if is_copied else from_any([*own, *above, files.base])[:1]
