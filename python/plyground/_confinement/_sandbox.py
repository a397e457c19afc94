"""One program's private folders, and the layers that keep it there."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from plyground import _core
from plyground._confinement import _environment, _notes
from plyground._confinement._options import Confinement, StrPath
from plyground._confinement._runtime import Runtime, own_python, system
from plyground._confinement._scratch import Area, area, remove
from plyground._confinement.hook import sitecustomize as hook
from plyground._process import Family, Launcher

Level = Literal["none", "python", "kernel"]

_FOLDERS = ("work", "home", "tmp")
_DEVICES = (os.devnull, "/dev/zero", "/dev/full")
_LOG_BYTES = 2**16


class Layers(NamedTuple):
    """What is put on top of the private folders and the audit hook, and what that achieves."""

    kernel: bool = False
    """Whether to ask for Landlock and seccomp."""
    user: tuple[int, int] | None = None
    """A user's number and a group's."""
    level: Level = "none"


class Sandbox:
    """The code may write in `own`, and read the system's libraries, its `runtime` and what is
    `readable`. Its Python also keeps it from what is `hidden` among those.
    """

    def __init__(
        self,
        confinement: Confinement,
        layers: Layers,
        runtime: Runtime | None = None,
        readable: Iterable[StrPath] = (),
        hidden: Iterable[StrPath] = (),
    ) -> None:
        self.layers = layers
        self._confinement = confinement
        self._area: Area | None = area()
        self._root = Path(tempfile.mkdtemp(dir=self._area.path))
        self.own = self._root / "own"
        self.work, self.home, self.temporary = (self.own / name for name in _FOLDERS)
        # These lie outside `own`, so that the code cannot put links in their place.
        self.mailbox = self._root / "mailbox"
        """A file through which the process may tell its starter how it is getting on."""
        self._log = self._root / hook.REFUSALS
        self._writable = [*map(str, (self.own, self.mailbox, self._log)), *_DEVICES]
        self._readable: dict[str, str] = {}
        """Each path, and where it really leads."""
        self.environment = _environment.inherited(confinement)
        self.clear()
        self.forget()
        if not confinement.is_off:
            self._confine(runtime or own_python(), readable, list(map(os.path.realpath, hidden)))

    def start(
        self, arguments: list[str], environment: Mapping[str, str], folder: Path | None = None
    ) -> Family:
        """Start a program in `work`, or a `folder` in it, with some more variables."""
        variables = {**self.environment, **environment}
        if "PYTHONPATH" in environment.keys() & self.environment.keys():
            variables["PYTHONPATH"] += os.pathsep + self.environment["PYTHONPATH"]
        if self.layers.user:
            self._hand_over(*self.layers.user)
        folder = folder or self.work
        return Family(arguments, folder, {**variables, "PWD": str(folder)}, self._launcher)

    def notes(self, code: str = "", errors: str = "") -> list[str]:
        """What was refused, going by the hook's log, the code's text and the errors that it met."""
        if self._confinement.is_off:
            return []
        with self._log.open("rb") as log:
            refusals = _notes.on_refusals(log.read(_LOG_BYTES).decode("utf-8", "replace"))
        variables = _notes.on_variables(code, errors, self._confinement)
        return [*(refusals or _notes.on_errors(errors)), *variables]

    def lets_read(self, path: StrPath) -> bool:
        """Whether the code may read this itself, so that quoting it gives nothing away."""
        real = Path(os.path.realpath(path))
        return any(map(real.is_relative_to, [*self._readable.values(), str(self.own)]))

    def clear(self, *, keep_work: bool = False) -> None:
        """Leave the code's folders there and empty, whatever it has done to them."""
        self.own.mkdir(exist_ok=True)
        for entry in list(os.scandir(self.own)):
            is_ours = entry.name in _FOLDERS and entry.is_dir(follow_symlinks=False)
            is_kept = keep_work and entry.name == self.work.name
            if not is_ours or (not is_kept and os.listdir(entry)):
                remove(entry.path)
        for name in set(_FOLDERS).difference(os.listdir(self.own)):
            (self.own / name).mkdir()

    def forget(self) -> None:
        """Empty the mailbox, and the log of refusals."""
        for file in (self._log, self.mailbox):
            file.write_bytes(b"")

    def close(self) -> None:
        remove(self._root)
        self._area = None

    def _confine(self, runtime: Runtime, given: Iterable[StrPath], hidden: list[str]) -> None:
        # A course's own folder may be installed in place, as a package.
        private = [Path(path) for path in (os.getcwd(), os.path.expanduser("~"), *hidden)]
        packages = (
            folder
            for folder in runtime.packages
            if not any(path.is_relative_to(os.path.realpath(folder)) for path in private)
        )
        installed = (*system(), *own_python().readable, *runtime.readable, *packages)
        named = (*_environment.files_named_in(self.environment), *self._confinement.read)
        rules = self._root / hook.RULES
        others = (*named, *map(str, given), str(rules))
        self._readable = _resolved_once(installed) | _resolved(others)
        rules.write_bytes(os.fsencode(self._hook_rules(hidden)))

        path = _environment.search_path(runtime.path, self._readable)
        imports = [os.path.dirname(hook.__file__), self.environment.get("PYTHONPATH")]
        self.environment = {
            **_environment.fixed(self.home, self.temporary, path),
            **self.environment,
            "PYTHONPATH": os.pathsep.join(filter(None, imports)),
            hook.VARIABLE: str(self._root),
        }

    def _hook_rules(self, hidden: list[str]) -> str:
        readable = _spellings(self._readable)
        # The rest is refused anyway, and the code need not be told where the solution is.
        hidden = [it for it in map(os.path.normcase, hidden) if it.startswith(tuple(readable))]
        rules = {
            **dict.fromkeys(readable, hook.READ),
            **dict.fromkeys(hidden, hook.HIDDEN),
            **dict.fromkeys(_spellings(_resolved(self._confinement.read)), hook.READ),
            **dict.fromkeys(_spellings(_resolved([*self._writable, "/dev/fd"])), hook.WRITE),
            **({hook.NETWORK: "allowed"} if self._confinement.network else {}),
            hook.EXTENSION: _core.__file__,
        }
        return "".join(f"{key}\0{value}\0" for key, value in rules.items())

    @cached_property
    def _launcher(self) -> Launcher | None:
        if sys.platform != "linux" or not self.layers.kernel:
            return None
        # Each rule costs time at each start, so none is given for what another one covers.
        readable: list[str] = []
        for path in sorted(path + os.sep for path in self._readable.values()):
            if not (readable and path.startswith(readable[-1] + os.sep)):
                readable.append(path[:-1])
        network, user = self._confinement.network, self.layers.user
        return _core._Launcher(readable, self._writable, network, user).start

    def _hand_over(self, user: int, group: int) -> None:
        if sys.platform == "linux":
            for folder in (self._root, self._root.parent):
                folder.chmod(0o711)
            for path in _beneath(self._root):
                os.chown(path, user, group, follow_symlinks=False)


def _resolved(paths: Iterable[str]) -> dict[str, str]:
    return {path: os.path.realpath(path) for path in map(os.path.abspath, paths)}


_resolved_once = cache(_resolved)


def _spellings(resolved: dict[str, str]) -> list[str]:
    return [os.path.normcase(path) for path in (*resolved, *resolved.values())]


def _beneath(top: Path) -> Iterable[str]:
    """Without a file that has a second name, which the code may have linked in."""
    for folder, folders, files in os.walk(top):
        yield from (os.path.join(folder, name) for name in folders)
        paths = (os.path.join(folder, name) for name in files)
        yield from (path for path in paths if os.lstat(path).st_nlink == 1)
