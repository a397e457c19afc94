"""A bot's process and all that it starts: finding them, and making sure that none is left.

A process belongs to the family if it is in the bot's session, descends from a member, or has
inherited the family's marker, an environment variable. The marker finds daemons, which have left
both the session and their parents behind.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

# A killed referee cannot clean up, so a shell stands guard over each bot. It sleeps on a pipe that
# closes when the referee dies, and only then pays for starting Python to run this file.
_GUARD = 'read leader; read never; [ "$leader" ] && kill -s KILL -- "-$leader"; exec "$@" "$leader"'

_KILL_SECONDS = 2.0

# Every bot and guard that this process runs now. No family needs to examine another's.
_our_children: set[int] = set()


class Family:
    """Starts a bot with its three streams piped. `leader` is the bot's own process."""

    def __init__(self, arguments: list[str], folder: Path, environment: dict[str, str]) -> None:
        self._marker = f"PLYGROUND_BOT_{os.urandom(8).hex().upper()}"
        self._older = set(psutil.pids())
        self._members: set[psutil.Process] = set()
        self._lock = threading.Lock()
        self._is_gone = False
        self._guard = _start_guard(self._marker)
        try:
            self.leader = _spawn(
                arguments, subprocess.PIPE, folder, {**environment, self._marker: "1"}
            )
        except BaseException:
            self._dismiss_guard()
            raise
        if self._guard and self._guard.stdin:
            self._guard.stdin.write(b"%d\n" % self.leader.pid)

    def survey(self) -> None:
        """Note the bot's descendants, which will be harder to recognise once they are orphans."""
        with self._lock:
            if not self._is_gone:
                _add_members(self._members, self._older, self.leader.pid, self._marker)

    def interrupt(self, *, force: bool) -> None:
        """Ask the bot to exit, or with `force`, make it."""
        with self._lock:
            if self._is_gone:
                return
            if sys.platform == "win32":
                self.leader.kill()
            else:
                _signal_group(self.leader.pid, signal.SIGKILL if force else signal.SIGTERM)

    def wait(self) -> int:
        """Wait for the bot to exit, kill what it leaves behind, and return its exit status."""
        status = self.leader.wait()
        with self._lock:
            # After this the bot's id may be given to a stranger, so it is never signalled again.
            self._is_gone = True
            if sys.platform != "win32":
                _signal_group(self.leader.pid, signal.SIGKILL)
            _kill_members(self._members, self._older, self.leader.pid, self._marker)
            _our_children.discard(self.leader.pid)
            self._dismiss_guard()
        return status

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
    """Start a process out of reach of the terminal's Ctrl-C, which is the referee's to handle."""
    process = subprocess.Popen(
        arguments,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        cwd=folder,
        env=environment,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    _our_children.add(process.pid)
    return process


def _start_guard(marker: str) -> subprocess.Popen[bytes] | None:
    if not os.path.exists("/bin/sh"):
        return None
    sweep = [sys.executable, os.path.abspath(__file__), marker]
    return _spawn(["/bin/sh", "-c", _GUARD, "plyground-guard", *sweep], subprocess.DEVNULL)


def _signal_group(leader: int, number: int) -> None:
    if sys.platform != "win32":
        # macOS answers PermissionError for a group that has only zombies left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, number)


def _add_members(
    members: set[psutil.Process], older: set[int], leader: int | None, marker: str
) -> None:
    children: dict[int, list[psutil.Process]] = {}
    for pid in set(psutil.pids()) - older - _our_children:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            in_session = sys.platform != "win32" and os.getsid(pid) == leader
            children.setdefault(process.ppid(), []).append(process)
            if in_session or marker in process.environ():
                members.add(process)
    parents = [member.pid for member in members] + ([leader] if leader else [])
    for parent in parents:
        for child in children.pop(parent, []):
            members.add(child)
            parents.append(child.pid)


def _kill_members(
    members: set[psutil.Process], older: set[int], leader: int | None, marker: str
) -> None:
    """Kill and look again until nothing is left, since a member may be starting another."""
    deadline = time.monotonic() + _KILL_SECONDS
    while time.monotonic() < deadline:
        _add_members(members, older, leader, marker)
        members = {member for member in members if _kill(member)}
        if not members:
            return
        time.sleep(0.002)


def _kill(process: psutil.Process) -> bool:
    """Whether the process was still running."""
    try:
        was_running = process.status() != psutil.STATUS_ZOMBIE
        process.kill()
    except psutil.Error:
        return False
    return was_running


def _clean_up_after_referee(marker: str, leader: str) -> None:
    # This process is the guard, which started just before the bot.
    born = psutil.Process().create_time()
    processes = psutil.process_iter(["create_time"], ad_value=0)
    older = {process.pid for process in processes if process.info["create_time"] < born}
    _kill_members(set(), older, int(leader) if leader else None, marker)


if __name__ == "__main__":
    _clean_up_after_referee(*sys.argv[1:])
