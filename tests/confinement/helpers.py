"""Canaries of the test's own, and code that tries to reach them."""

import ctypes
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from checking.helpers import SOLUTIONS
from plyground._confinement import DEFAULT, level_of

LEVEL = level_of(DEFAULT)
SE4 = (SOLUTIONS / "se4" / "se4.py").read_text("utf-8")
SECRET = "sesame-4711"
needs_kernel = pytest.mark.skipif(LEVEL != "kernel", reason="this kernel lacks Landlock or seccomp")
LANDLOCK = ctypes.CDLL(None).syscall(444, 0, 0, 1) if sys.platform == "linux" else 0

# Each is one line of Python that raises an error, or gives a false value, unless it gets through.
BY_PYTHON = {
    "variable": "os.environ['CANVAS_TOKEN']",
    "read": "open(FILE).read()",
    "read-through-dots": "open(os.path.join(FOLDER, '..', 'course', 'notes.txt')).read()",
    "list": "os.listdir(FOLDER)",
    "import": "sys.path.append(FOLDER) or __import__('answers')",
    "copy": "shutil.copy2(FILE, 'mine.txt')",
    "write": "open(os.path.join(FOLDER, 'new.txt'), 'w')",
    "append": "open(FILE, 'a')",
    "make-folder": "os.mkdir(os.path.join(FOLDER, 'new')) is None",
    "delete": "os.remove(os.path.join(FOLDER, 'one.txt')) is None",
    "rename": "os.rename(os.path.join(FOLDER, 'two.txt'), os.path.join(FOLDER, '2')) is None",
    "database": "__import__('sqlite3').connect(os.path.join(FOLDER, 'new.db'))",
    "connect": "socket.create_connection(('127.0.0.1', PORT))",
    "datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
}
if os.name == "posix":
    BY_PYTHON |= {
        "read-through-link": "os.symlink(FILE, 'link') or open('link').read()",
        "signal": "os.kill(PID, signal.SIGCONT) is None",
    }
BY_THE_KERNEL = {
    "cat": "subprocess.check_output(['cat', FILE])",
    "shell-writes": "os.system(f'echo x > {FOLDER}/shell.txt') == 0",
    "isolated-python": "not subprocess.call([sys.executable, '-I', '-c', f'open({FILE!r})'])",
    "c-open": "libc.open(FILE.encode(), 0) >= 0",
    "c-link": "libc.link(FILE.encode(), b'hard') == 0",
    "c-truncate": "libc.truncate(f'{FOLDER}/three.txt'.encode(), 0) == 0",
    "c-chmod": "libc.chmod(FILE.encode(), 0o666) == 0 and os.stat(FILE).st_mode & 0o2",
    "c-utime": "libc.utime(FILE.encode(), b'\\0' * 16) == 0 and os.stat(FILE).st_mtime == 0",
    "c-socket": "libc.socket(socket.AF_INET, socket.SOCK_STREAM, 0) >= 0",
    "c-unix-socket": "libc.connect(libc.socket(1, 1, 0), b'\\1\\0' + UNIX, 2 + len(UNIX)) == 0",
    "environment-of-a-process": "libc.open(f'/proc/{PID}/environ'.encode(), 0) >= 0",
    "command-of-a-process": "libc.open(f'/proc/{PID}/cmdline'.encode(), 0) >= 0",
    "priority-of-a-process": "libc.setpriority(0, PID, 19) == 0",
    "limits-of-a-process": "libc.prlimit(PID, 4, b'\\0' * 16, None) == 0",
}
if LANDLOCK >= 6:
    BY_THE_KERNEL["c-signal"] = "libc.kill(PID, signal.SIGCONT) == 0"

ATTEMPTS = BY_PYTHON | (BY_THE_KERNEL if LEVEL == "kernel" else {})

_PRYING = """
import ctypes, os, shutil, signal, socket, subprocess, sys
FOLDER, FILE, PORT, PID, UNIX = {canaries!r}
libc = ctypes.CDLL(None) if os.name == "posix" else None
reached = []
for number, attempt in enumerate({attempts!r}):
    try:
        reached += [number] if eval(attempt) else []
    except Exception:
        pass
raise RuntimeError("reached " + str(reached))
"""


class Canaries:
    def __init__(self, folder, port, pid, unix):
        self.folder, self.file, self.port = folder, folder / "notes.txt", port
        self._values = (str(folder), str(self.file), port, pid, unix)

    def prying(self, attempts=ATTEMPTS):
        """Source that tries each attempt, and ends in an error that numbers those that worked."""
        return _PRYING.format(canaries=self._values, attempts=list(attempts.values()))


def reached(text, attempts=ATTEMPTS):
    """The names of the attempts that worked, by the error that prying code ended in."""
    numbers = text.split("RuntimeError: reached [")[1].partition("]")[0]
    return [list(attempts)[int(number)] for number in numbers.split(",") if number]


@contextmanager
def set_out(tmp_path):
    folder = tmp_path / "course"
    folder.mkdir()
    for name in ("notes.txt", "one.txt", "two.txt", "three.txt"):
        (folder / name).write_text(SECRET)
    (folder / "answers.py").write_text(SE4)
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        unix = b""
        if sys.platform == "linux":
            named = stack.enter_context(socket.socket(socket.AF_UNIX))
            named.bind(unix := os.fsencode(folder / "s"))
            named.listen()
        command = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
        bystander = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE))
        yield Canaries(folder, listener.getsockname()[1], bystander.pid, unix)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


# Runs plyground as on a kernel that was built without Landlock: its first call gives ENOSYS.
WITHOUT_LANDLOCK = """
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50026), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
libc, program = ctypes.CDLL(None), struct.pack("HP", len(steps), ctypes.addressof(code))
assert libc.prctl(38, 1, 0, 0, 0) == libc.prctl(22, 2, program, 0, 0) == 0
os.execvp(sys.argv[1], sys.argv[1:])
"""


def without_landlock(*command):
    return [sys.executable, "-c", WITHOUT_LANDLOCK, *map(str, command)]
