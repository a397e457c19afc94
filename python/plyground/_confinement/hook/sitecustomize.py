"""Confined Python imports this as it starts: an audit hook that refuses, and notes what it refused.

It stops accidents and curiosity, but not ctypes or other programs. A bot's Python may be an old one
without plyground, so this file keeps to old syntax and imports next to nothing.
"""

import os
import sys
from os.path import abspath, dirname, exists, normcase, realpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

VARIABLE = "PLYGROUND_SANDBOX"
"""Names the folder with the two files below. They hold pairs of zero-terminated texts."""
RULES = "rules"
"""A path with READ, WRITE or HIDDEN for all beneath it, or NETWORK or EXTENSION with a value."""
REFUSALS = "refusals"
"""READ, WRITE, NETWORK or SIGNAL, with what it was meant for."""
READ, WRITE, HIDDEN = "read", "write", "hidden"
NETWORK, SIGNAL, EXTENSION = "network", "signal", "extension"

_UNAUDITED = "_unaudited"
_EACCES = 13
_AF_UNIX = 1
_MOST_NOTED = 20
_MODULE_FOLDERS = tuple(filter(None, sys.path))
_CHANGING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

_folder = os.environ.get(VARIABLE, "")
_rules = {}  # type: dict[str, str]
_noted = set()  # type: set[tuple[str, str]]


def _refuse(kind, target):
    # type: (str, str) -> None
    is_new = (kind, target) not in _noted and len(_noted) < _MOST_NOTED
    if is_new and "__pycache__" not in target and not _is_a_library_starting():
        _noted.add((kind, target))
        log = os.open(os.path.join(_folder, REFUSALS), os.O_WRONLY | os.O_APPEND)
        os.write(log, (kind + "\0" + target + "\0").encode("utf-8", "replace"))
        os.close(log)
    raise PermissionError(_EACCES, "plyground does not allow this", target)


def _is_a_library_starting():
    # type: () -> bool
    """Many look around as they are imported, and do without. urllib3 tries a socket."""
    frame = sys._getframe()  # type: Any
    while frame and (frame.f_code.co_filename[:1] == "<" or _is_installed(frame)):
        if frame.f_code.co_name == "<module>":
            return _is_installed(frame)
        frame = frame.f_back
    return False


def _is_installed(frame):
    # type: (Any) -> bool
    return _access(frame.f_code.co_filename) == READ


def _access(path):
    # type: (str) -> str
    path = normcase(path)
    while path not in _rules and path != dirname(path):
        path = dirname(path)
    return _rules.get(path, HIDDEN)


def _read(path, *_):
    # type: (Any, Any) -> None
    if not isinstance(path, int):
        path = os.fsdecode(path or ".")
        # The links among what is installed are trusted. Homebrew's packages are nothing else.
        if _access(abspath(path)) != READ:
            path = realpath(path)
            if _access(path) == HIDDEN and exists(path):
                _refuse(READ, path)


def _list(path):
    # type: (Any) -> None
    """On Windows, Python looks for modules in folders that also hold other things."""
    if path not in _MODULE_FOLDERS:
        _read(path)


def _write(path, *_):
    # type: (Any, Any) -> None
    if not isinstance(path, int):
        path = realpath(os.fsdecode(path))
        if _access(path) != WRITE and exists(dirname(path)):
            _refuse(WRITE, path)


def _open(path, mode, flags):
    # type: (Any, Any, int) -> None
    (_write if flags & _CHANGING else _read)(path)


def _import(module, file, *_):
    # type: (str, Any, Any) -> None
    """Only an extension's file is given here. Python opens the others."""
    if file and module != _UNAUDITED:
        _read(file)


def _copy(source, target, *_):
    # type: (Any, Any, Any) -> None
    _read(source)
    _write(target)


def _change_entry(path, folder_descriptor=-1):
    # type: (Any, int) -> None
    """Making or removing a name changes the folder that holds it, wherever the name leads."""
    path = os.fsdecode(path)
    if folder_descriptor < 0 or os.path.isabs(path) or ".." in path:
        folder, name = os.path.split(path.rstrip(os.sep))
        folder = realpath(folder)
        if _access(folder) != WRITE and exists(folder):
            _refuse(WRITE, os.path.join(folder, name))


def _make_folder(path, mode, folder_descriptor):
    # type: (Any, int, int) -> None
    if not exists(path):
        _change_entry(path, folder_descriptor)


def _rename(source, target, source_folder, target_folder):
    # type: (Any, Any, int, int) -> None
    _change_entry(source, source_folder)
    _change_entry(target, target_folder)


def _open_database(name):
    # type: (Any) -> None
    name = os.fsdecode(name)
    path = name[len("file:") :].partition("?")[0] if name.startswith("file:") else name
    if path not in ("", ":memory:"):
        (_read if "mode=ro" in name else _write)(path)


def _is_called_by(*functions):
    # type: (str) -> bool
    """Whether one of these is the function that raised the event, or its caller."""
    caller = sys._getframe(3)
    return any(it.f_code.co_name.endswith(functions) for it in (caller, caller.f_back) if it)


def _new_socket(socket, family, *_):
    # type: (Any, int, Any) -> None
    # On Windows, a pair of connected sockets is made over the loopback.
    is_local = family == _AF_UNIX or _is_called_by("socketpair", "accept")
    if NETWORK not in _rules and not is_local:
        _refuse(NETWORK, "a socket")


def _reach(socket, address):
    # type: (Any, Any) -> None
    if isinstance(address, tuple):
        if NETWORK not in _rules and not _is_called_by("socketpair"):
            _refuse(NETWORK, str(address[0]))
    elif isinstance(address, (str, bytes)) and os.fsdecode(address)[:1] not in ("", "\0"):
        _write(address)


def _look_up(host, *_):
    # type: (Any, Any) -> None
    if NETWORK not in _rules:
        _refuse(NETWORK, str(host))


def _signal(pid, *_):
    # type: (int, Any) -> None
    if pid == os.getpid() or _is_called_by("send_signal"):
        return
    if sys.platform == "win32" or pid == -1 or os.getsid(abs(pid)) != os.getsid(0):
        _refuse(SIGNAL, "another program")


def _replace_id(_):
    # type: (int) -> None
    """On its first use: see src/python/confinement.rs. Other Pythons cannot load the extension."""
    import _imp
    import builtins

    is_usual = sys.implementation.name == "cpython" and "free-threading" not in sys.version
    if _CHECKS.pop("builtins.id", None) and is_usual and sys.hexversion >= 0x030A0000:
        try:
            spec = type(__spec__)(_UNAUDITED, None, origin=_rules[EXTENSION])  # type: Any
            module = _imp.create_dynamic(spec)
            _imp.exec_dynamic(module)
            builtins.id = module._id
        except (ImportError, RecursionError):
            pass


_CHECKS = {
    "builtins.id": _replace_id,
    "open": _open,
    "import": _import,
    "os.listdir": _list,
    "os.scandir": _read,
    "os.chmod": _write,
    "os.chown": _write,
    "os.truncate": _write,
    "os.utime": _write,
    "os.mkdir": _make_folder,
    "os.remove": _change_entry,
    "os.rmdir": _change_entry,
    "os.symlink": lambda source, target, folder: _change_entry(target, folder),
    "os.link": _rename,
    "os.rename": _rename,
    "_winapi.CopyFile2": _copy,
    "sqlite3.connect": _open_database,
    "socket.__new__": _new_socket,
    "socket.bind": _reach,
    "socket.connect": _reach,
    "socket.sendmsg": _reach,
    "socket.sendto": _reach,
    "socket.getaddrinfo": _look_up,
    "socket.gethostbyaddr": _look_up,
    "socket.gethostbyname": _look_up,
    "os.kill": _signal,
    "os.killpg": _signal,
}  # type: dict[str, Any]


def _audit(event, arguments):
    # type: (str, Any) -> None
    check = _CHECKS.get(event)
    if check:
        check(*arguments)


def _start():
    # type: () -> None
    with open(os.path.join(_folder, RULES), "rb") as file:
        texts = os.fsdecode(file.read()).split("\0")
    _rules.update(zip(texts[::2], texts[1::2]))  # noqa: B905
    _rules["/proc/" + str(os.getpid())] = WRITE

    # This file hides the system's own sitecustomize, if there is one.
    sys.path[:] = [folder for folder in sys.path if folder != dirname(__file__)]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, this)
        if hasattr(sys, "addaudithook"):
            sys.addaudithook(_audit)


if __name__ == "sitecustomize" and _folder:
    _start()
