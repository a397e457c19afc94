"""A process tree on Windows: a Job Object, which nothing that the leader starts can leave.

Windows ends a job when its last handle is closed, as happens when this process is killed.
"""

from __future__ import annotations

import ctypes
import subprocess
import sys
import time
from ctypes import c_int64, c_size_t, c_uint64
from ctypes.wintypes import DWORD, HANDLE
from pathlib import Path

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
_SYNCHRONIZE = 0x100000
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # A crash would otherwise wait for a click in a dialog.
_KILL_ON_JOB_CLOSE = 0x2000
_BASIC_PROCESS_ID_LIST = 3
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_SECONDS = 2.0

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = HANDLE
_ntdll = ctypes.WinDLL("ntdll")


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("user_time_limits", c_int64 * 2),
        ("flags", DWORD),
        ("working_set_limits", c_size_t * 2),
        ("active_process_limit", DWORD),
        ("affinity", c_size_t),
        ("priority_and_scheduling", DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (("basic", _BasicLimits), ("io_counters", c_uint64 * 6), ("memory", c_size_t * 4))


class _ProcessIds(ctypes.Structure):
    _fields_ = (("assigned", DWORD), ("listed", DWORD), ("ids", c_size_t * 256))


class Tree:
    def __init__(
        self, arguments: list[str], folder: Path, environment: dict[str, str], launcher: object
    ) -> None:
        assert launcher is None
        self._job = _new_job()
        self._dying: list[HANDLE] = []
        try:
            # Suspended, so that it can start nothing before it is in the job.
            self.leader = subprocess.Popen(
                arguments,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED,
            )
        except BaseException:
            _kernel32.CloseHandle(self._job)
            raise
        # Tests mock Popen, and a mock has no real handle.
        if isinstance(handle := getattr(self.leader, "_handle", None), int):
            _kernel32.AssignProcessToJobObject(self._job, HANDLE(handle))
            _ntdll.NtResumeProcess(HANDLE(handle))

    def survey(self) -> None:
        """The job knows its processes already."""

    def interrupt(self, *, force: bool) -> None:
        """Windows has no way to ask nicely."""
        members = _ProcessIds()
        _kernel32.QueryInformationJobObject(
            self._job, _BASIC_PROCESS_ID_LIST, ctypes.byref(members), ctypes.sizeof(members), None
        )
        for pid in members.ids[: members.listed]:
            if handle := _kernel32.OpenProcess(_SYNCHRONIZE, False, pid):
                self._dying.append(HANDLE(handle))
        _kernel32.TerminateJobObject(self._job, 1)
        self.leader.kill()  # In case the job did not take it.

    def end(self) -> None:
        self.interrupt(force=True)
        # Until a process has quite gone, its open files and its folder cannot be removed.
        deadline = time.monotonic() + _KILL_SECONDS
        for handle in self._dying:
            _kernel32.WaitForSingleObject(handle, max(0, int(1000 * (deadline - time.monotonic()))))
            _kernel32.CloseHandle(handle)
        _kernel32.CloseHandle(self._job)


def _new_job() -> HANDLE:
    job = HANDLE(_kernel32.CreateJobObjectW(None, None))
    limits = _ExtendedLimits()
    limits.basic.flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
    if not job or not _kernel32.SetInformationJobObject(
        job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    ):
        raise ctypes.WinError(ctypes.get_last_error())
    return job
