"""Lists within messages."""

from __future__ import annotations

from collections.abc import Iterable

_MOST_LISTED = 20


def listed(items: Iterable[object], joint: str = "; ") -> str:
    words = list(map(str, items))
    more = f" and {len(words) - _MOST_LISTED} more" if len(words) > _MOST_LISTED else ""
    return joint.join(words[:_MOST_LISTED]) + more


def naming(start: str, items: Iterable[object], end: str = "") -> list[str]:
    """One message that lists the items, or none if there are none."""
    words = listed(items)
    return [f"{start}: {words}. {end}".strip()] if words else []
