"""Finds out which layers hold on this machine, by having confined code try to read a canary."""

from __future__ import annotations

import os
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from typing import Any, get_args

from plyground._confinement._options import DEFAULT, Confinement, StrPath
from plyground._confinement._runtime import Runtime
from plyground._confinement._sandbox import Layers, Level, Sandbox
from plyground._confinement._scratch import area

_USER = "PLYGROUND_USER"
"""Names the user as whom root runs the code. The autograder sets it."""
# With -S there is no audit hook until it is imported.
_PROBE = """
import _socket, sys

def is_refused(function, *arguments):
    try:
        function(*arguments).close()
    except PermissionError:
        return True

def holds():
    return is_refused(open, sys.argv[1]) and is_refused(_socket.socket, _socket.AF_INET)

by_the_kernel = holds()
import sitecustomize
print("kernel" if by_the_kernel else "python" if holds() else "none")
"""

_probing = threading.Lock()


def make_sandbox(
    confinement: Confinement,
    *,
    runtime: Runtime | None = None,
    readable: Iterable[StrPath] = (),
    hidden: Iterable[StrPath] = (),
) -> Sandbox:
    """A `Sandbox` with every layer that works here."""
    return Sandbox(confinement, _layers(confinement), runtime, readable, hidden)


def level_of(confinement: Confinement) -> Level:
    return _layers(confinement).level


def weakest(levels: Iterable[Level]) -> Level:
    return min(levels, key=get_args(Level).index, default="kernel")


def caution(levels: Iterable[Level]) -> str:
    """What to tell the user after a class's code has run, if anything."""
    return {
        "kernel": "",
        "python": "On this system only Python confined the code. That stops accidents and "
        "curiosity, but not a determined attack or a program in another language.",
        "none": "The code ran unconfined, with your rights.",
    }[weakest(levels)]


def _layers(confinement: Confinement) -> Layers:
    with _probing:
        return Layers() if confinement.is_off else _best_layers(os.environ.get(_USER))


@cache
def _best_layers(user_name: str | None) -> Layers:
    wanted = [Layers(True, _user(user_name)), Layers(True)] if sys.platform == "linux" else []
    for layers in dict.fromkeys([*wanted, Layers()]):
        if level := _try(layers):
            return layers._replace(level=level)
    raise OSError(
        f"{sys.executable} cannot be confined on this machine. To run the code with your own "
        "rights, add --unconfined"
    )


def _user(name: str | None) -> tuple[int, int] | None:
    if sys.platform != "linux" or not name or os.geteuid() != 0:
        return None
    import pwd

    try:
        return pwd.getpwnam(name)[2:4]
    except KeyError:
        raise ValueError(f"{_USER} names no user of this machine: {name!r}") from None


def _try(layers: Layers) -> Level | None:
    """What holds under these layers, or None if Python does not run under them."""
    with closing(Sandbox(DEFAULT, layers)) as sandbox:
        descriptor, canary = tempfile.mkstemp(dir=area().path)
        os.close(descriptor)
        os.chmod(canary, 0o644)  # Or another user would seem to be stopped by the kernel's layer.
        try:
            family = sandbox.start([sys.executable, "-S", "-c", _PROBE, canary], {})
        except OSError:
            return None
        streams: Any = family.leader
        with streams.stdin, streams.stdout, streams.stderr:
            said = streams.stdout.read().decode().strip()
        family.wait()
    return next((level for level in get_args(Level)[1:] if level == said), None)
