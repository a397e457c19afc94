"""What the user allows the code, beyond its own files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Confinement:
    read: tuple[str, ...] = ()
    """Absolute paths."""
    env: tuple[str, ...] = ()
    network: bool = False
    is_off: bool = False

    @classmethod
    def of(
        cls,
        allow_read: Iterable[StrPath] = (),
        allow_env: Iterable[str] = (),
        allow_network: bool = False,
        unconfined: bool = False,
    ) -> Confinement:
        """From the keywords of a public function. Raises ValueError for a mistake."""
        paths = [allow_read] if isinstance(allow_read, str | os.PathLike) else list(allow_read)
        names = [allow_env] if isinstance(allow_env, str) else list(allow_env)
        found = [os.path.abspath(os.path.expanduser(path)) for path in paths]
        for given, path in zip(paths, found, strict=True):
            if not (given and os.path.exists(path)):
                raise ValueError(f"there is no file or folder {os.fspath(given)!r} to allow")
        for name in names:
            if not re.fullmatch(r"[A-Za-z_]\w*", name):
                raise ValueError(
                    "allow a variable by its name alone, such as OPENAI_API_KEY, "
                    "and set its value in your terminal"
                )
        if not isinstance(allow_network, bool) or not isinstance(unconfined, bool):
            raise TypeError("allow_network and unconfined must be True or False")
        return cls(tuple(found), tuple(names), allow_network, unconfined)

    @classmethod
    def on_request(
        cls,
        confine: bool,
        allow_read: Iterable[StrPath],
        allow_env: Iterable[str],
        allow_network: bool,
    ) -> Confinement:
        """For a command that the user has just typed, and that runs as typed by default."""
        confinement = cls.of(allow_read, allow_env, allow_network, not confine)
        if not confine and confinement != UNCONFINED:
            raise ValueError(
                "without --confine a bot has all your rights, so add that to allow less"
            )
        return confinement

    def keywords(self) -> dict[str, object]:
        """The reverse of `of`."""
        names = ("allow_read", "allow_env", "allow_network", "unconfined")
        return dict(zip(names, astuple(self), strict=True))

    def state(self) -> object:
        """Differs whenever the code could find something else among what it is allowed."""
        files = (file for path in map(Path, self.read) for file in (path, *path.rglob("*")))
        stats = ((str(file), file.stat()) for file in files if file.is_file())
        stamps = sorted((name, status.st_size, status.st_mtime_ns) for name, status in stats)
        return [self.keywords(), stamps, [os.environ.get(name) for name in self.env]]

    def lets_read(self, path: Path) -> bool:
        """Whether the user has allowed this file or folder."""
        return self.is_off or any(map(path.is_relative_to, map(os.path.realpath, self.read)))


DEFAULT = Confinement()
UNCONFINED = Confinement(is_off=True)
