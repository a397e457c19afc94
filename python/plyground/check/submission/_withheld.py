"""Files that may lie beside a submission, and are no part of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from plyground._confinement import Confinement, StrPath
from plyground.check.submission._files import Unreadable, read_file


class Withheld(NamedTuple):
    secrets: tuple[Path, ...] = ()
    """The assignment's file, and the solution's."""
    classmates: frozenset[Path] = frozenset()

    @classmethod
    def of(
        cls, confinement: Confinement, secrets: Iterable[Path], classmates: Iterable[StrPath]
    ) -> Withheld:
        others = (Path(path).resolve() for path in classmates)
        return cls(
            tuple(file for file in secrets if not confinement.lets_read(file)),
            frozenset(path for path in others if not confinement.lets_read(path)),
        )

    def includes(self, file: Path, is_work: Callable[[str], bool]) -> bool:
        """`is_work` tells a classmate's text from a helper's, which `*.py` names as well."""
        if file in self.classmates and file not in self.secrets:
            with suppress(Unreadable):
                return is_work(read_file(file).decode(errors="replace"))
        return file in self.secrets


NOTHING = Withheld()
