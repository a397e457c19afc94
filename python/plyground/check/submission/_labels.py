"""Reads what a learning system writes into the name of each file or folder that it exports."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from plyground._user_text import decode
from plyground.check.submission._choice import Modules, defined_names
from plyground.check.submission._files import Files, Unreadable

_PATTERNS = {
    # The students who are in no group hand in as "Default group", which has no number.
    "Moodle": r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<attempt>((?! - ).){0,20}\b20\d\d\b((?! - ).){4,20}?)( - (?P<file>.+))?",
    # "attempt" is translated, and a file with no name of its own is the receipt.
    "Blackboard": r"(?P<id>.+_.+?)_[^\W\d_]+_(?P<attempt>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))",
    "Gradescope": r"submission_(?P<id>\d+)",
    "Canvas quiz": r"(?P<name>.*?)(?P<id>\d+)_question_(?P<question>\d+)_(?P<attempt>\d+)_"
    r"(?P<file>.+)",
    "Canvas": r"(?P<name>.*?)(?P<late>(^|_)(LATE|late))?(^|_)(?P<id>\d+|(?<=anon_)[A-Za-z0-9]{5})_"
    r"((?P<attempt>\d+)_|(?=(text|link)\.html$))(?P<file>.+)",
}
# Canvas numbers the first seven copies of a name, and gives each later one a UUID.
_COPY_NUMBER = re.compile(r"-(\d{1,3}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})(?=(\.[A-Za-z]\w*)*$)")
# Brightspace writes "Mar 3, 2026 1140 PM" or "03 March 2026 2340", as its user prefers.
_WRITTEN_TIME = re.compile(
    r"(?P<first>\d\d? )?(?P<month>[a-z]{3,})\.?(?P<second> \d\d?)?,? (?P<year>\d{4}),? "
    r"(?P<hour>\d\d?)[:_.-]?(?P<minute>\d\d)\s?((?P<half>[ap])\.?m\.?)?"
)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_RENAMED = re.compile(r"^\s*Original filename: *(.+?)\s*^\s*Filename: *(.+?)\s*$", re.MULTILINE)


class Label(NamedTuple):
    system: str
    name: str
    id: str
    """Who sent it. Blackboard's is the assignment's title and the user's name together."""
    late: bool
    attempt: str
    """Canvas's number for the file, or the time as the name has it."""
    file: str
    """The name that the student gave it, which is empty for a folder or a receipt."""
    sent: str = ""
    """The time in ISO 8601, if the name has one that can be read."""
    is_from_quiz: bool = False

    @property
    def is_of_whole_attempt(self) -> bool:
        """Whether the files of one attempt share `attempt`. Canvas numbers each by itself."""
        return self.system != "Canvas"

    @property
    def order(self) -> tuple[str, int, str]:
        """Greater for a newer one."""
        return self.sent, len(self.attempt), self.attempt


def read_labels(modules: Modules, names: Iterable[str]) -> dict[str, Label]:
    """The labels of those of a folder's entries that have one."""
    labels = {name: label for name in names if (label := _label(name))}
    by_user: dict[str, list[Label]] = defaultdict(list)
    for label in labels.values():
        if label.system == "Canvas":
            by_user[label.id].append(label)
    # lab_3_2024_ada.py is no name of Canvas's, which gives each user and each file a number.
    unlike = set()
    for user, group in by_user.items():
        others = [label for label in group if _may_be_a_student(modules, label.file)]
        is_numbered = len({label.attempt for label in others}) == len(others)
        if len({label.name for label in group}) > 1 or not is_numbered:
            unlike.add(user)
    return {n: it for n, it in labels.items() if it.system != "Canvas" or it.id not in unlike}


def each_attempt(
    modules: Modules, entries: Mapping[str, Files], labels: Mapping[str, Label]
) -> Iterator[tuple[list[Label], Files]]:
    """One student's attempts, the newest first: its labels, and its files under their own names."""
    left = dict(entries)
    while left:
        newest = max((labels[entry] for entry in left), key=lambda label: label.order)
        files = {path: read for entry in left.values() for path, read in entry.items()}
        if newest.is_of_whole_attempt or not files:
            taken = [entry for entry in left if labels[entry].order == newest.order]
            files = {path: read for entry in taken for path, read in left[entry].items()}
            renamed = newest_files(modules, files, labels)[0] if files else {}
        else:
            renamed = newest_files(modules, files, labels)[0]
            readers = set(renamed.values())
            taken = [entry for entry in left if readers.intersection(left[entry].values())]
        yield [labels[entry] for entry in taken], renamed
        left = {entry: left[entry] for entry in left if entry not in taken}


def newest_files(
    modules: Modules, files: Files, labels: Mapping[str, Label]
) -> tuple[Files, list[str]]:
    """One student's newest files under their own names, and notes on what was older."""
    own = {name: labels[name.parts[0]] for name in files}
    system = next(iter(own.values())).system
    if system == "Canvas":
        return _newest_versions(modules, files, own)
    attempts = sorted({label.order for label in own.values()})
    newest = {name: label for name, label in own.items() if label.order == attempts[-1]}
    originals = {}
    for name, label in newest.items():
        if system == "Blackboard" and not label.file:
            with suppress(Unreadable):
                originals = {new: old for old, new in _RENAMED.findall(decode(files[name]()))}
    renamed = {
        PurePosixPath(originals.get(name.parts[0], label.file).lstrip("/"), *name.parts[1:]): name
        for name, label in newest.items()
    }
    notes = []
    if len(attempts) > 1:
        *earlier, last = (sent.replace("T", " ") or written for sent, _, written in attempts)
        notes.append(
            f"Of {len(attempts)} attempts, the newest ({last}) was graded, "
            f"and not the files of {', '.join(earlier)}."
        )
    return {new: files[old] for new, old in renamed.items() if new.name}, notes


def _newest_versions(
    modules: Modules, files: Files, labels: Mapping[PurePosixPath, Label]
) -> tuple[Files, list[str]]:
    """Canvas calls a second game.py game-1.py, and gives it a greater number."""
    newest: dict[str, PurePosixPath] = {}
    notes = []
    for name in sorted(files, key=lambda name: labels[name].order, reverse=True):
        sent = str(PurePosixPath(labels[name].file, *name.parts[1:]))
        bare = _COPY_NUMBER.sub("", sent)
        if bare not in newest:
            newest[bare] = name
        elif sent not in newest and _are_unrelated(modules, files, name, newest[bare], bare):
            newest[sent] = name
        else:
            notes.append(f"The newest attempt, {newest[bare]}, was graded, and not {name}.")
    return {PurePosixPath(bare): files[name] for bare, name in newest.items()}, notes


def _are_unrelated(
    modules: Modules, files: Files, older: PurePosixPath, newer: PurePosixPath, bare: str
) -> bool:
    """part-1.py and part-2.py may be two files, and not two attempts at part.py."""
    if _bare_stem(bare) in map(str.lower, modules):
        return False
    names = defined_names(files, older)
    return bool(names) and names.isdisjoint(defined_names(files, newer))


def _may_be_a_student(modules: Modules, file: str) -> bool:
    stem = _bare_stem(file)
    is_known = stem in map(str.lower, modules) or "test" in stem
    return file.lower().endswith((".py", ".zip")) and not is_known


def _bare_stem(file: str) -> str:
    return PurePosixPath(_COPY_NUMBER.sub("", file)).stem.lower()


def _label(name: str) -> Label | None:
    for system, pattern in _PATTERNS.items():
        if match := re.fullmatch(pattern, name, re.DOTALL):
            found = defaultdict(str, match.groupdict(""))
            late = bool(found["late"]) or name.startswith("LATE_anon_")
            who = found["name"].removeprefix("LATE_")
            return Label(
                system.removesuffix(" quiz"),
                who,
                found["id"] or who,
                late,
                found["attempt"],
                found["file"],
                _time(found["attempt"]),
                is_from_quiz=bool(found["question"]),
            )
    return None


def _time(text: str) -> str:
    """In ISO 8601. A month in another language is not guessed at, and gives nothing."""
    with suppress(ValueError):
        if not (written := _WRITTEN_TIME.fullmatch(text.lower())):
            return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").isoformat()
        (month,) = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(written["month"]))
        day, hour = int(written["first"] or written["second"] or 0), int(written["hour"])
        if written["half"]:
            hour = hour % 12 + 12 * (written["half"] == "p")
        return datetime(int(written["year"]), month, day, hour, int(written["minute"])).isoformat()
    return ""
