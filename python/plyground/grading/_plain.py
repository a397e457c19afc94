"""Divides files that no learning system has named: a folder or a file for each student."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from plyground.check.submission import Files, Modules, is_python
from plyground.grading._download import Download

_TEST = re.compile(r"^tests?([\W_]+|$)|[\W_]+tests?$", re.IGNORECASE)


def read_plain(
    modules: Modules, download: Download, entries: Sequence[str], *, is_alone: bool
) -> tuple[list[tuple[str, Files]], list[str]]:
    """Each student's name and files, and the entries that are nobody's."""
    folders = {entry.casefold(): entry for entry in entries if download.is_folder(entry)}
    owners = {it: it if download.is_folder(it) else _owner(modules, it) for it in entries}
    signed = {it: found for it in entries if (found := _signed(it, owners.values()))}
    signed = {entry: found for entry, found in signed.items() if not download.is_folder(entry)}
    owners |= {entry: owner for entry, (owner, _) in signed.items()}
    work = [it for it in entries if download.is_folder(it) or not _TEST.search(owners[it])]
    students = {owners[entry].casefold() for entry in work if download.is_work(entry)} - {""}

    # Two folders are two students, but Ada_game.py goes with ada_player.py.
    by_student: dict[str, list[str]] = defaultdict(list)
    strays: list[str] = []
    for entry in entries:
        key = owners[entry].casefold()
        key = key if key in students else _TEST.sub("", key)
        if download.is_folder(entry):
            by_student[entry].append(entry)
        else:
            (by_student[folders.get(key, key)] if key in students else strays).append(entry)
    if is_alone and not by_student and any(is_python(PurePosixPath(name)) for name in strays):
        files = {path: read for entry in strays for path, read in download.entries[entry].items()}
        return [(download.name, files)], []

    sent = []
    for own in by_student.values():
        files = {}
        for entry in own:
            if entry in signed:
                files[PurePosixPath(signed[entry][1])] = download.entries[entry][
                    PurePosixPath(entry)
                ]
            elif download.is_folder(entry) and len(own) == 1:
                files |= download.files_inside(entry)
            else:
                files |= download.entries[entry]
        sent.append((min((owners[entry] for entry in own), key=len), files))
    return sent, strays


def _owner(modules: Modules, file: str) -> str:
    """Such as ada, for ada.zip, ada.py, ada_game.py or player-ada.py."""
    stem = re.sub(r"(\.py)?\.\w+$", "", file)
    module = "|".join(map(re.escape, modules))
    owner = re.sub(rf"(?i)^({module})(?![^\W_])|(?<![^\W_])({module})$", "", stem)
    return owner.strip(" _-.")


def _signed(file: str, students: Collection[str]) -> tuple[str, str] | None:
    """The student and the file's own name, where Google Classroom has made "grid - Ada.py"."""
    name = PurePosixPath(file)
    if len(parts := name.stem.split(" - ")) == 2:
        for student, stem in (reversed(parts), parts):
            if student in students:
                return student, stem + name.suffix
    return None
