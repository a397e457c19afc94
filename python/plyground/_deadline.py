"""Reads a deadline as an instructor types it."""

import re
from contextlib import suppress
from datetime import datetime

_FORMS = [f"%Y-%m-%d %H:%M{seconds}{zone}" for seconds in ("", ":%S") for zone in ("", "%z", " %z")]


def read_deadline(text: str) -> datetime | None:
    """Such as "2026-03-03 23:59", perhaps with seconds or a zone. A date alone ends at 23:59."""
    text = re.sub(r"(?<=\d)T", " ", text.strip())
    for form in _FORMS:
        with suppress(ValueError):
            return datetime.strptime(text if ":" in text else f"{text} 23:59", form)
    return None
