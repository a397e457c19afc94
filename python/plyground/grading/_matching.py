"""Finds the roster's row for each sender, and never guesses between two."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from plyground.grading._attempts import PLAIN
from plyground.grading._people import Id, Kind, as_number, may_be_one_name, spellings
from plyground.grading._roster import Row
from plyground.grading._senders import Sender

_TYPED: tuple[Kind, ...] = ("school", "login", "github", "email", "unknown")
# The roster's kinds in which an id of each kind is proof.
_PROOF: dict[Kind, tuple[Kind, ...]] = {
    "Canvas": ("Canvas",),
    "school": ("school", "unknown"),
    "login": ("login", "unknown"),
    "email": ("email",),
    "unknown": (*_TYPED, "Canvas"),
}
# And those in which it counts only if the names agree. Moodle's number may be a group's.
_HINT: dict[Kind, tuple[Kind, ...]] = {"Canvas": ("unknown",), "Moodle": ("Moodle",)}
_HINT |= dict.fromkeys(_TYPED, _TYPED)


@dataclass(eq=False)
class Student:
    """One line of the results: somebody in the downloads, in the roster, or in both."""

    name: str
    id: str
    """No two students have the same."""
    row: Row | None = None
    senders: list[Sender] = field(default_factory=list)
    group: Sender | None = None
    """The Moodle group that sent the work."""
    is_matched_by_name: bool = False
    doubts: list[str] = field(default_factory=list)
    """Why the work may be somebody else's."""
    unmatched: str = ""
    """Why the work has no row in the roster."""


class _Found(NamedTuple):
    rows: Sequence[Row] = ()
    doubt: str = ""
    by_name: bool = False
    is_group: bool = False


def match(senders: Sequence[Sender], rows: Sequence[Row] | None) -> list[Student]:
    """In the roster's order and then the work that matches nobody, or with no roster, by name."""
    students = _without_roster(senders) if rows is None else _with_roster(senders, rows)
    taken: set[str] = set()
    for student in students:
        ids = (f"{student.id} ({n})" if n > 1 else student.id for n in count(1))
        student.id = next(it for it in ids if as_number(it) not in taken)
        taken.add(as_number(student.id))
    return students


def _without_roster(senders: Sequence[Sender]) -> list[Student]:
    """A learning system's senders stand in for the roster, for work that came by email."""
    known = {Row(it.name, it.id, tuple(it.ids)): it for it in senders if it.system != PLAIN}
    students = _with_roster([it for it in senders if it.system == PLAIN], list(known))
    for student in students:
        if student.row:
            student.senders.insert(0, known[student.row])
        student.row, student.unmatched = None, ""
    return sorted(students, key=lambda it: (it.name.casefold(), it.id, it.senders[0].system))


def _with_roster(senders: Sequence[Sender], rows: Sequence[Row]) -> list[Student]:
    matcher = _Matcher(senders, rows)
    found = {sender: matcher.find(sender) for sender in senders}
    claimed = {row for it in found.values() if not it.doubt for row in it.rows}
    students = {row: Student(row.name, row.id, row) for row in rows}
    unmatched = []
    for sender, (own, doubt, by_name, is_group) in found.items():
        if doubt and claimed.intersection(own):
            own, doubt = [], f"{_either(own)} has sent other work."
        if not own:
            reason = f"This work matches nobody in the roster, so it is not in grades.csv. {doubt}"
            unmatched.append(
                Student(sender.name, sender.id, None, [sender], unmatched=reason.strip())
            )
        for student in map(students.__getitem__, own):
            student.senders.append(sender)
            student.group = sender if is_group else student.group
            student.is_matched_by_name |= by_name
            student.doubts += [doubt] if doubt else []
            if student.name == student.id:
                student.name = sender.real_name or student.name
            # A spreadsheet may have dropped the roster's leading zeros.
            if as_number(sender.id) == student.id:
                student.id = sender.id
    return [*students.values(), *sorted(unmatched, key=lambda it: (it.name.casefold(), it.id))]


class _Matcher:
    def __init__(self, senders: Sequence[Sender], rows: Sequence[Row]) -> None:
        self._kinds = {it.kind for row in rows for it in row.ids}
        self._rows: dict[tuple[str, str], set[Row]] = defaultdict(set)
        for row in rows:
            keys: list[tuple[str, str]] = [*row.ids]
            keys += [(f"loose {kind}", _loose(value)) for kind, value in row.ids]
            keys += [("mailbox", _mailbox(it)) for it in row.ids if it.kind == "email"]
            keys += [("name", name) for name in spellings(row.name)]
            keys += [("group", _as_file_name(group)) for group in row.groups]
            for key in keys:
                self._rows[key].add(row)
        self._prefix, self._sharers = self._shared_prefix(senders)
        # Two plain folders for one row are two attempts, between which the instructor chooses.
        named = [sender for sender in senders if sender.system != PLAIN]
        self._claims = Counter((it.system, row) for it in named for row in self._named(it))
        self._groups = Counter(_as_file_name(it.name) for it in named if it.system == "Moodle")
        self._has_groups = any(("group", name) in self._rows for name in self._groups)

    def find(self, sender: Sender) -> _Found:
        found = self._find(sender)
        if found.rows and self._sharers == 1 and self._bare_name(sender) != sender.name:
            return _Found(found.rows, f"Only the end of the name {sender.name} matches the roster.")
        return found

    def _find(self, sender: Sender) -> _Found:
        named = self._named(sender)
        hinted = {row for it in self._ids(sender) for row in self._hinted(it)}
        if sender.system == "Moodle" and not hinted & named:
            group = _as_file_name(sender.name)
            if members := self._rows.get(("group", group)):
                if self._groups[group] > 1:
                    return _Found(doubt="Two groups have this name.")
                return _Found(list(members), is_group=True)

        proofs = [self._with(it.value, _PROOF.get(it.kind, ())) for it in self._ids(sender)]
        if proven := {row for rows in proofs if len(rows) == 1 for row in rows}:
            if len(named) == 1 and not any(_agrees(sender, row) for row in proven):
                proven |= named
            if len(proven) > 1:
                return _Found(doubt=f"Its ids and name point to {_either(proven)}.")
            return _Found(list(proven))
        if len(agreeing := [row for row in hinted if _agrees(sender, row)]) == 1:
            return _Found(agreeing)
        if named:
            return self._by_name(sender, named)
        if len(hinted) == 1 and not (sender.system == "Moodle" and self._has_groups):
            return _Found(
                list(hinted), f"It was sent as {sender.name}, whose id may be this student's."
            )
        shared = hinted.union(*proofs)
        return _Found(doubt=f"{_either(shared)} has such an id." if shared else "")

    def _by_name(self, sender: Sender, named: set[Row]) -> _Found:
        row, *others = named
        if others:
            return _Found(doubt=f"It could be {_either(named)}.")
        if self._claims[sender.system, row] > 1:
            return _Found(doubt=f"Several senders are called {row.name}.")
        if any(it.kind == sender.system for it in row.ids):
            return _Found(doubt=f"{row.name} has another number in {sender.system}.")
        kinds = {kind for it in sender.ids for kind in _PROOF.get(it.kind, ())}
        if sender.system != PLAIN and kinds & self._kinds:
            return _Found([row], "Only the name matches the roster, and no id does.")
        return _Found([row], by_name=True)

    def _ids(self, sender: Sender) -> list[Id]:
        return [Id("unknown", self._bare_name(sender))] if sender.system == PLAIN else sender.ids

    def _bare_name(self, sender: Sender) -> str:
        is_whole = sender.system != PLAIN or self._is_known(sender.name)
        return sender.name if is_whole else sender.name.removeprefix(self._prefix)

    def _is_known(self, label: str) -> bool:
        keys = [("mailbox", label.casefold()), *(("name", it) for it in spellings(label))]
        return bool(self._with(label, _PROOF["unknown"])) or any(key in self._rows for key in keys)

    def _named(self, sender: Sender) -> set[Row]:
        """Brightspace and Google Classroom put a group, an id or a title beside the name."""
        names = [whole := self._bare_name(sender)]
        if sender.system in (PLAIN, "Brightspace"):
            names += [re.sub(r" \w?\d{4,}$", "", part) for part in whole.split(" - ")]
        keys = [("name", spelling) for name in names for spelling in spellings(name)]
        return {row for key in keys for row in self._rows.get(key, ())}

    def _hinted(self, identity: Id) -> set[Row]:
        kinds = _HINT.get(identity.kind, ())
        if identity.kind == "email":
            return self._with(_mailbox(identity), kinds)
        mailboxes = self._rows.get(("mailbox", identity.value.casefold()), set())
        return self._with(identity.value, kinds) | (mailboxes if "email" in kinds else set())

    def _with(self, value: str, kinds: Collection[Kind]) -> set[Row]:
        """The rows that have this id, or else one that a spreadsheet could have made of it."""
        exact = {row for kind in kinds for row in self._rows.get((kind, value), ())}
        loose = (self._rows.get((f"loose {kind}", _loose(value)), set()) for kind in kinds)
        return exact or set().union(*loose)

    def _shared_prefix(self, senders: Sequence[Sender]) -> tuple[str, int]:
        """The title that GitHub Classroom puts before each user's name, and how many have it."""
        names = [sender.name for sender in senders if sender.system == PLAIN]

        def matches(prefix: str) -> int:
            rests = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
            return sum(map(self._is_known, rests))

        starts = Counter(name[: it.end()] for name in names for it in re.finditer("-", name))
        prefix = max(["", *sorted(starts, key=lambda it: (len(it), it))], key=matches)
        return prefix, starts[prefix]


def _agrees(sender: Sender, row: Row) -> bool:
    has_name = not any(row.name == it.value for it in row.ids)
    return may_be_one_name(sender.real_name, row.name if has_name else "")


def _either(rows: Iterable[Row]) -> str:
    return " or ".join(
        sorted(f"{it.name} ({it.id})" if it.name not in it.id else it.id for it in rows)
    )


def _loose(value: str) -> str:
    return as_number(value).casefold()


def _mailbox(address: Id) -> str:
    return address.value.partition("@")[0].casefold()


def _as_file_name(group: str) -> str:
    """Moodle drops from a group's name what a file's name cannot hold."""
    return " ".join(re.sub(r"""[&<>"`|':\\/*?]""", "", group).replace("_", " ").casefold().split())
