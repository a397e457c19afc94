"""The results folder, which one run at a time may use, and in which a kill damages nothing."""

from __future__ import annotations

import errno
import json
import shutil
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from plyground.grading._files import folded, is_plain_name
from plyground.grading._migration import from_version_1
from plyground.grading._overrides import TEMPLATE
from plyground.grading._record import VERSION, Contents, Record

PAGE_MARK = '<meta name="generator" content="plyground grade">'
_RECORD = "class.json"
_WRITTEN = (
    *("grades.csv", "index.html", "feedback", "feedback.zip"),
    *("code", "submissions", "originals", "checks"),
)


class ResultsFolder:
    """Creating one only reads. Write to it only while it is `locked`."""

    def __init__(self, path: Path, assignment: str) -> None:
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file; name a folder for the results, such as results")
        self.path = path
        self.overrides = path / "overrides.toml"
        self._partial = path / ".partial"
        self._assignment = assignment
        self.record = self._read_record()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """SQLite's lock works on every system, and goes with the process that holds it."""
        self.path.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                lock = stack.enter_context(closing(sqlite3.connect(self.path / ".lock", timeout=0)))
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if "locked" not in str(error):
                    raise OSError(f"{self.path} cannot be written to ({error})") from None
                raise OSError(
                    f"another `plyground grade` is using {self.path}; wait until it has finished"
                ) from None
            self.record = self._read_record()  # Another run may have ended since.
            self._remove_partial()
            if not (self.path / _RECORD).exists():
                self.save_record()  # From now on the folder is known to be ours.
            if not self.overrides.exists():
                self.write(self.overrides.name, TEMPLATE)
            yield

    def save_record(self) -> None:
        self.write(_RECORD, json.dumps(self.record, default=vars, indent=1))

    def load_check(self, key: str) -> Any:
        """What was saved, or None if nothing was or a power cut has damaged it."""
        with suppress(OSError, ValueError):
            return json.loads((self.path / "checks" / f"{key}.json").read_bytes())
        return None

    def save_check(self, key: str, check: Mapping[str, object]) -> None:
        self.write(f"checks/{key}.json", json.dumps(check))

    def write(self, name: str, content: str | bytes) -> None:
        """Replace a file in one step, so that a kill leaves the old one or the new."""
        data = content.encode("utf-8", "replace") if isinstance(content, str) else content
        path = self.path / name
        with suppress(OSError):
            if path.read_bytes() == data:
                return
        path.parent.mkdir(parents=True, exist_ok=True)
        self._partial.write_bytes(data)
        try:
            self._partial.replace(path)
        except OSError as error:
            self._remove_partial()
            raise OSError(
                f"{path} cannot be written ({error.strerror}). If it is open in another program, "
                "close it and run this again: the checks are saved"
            ) from None

    def write_folder(self, folder: Path, contents: Contents) -> list[str]:
        """Make a new folder in one step, and say which files it could not hold."""
        problems = []
        self._partial.mkdir()
        for name, data in contents.items():
            try:
                (self._partial / name).parent.mkdir(parents=True, exist_ok=True)
                (self._partial / name).write_bytes(data)
            except OSError as error:
                if error.errno == errno.ENOSPC:
                    raise
                problems.append(f"{name} could not be stored ({error.strerror})")
        folder.parent.mkdir(exist_ok=True)
        self._partial.rename(folder)
        return problems

    def remove_other_pages(self, pages: Collection[str]) -> None:
        """Remove the pages of an earlier run that this one has no use for."""
        kept = set(map(folded, pages))
        for page in [*self.path.glob("feedback/*.html"), *self.path.glob("code/*.html")]:
            is_stale = folded(f"{page.parent.name}/{page.name}") not in kept
            if is_stale and PAGE_MARK.encode() in page.read_bytes():
                page.unlink()

    def _remove_partial(self) -> None:
        shutil.rmtree(self._partial, ignore_errors=True)
        self._partial.unlink(missing_ok=True)

    def _read_record(self) -> Record:
        path = self.path / _RECORD
        if not path.exists():
            if taken := [name for name in _WRITTEN if (self.path / name).exists()]:
                raise ValueError(
                    f"{self.path} already has a {taken[0]} that `plyground grade` did not write, "
                    "and would replace; name a new folder for the results"
                )
            return Record(assignment=self._assignment)
        try:
            stored = json.loads(path.read_bytes())
            version = stored["version"]
            record = _parse(stored, self.path) if version <= VERSION else None
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{path} is damaged, or is not from `plyground grade`. Name a new folder for the "
                f"results, and copy {self.overrides.name} into it"
            ) from None
        if not record:
            raise ValueError(
                f"{self.path} holds results of version {version}, and this plyground reads version "
                f"{VERSION}; upgrade plyground"
            )
        if record.assignment != self._assignment:
            raise ValueError(
                f"{self.path} holds the grades and overrides of {record.assignment}; name a new "
                f"folder for the results of {self._assignment}"
            )
        return record


def _parse(stored: dict[str, Any], folder: Path) -> Record:
    is_old = stored["version"] == 1
    record = (
        from_version_1(stored, folder) if is_old else TypeAdapter(Record).validate_python(stored)
    )
    for attempt in record.attempts:
        if not (is_plain_name(attempt.folder) and attempt.digest.isalnum()):
            raise ValueError(attempt.folder)
    return record
