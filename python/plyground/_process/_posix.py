"""A process tree on Linux and macOS: a session of its own, a guard, and a sweep for strays."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from plyground._process._launched import Launched, Launcher

if TYPE_CHECKING:
    from plyground._process._strays import Strays

# A killed referee cannot clean up, so a shell stands guard over each bot. It sleeps on a pipe that
# closes when the referee dies, and only then pays for starting Python to run _strays.py.
_GUARD = """read leader; read never
[ "$leader" -gt 1 ] && kill -s KILL -- "-$leader"
exec "$@" "$leader"
"""

# Every bot and guard that this process runs now. No tree needs to examine another's.
_our_children: set[int] = set()


class Tree:
    def __init__(
        self,
        arguments: list[str],
        folder: Path,
        environment: dict[str, str],
        launcher: Launcher | None,
    ) -> None:
        self._marker = f"PLYGROUND_BOT_{os.urandom(8).hex().upper()}"
        self._older = _all_pids()
        self._strays: Strays | None = None
        self._guard = _start_guard(self._marker)
        marked = {**environment, self._marker: "1"}
        self.leader: subprocess.Popen[bytes] | Launched
        try:
            if launcher:
                self.leader = Launched(launcher, arguments, folder, marked)
                _our_children.add(self.leader.pid)
            else:
                self.leader = _spawn(arguments, subprocess.PIPE, folder, marked)
        except BaseException:
            self._dismiss_guard()
            raise
        # Tests mock Popen. A mock's pid counts as 1, and that group is every process of the user.
        pid = self.leader.pid
        self._pid = pid if _is_our_child(pid) and pid not in self._older else None
        if self._pid and self._guard and self._guard.stdin:
            self._guard.stdin.write(b"%d\n" % self._pid)

    def survey(self) -> None:
        if strays := self._possible_strays():
            strays.find()

    def interrupt(self, *, force: bool) -> None:
        if self._pid:
            # macOS answers PermissionError for a group that has only zombies left.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL if force else signal.SIGTERM)

    def end(self) -> None:
        self.interrupt(force=True)
        if strays := self._possible_strays():
            strays.kill()
        _our_children.discard(self.leader.pid)
        self._dismiss_guard()

    def _suspects(self) -> set[int]:
        return _all_pids() - self._older - _our_children

    def _possible_strays(self) -> Strays | None:
        # Usually no process has appeared since the bot, and importing psutil would be time lost.
        if self._pid and self._strays is None and self._suspects():
            from plyground._process._strays import Strays

            self._strays = Strays(self._pid, self._marker, self._suspects)
        return self._strays

    def _dismiss_guard(self) -> None:
        if self._guard:
            with self._guard:
                self._guard.kill()
            _our_children.discard(self._guard.pid)


def _spawn(
    arguments: list[str],
    output: int,
    folder: Path | None = None,
    environment: dict[str, str] | None = None,
) -> subprocess.Popen[bytes]:
    process = subprocess.Popen(
        arguments,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        cwd=folder,
        env=environment,
        start_new_session=True,
    )
    _our_children.add(process.pid)
    return process


def _start_guard(marker: str) -> subprocess.Popen[bytes] | None:
    if not os.path.exists("/bin/sh"):
        return None
    sweep = [sys.executable, str(Path(__file__).absolute().with_name("_strays.py")), marker]
    return _spawn(["/bin/sh", "-c", _GUARD, "plyground-guard", *sweep], subprocess.DEVNULL)


def _is_our_child(pid: object) -> bool:
    if type(pid) is not int or pid <= 1:
        return False
    if sys.platform == "linux":
        with suppress(OSError, OverflowError):
            os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            return True
        return False
    import psutil

    return any(child.pid == pid for child in psutil.Process().children())


def _all_pids() -> set[int]:
    if sys.platform == "linux":
        return {int(name) for name in os.listdir("/proc") if name.isdigit()}
    import psutil

    return set(psutil.pids())
