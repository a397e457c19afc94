"""What students sent, and which of one student's attempts counts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import PurePosixPath

from plyground.check.submission import is_python, is_work
from plyground.grading._people import Person

PLAIN = "plain"


@dataclass(frozen=True, eq=False)
class Attempt:
    """What a student or a group sent at one time, or what the instructor's edit made of that."""

    system: str
    people: tuple[Person, ...]
    sent: str = ""
    """When, in ISO 8601, if the download says."""
    number: int = 0
    """Canvas's for the newest file, or Gradescope's for the submission. They only ever grow."""
    late: bool = False
    is_from_quiz: bool = False
    is_migrated: bool = False
    """From a folder of version 1, which may have named its files or its sender differently."""
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """What may explain lost points, and is not the code's fault."""
    download: str = ""
    folder: str = ""
    """Where in submissions/ it can be read and edited. An edit shares it with what it edited."""
    is_edit: bool = False
    digest: str = ""
    """Of all its files, and so the name of its folder in originals/."""
    files: dict[str, str] = field(default_factory=dict)
    """Each file's own digest."""

    @property
    def order(self) -> tuple[datetime, int]:
        """Greater for a newer one."""
        sent = datetime.fromisoformat(self.sent) if self.sent else datetime.min
        return sent if sent.tzinfo else sent.replace(tzinfo=timezone.utc), self.number

    @property
    def time(self) -> str:
        """`sent` as the sender's clock showed it."""
        return self.sent[:19].replace("T", " ")

    @property
    def code(self) -> dict[str, str]:
        return {name: it for name, it in self.files.items() if is_python(PurePosixPath(name))}

    @property
    def holds_work(self) -> bool:
        """A README or a comment that comes by itself does not."""
        return bool(self.doubts) or any(is_work(PurePosixPath(name)) for name in self.files)


@dataclass(frozen=True)
class Version:
    """One line of a student's history."""

    number: int
    sent: Attempt
    stored: Attempt
    """The same as `sent`, or the instructor's edit of it."""

    @property
    def changed_files(self) -> list[str]:
        return sorted({name for name, _ in self.sent.files.items() ^ self.stored.files.items()})


class History:
    """One student's attempts, numbered from the oldest, and those that no other outranks.

    There is more than one of those where no date or number says which is the newest.
    """

    def __init__(self, senders: Sequence[Sequence[Attempt]]) -> None:
        """`senders` has a list for each name under which work came, in the order of the record."""
        self.versions: list[Version] = []
        self._edits: dict[str, list[Attempt]] = defaultdict(list)
        scales: dict[object, list[Attempt]] = defaultdict(list)
        everything = [attempt for attempts in senders for attempt in attempts]
        for sender, attempts in enumerate(senders):
            for attempt in attempts:
                if attempt.is_edit:
                    self._edits[attempt.folder].append(attempt)
                elif (attempt.files or attempt.doubts) and not _came_again(attempt, everything):
                    scales[sender, bool(attempt.sent), bool(attempt.number)].append(attempt)
        for scale in scales.values():
            for copies in _equal(sorted(scale, key=lambda it: it.order), by_order=True):
                self._add(copies)

        has_work = any(it.holds_work for scale in scales.values() for it in scale)
        newest = []
        for scale in scales.values():
            rivals = [it for it in scale if it.holds_work or not has_work]
            top = max((it.order for it in rivals), default=None)
            rivals = [it for it in rivals if it.order == top]
            newest += [it for it in rivals if not any(_is_part(it, other) for other in rivals)]
        heads = {it.stored.digest: it for copies in _equal(newest) for it in self._heads(copies)}
        self.contenders = sorted(heads.values(), key=lambda version: version.number)

    def _add(self, copies: Sequence[Attempt]) -> None:
        sent = _earliest(copies)
        edits = [edit for copy in copies for edit in self._edits[copy.folder]]
        changes = {edit.digest: edit for edit in edits if edit.files != sent.files}
        for stored in (sent, *changes.values()):
            self.versions.append(Version(len(self.versions) + 1, sent, stored))

    def _heads(self, copies: Sequence[Attempt]) -> list[Version]:
        """What these equal attempts' folders now hold, if edited, and else the attempt itself."""
        latest = [edits[-1] for copy in copies if (edits := self._edits[copy.folder])]
        digests = {edit.digest for edit in latest}
        own = [version for version in self.versions if version.sent in copies]
        edited = [it for it in own if it.stored.is_edit and it.stored.digest in digests]
        return edited or [version for version in own if version.stored is _earliest(copies)]


def _equal(attempts: Iterable[Attempt], *, by_order: bool = False) -> list[list[Attempt]]:
    groups: dict[object, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        groups[attempt.digest, by_order and attempt.order].append(attempt)
    return list(groups.values())


def _came_again(old: Attempt, attempts: Sequence[Attempt]) -> bool:
    """Whether it is version 1's unedited copy of what a download has brought since."""
    if not old.is_migrated or any(it.is_edit and it.folder == old.folder for it in attempts):
        return False
    return any(
        sorted(old.files.values()) == sorted(new.files.values())
        and old.number in (0, new.number)
        and old.sent in ("", new.sent)
        for new in attempts
        if old.system in (PLAIN, new.system) and not (new.is_migrated or new.is_edit)
    )


def _is_part(attempt: Attempt, other: Attempt) -> bool:
    """Canvas lets a student send the same file again, with more beside it."""
    return bool(attempt.number) and attempt.files.items() < other.files.items()


def _earliest(copies: Sequence[Attempt]) -> Attempt:
    """Canvas takes back its LATE after an extension. A plain folder says nothing about the time."""
    return min(copies, key=lambda it: (it.system == PLAIN, it.late, it.order))
