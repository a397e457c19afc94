"""What a program must read in order to run: its language's files, and the system's."""

from __future__ import annotations

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).absolute().parents[1]

_INTERPRETERS = re.compile(
    r"(plyground|py|python|pypy|java|node|sh|bash|ruby|perl|julia|dotnet)[\d.]*"
)
_PYTHON = re.compile(r"(python|pypy)[\d.]*(\.exe)?", re.IGNORECASE)
_ASK_SECONDS = 60
_DESCRIBE = """import site, sys
print(sys.executable, site.getusersitepackages(), sys.prefix, sys.base_prefix, sep="\\n")
print(*site.getsitepackages(), sep="\\n")"""

# Never a whole prefix: a course may be kept in /usr/src, or beside a virtual environment's bin.
_IN_A_PREFIX = "bin sbin lib lib32 lib64 libexec share include conf ssl pyvenv.cfg"
_IN_A_WINDOWS_PREFIX = "Lib DLLs Library Scripts tcl share pyvenv.cfg"
# Never the whole of /etc, where root would find keys and passwords.
_IN_ETC = """alternatives ca-certificates crypto-policies fonts gai.conf group host.conf hosts
    java* ld.so.* ld-musl* locale.alias localtime mime.types nsswitch.conf os-release passwd perl
    pki/ca-trust pki/java pki/tls/certs protocols pypy* python* resolv.conf services ssl/cert.pem
    ssl/certs ssl/openssl.cnf terminfo timezone"""
_ELSEWHERE = """/dev/random /dev/urandom /gnu/store /nix/store /System /Library/Fonts
    /proc/cgroups /proc/cpuinfo /proc/loadavg /proc/meminfo /proc/stat /proc/sys/vm /proc/uptime
    /proc/version /sys/devices/system /sys/fs/cgroup /sys/kernel/mm"""


class Runtime(NamedTuple):
    program: str
    """What to start. For a version manager's stand-in, it is the real program."""
    readable: tuple[str, ...]
    packages: tuple[str, ...] = ()
    """The folders of packages that are installed in place, as by `pip install -e`."""
    path: tuple[str, ...] = ()
    """Folders to put first on the PATH."""


def is_interpreter(program: str) -> bool:
    """Whether it is a language's own program, and so no part of a bot."""
    return bool(_INTERPRETERS.fullmatch(Path(program).name.lower().removesuffix(".exe")))


@cache
def system() -> tuple[str, ...]:
    if sys.platform == "win32":
        return (os.environ.get("SYSTEMROOT", r"C:\Windows"),)
    settings = (str(path) for pattern in _IN_ETC.split() for path in Path("/etc").glob(pattern))
    prefixes = (path for prefix in ("/", "/usr", "/usr/local") for path in _installed_in(prefix))
    return (*prefixes, *settings, *filter(os.path.exists, _ELSEWHERE.split()))


@cache
def own_python() -> Runtime:
    prefixes = [sys.prefix, sys.base_prefix, sys.base_exec_prefix]
    found = _python(sys.executable, site.getusersitepackages(), prefixes, site.getsitepackages())
    # Installed in place, plyground is found by listing the folder that holds it.
    homes = [folder for folder in found.packages if Path(folder) == PACKAGE.parent]
    return found._replace(readable=(*found.readable, str(PACKAGE), *homes))


def runtime_of(program: str) -> Runtime:
    """For the absolute path of a bot's program, which a student may have chosen."""
    if program == sys.executable:
        return own_python()
    name = os.path.basename(program)
    is_installed = os.path.dirname(program) in map(os.path.abspath, os.get_exec_path())
    if is_installed and _PYTHON.fullmatch(name):
        return _asked(program)
    is_trusted = is_installed or is_interpreter(os.path.realpath(program))
    readable = _around(program) if is_trusted else ()
    if is_interpreter(name) and "sh" not in name:
        return Runtime(program, readable)
    # A script may go on to start any language.
    python = _asked(found) if (found := shutil.which("python3")) else own_python()
    others = (path for other in ("java", "node") for path in _around(shutil.which(other)))
    return python._replace(program=program, readable=(*readable, *python.readable, *others))


@cache
def _asked(program: str) -> Runtime:
    """Only a Python itself can say where pyenv and its like have put it."""
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        command = [program, "-E", "-X", "utf8", "-c", _DESCRIBE]
        said = subprocess.run(command, input=b"", capture_output=True, timeout=_ASK_SECONDS).stdout
        executable, user_site, prefix, base, *sites = said.decode().splitlines()
        return _python(executable, user_site, [prefix, base], sites)
    return Runtime(program, _around(program))


def _python(executable: str, user_site: str, prefixes: list[str], sites: list[str]) -> Runtime:
    # On Windows the prefix itself counts as a folder of packages.
    sites = [folder for folder in (*sites, user_site) if folder not in prefixes]
    installed = (path for prefix in dict.fromkeys(prefixes) for path in _installed_in(prefix))
    readable = (*_around(executable), *installed, *filter(os.path.isdir, sites))
    packages = tuple(_installed_in_place(sites))
    return Runtime(executable, readable, packages, (os.path.dirname(executable),))


def _installed_in_place(sites: Iterable[str]) -> Iterator[str]:
    for file in (file for folder in sites for file in Path(folder).glob("*.pth")):
        with suppress(OSError):
            lines = filter(None, map(str.strip, os.fsdecode(file.read_bytes()).splitlines()))
            yield from filter(os.path.isdir, (os.path.abspath(file.parent / it) for it in lines))


def _around(program: str | None) -> tuple[str, ...]:
    """A program, and what was installed with it."""
    found = []
    for file in {Path(program), Path(program).resolve()} if program else ():
        found.append(str(file))
        if file.parent.name in ("bin", "Scripts"):
            found += _installed_in(str(file.parents[1]))
    return tuple(found)


def _installed_in(prefix: str) -> list[str]:
    names = _IN_A_WINDOWS_PREFIX if sys.platform == "win32" else _IN_A_PREFIX
    # There the user's own scripts and data lie among what is installed.
    is_personal = prefix != "/" and prefix in map(os.path.expanduser, ("~", "~/.local"))
    paths = (os.path.join(prefix, name) for name in (["lib"] if is_personal else names.split()))
    return list(filter(os.path.exists, paths))
