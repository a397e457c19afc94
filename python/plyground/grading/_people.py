"""Who somebody is: ids, each of its own kind, and names."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal[
    "Canvas",
    "Moodle",
    "Brightspace",
    "Blackboard",
    "Gradescope",
    "school",
    "login",
    "github",
    "email",
    "unknown",
]
"""A system's name stands for its own number, which another kind of id may equal by chance.

The kind is unknown for the name of a plain folder, and for a column that says only "ID".
"""

_PLACEHOLDER = re.compile(r"(n\W?a|tb[acd]|none|null|unknown|pending|0+|\W*)\.?", re.IGNORECASE)
_NUMBER = re.compile(r"0*(\d+|\d{1,3}(?:[,. \xa0]\d{3})+)(?:[.,]00?)?")


class Id(NamedTuple):
    kind: Kind
    value: str


@dataclass(frozen=True)
class Person:
    """Somebody as one download names them."""

    name: str
    ids: tuple[Id, ...]
    """The one to show comes first."""


def typed_id(kind: Kind, value: str) -> Id | None:
    """An id that somebody typed in, unless it only says that there is none."""
    return None if _PLACEHOLDER.fullmatch(value) else Id("email" if "@" in value else kind, value)


def as_number(value: str) -> str:
    """As a spreadsheet leaves an id that it takes for a number. Any other id stays as it is."""
    match = _NUMBER.fullmatch(value)
    return re.sub(r"\D", "", match[1]) if match else value


def spellings(name: str) -> set[str]:
    """The letters of a name, starting from each of its words, as the family name may come first."""
    words = _words(name)[:10]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def may_be_one_name(first: str, second: str) -> bool:
    """Whether they differ only by words that are left out or cut short, as in "A. Lovelace"."""
    fewer, more = sorted((_words(first), _words(second)), key=len)
    is_abbreviated = all(any(a.startswith(b) or b.startswith(a) for b in more) for a in fewer)
    return is_abbreviated or not spellings(first).isdisjoint(spellings(second))


def _words(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", name).casefold()
    parts = ("".join(filter(str.isalnum, part)) for part in re.split(r"[\s,_]", decomposed))
    return list(filter(None, parts))
