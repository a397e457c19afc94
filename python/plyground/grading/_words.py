"""Lists within messages."""

from __future__ import annotations

from collections.abc import Iterable

from plyground._user_text import first_few

_MOST_LISTED = 20


def listed(items: Iterable[object], joint: str = "; ") -> str:
    return first_few(items, _MOST_LISTED, joint)


def naming(start: str, items: Iterable[object], end: str = "") -> list[str]:
    """One message that lists the items, or none if there are none."""
    words = listed(items)
    return [f"{start}: {words}. {end}".strip()] if words else []
