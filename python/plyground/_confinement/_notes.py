"""What the code was refused, and which option allows it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from plyground._confinement._environment import is_withheld
from plyground._confinement._options import Confinement
from plyground._confinement.hook.sitecustomize import NETWORK, READ, SIGNAL, WRITE
from plyground._user_text import printable

MOST_NOTES = 5
_SHOWN_CHARACTERS = 200
_SENTENCES = {
    READ: "The code was not allowed to read {}. To allow that, name it with --allow-read.",
    WRITE: "The code was not allowed to change {}. It may write only in its working folder, its "
    "home and its temporary folder, unless you add --unconfined.",
    NETWORK: "The code was not allowed to use the network. To allow that, add --allow-network.",
    SIGNAL: "The code was not allowed to signal another program. Only --unconfined allows that.",
}
_ASKED_FOR = re.compile(r"(?:environ(?:\.get)?|getenv|\.env)\W{1,3}(\w+)")
_MISSED = re.compile(r"\b[A-Z][A-Z\d]*_[A-Z\d_]+\b")
_DENIED = re.compile(
    r"permission ?(denied|error)|not permitted|EACCES|AccessDenied|UnknownHost|EAI_AGAIN",
    re.IGNORECASE,
)


def on_refusals(log: str) -> list[str]:
    """For what the audit hook noted. The code can write there too, so the log is just text."""
    texts = log.split("\0")
    sentences = (
        _SENTENCES[kind].format(printable(target, _SHOWN_CHARACTERS))
        for kind, target in zip(texts[::2], texts[1::2], strict=False)
        if kind in _SENTENCES
    )
    return list(dict.fromkeys(sentences))[:MOST_NOTES]


def unreadable_note(path: str) -> str:
    return _SENTENCES[READ].format(printable(path, _SHOWN_CHARACTERS))


def on_errors(errors: str) -> Iterator[str]:
    """The kernel tells only the program what it refused, so its own words must do."""
    if _DENIED.search(errors):
        yield (
            "That error may come from confinement. If the code needs a file of yours or the "
            "network, add --allow-read PATH or --allow-network."
        )


def on_variables(code: str, errors: str, confinement: Confinement) -> list[str]:
    """For the user's variables that the code asks for, or that its libraries say they lack."""
    return [
        f"The code was not given the environment variable {name}. To allow that, add "
        f"--allow-env {name}."
        for name in dict.fromkeys(_ASKED_FOR.findall(code) + _MISSED.findall(errors))
        if is_withheld(name, confinement)
    ][:MOST_NOTES]
