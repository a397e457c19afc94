"""The environment variables that the code gets."""

from __future__ import annotations

import os
import site
import sys
from collections.abc import Iterable
from pathlib import Path

from plyground._confinement._options import Confinement

# What programs need in order to start, none of which is a secret.
_PASSED_ON = (
    *("LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ"),
    *("DYLD_LIBRARY_PATH", "JAVA_HOME", "LD_LIBRARY_PATH", "PYTHONHOME"),
    *("COMSPEC", "NUMBER_OF_PROCESSORS", "PATHEXT", "PROCESSOR_ARCHITECTURE"),
    *("SYSTEMDRIVE", "SYSTEMROOT", "WINDIR"),
)
_CERTIFICATES = ("SSL_CERT_DIR", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy")
_HOMES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA") if os.name == "nt" else ("HOME",)


def inherited(confinement: Confinement) -> dict[str, str]:
    """The part of this process's environment that is passed on."""
    if confinement.is_off:
        kept = ("PYTHONHOME", "PYTHONUSERBASE")
        return {n: it for n, it in os.environ.items() if n in kept or not n.startswith("PYTHON")}
    network = _CERTIFICATES + _PROXIES if confinement.network else ()
    names = (*_PASSED_ON, *confinement.env, *network)
    return {name: os.environ[name] for name in names if name in os.environ}


def is_withheld(name: str, confinement: Confinement) -> bool:
    """Whether this process has the variable, and the code has none of that name."""
    if name not in os.environ or name.startswith(("PYTHON", "PWD")):
        return False
    return name not in inherited(confinement) and name not in fixed(Path(), Path(), "")


def files_named_in(variables: dict[str, str]) -> list[str]:
    """The libraries and certificates that they point at."""
    values = (variables.get(name, "") for name in ("LD_LIBRARY_PATH", *_CERTIFICATES))
    return [path for value in values for path in value.split(os.pathsep) if os.path.isabs(path)]


def fixed(home: Path, temporary: Path, path: str) -> dict[str, str]:
    # Java asks neither HOME nor TMPDIR.
    java = f'-Duser.home="{home}" -Djava.io.tmpdir="{temporary}" -XX:-UsePerfData'
    return {
        **dict.fromkeys(_HOMES, str(home)),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)),
        **dict.fromkeys(("USER", "USERNAME", "LOGNAME"), "student"),
        "TERM": "dumb",
        "PATH": path,
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUSERBASE": site.getuserbase(),
        "JAVA_TOOL_OPTIONS": java,
    }


def search_path(first: Iterable[str], readable: Iterable[str]) -> str:
    folders = list(dict.fromkeys((*first, *os.get_exec_path())))
    if sys.platform == "linux":  # A shell would settle on a program that it may not start.
        starts = tuple(path + os.sep for path in readable)
        folders = [folder for folder in folders if (folder + os.sep).startswith(starts)]
    return os.pathsep.join(folders)
