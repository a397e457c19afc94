"""Reads Gradescope's submission_metadata.yml, which says whose each submission_N folder is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import yaml

from plyground.grading._people import Person, typed_id

METADATA = "submission_metadata.yml"
# Every attempt's test output, which is nearly all of the file.
_UNUSED = {"results", "history"}
_NULL = {"~", "null"}
_TIME = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)[ T](?P<time>\d\d:\d\d:\d\d)[.\d]* ?"
    r"(Z|UTC|(?P<sign>[+-])(?P<hours>\d\d??):?(?P<minutes>\d\d)?)?"
)


def read_metadata(text: str) -> dict[str, tuple[tuple[Person, ...], str]]:
    """Who sent each folder and when, by the folder's name."""
    events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    try:
        start = next(event for event in events if isinstance(event, yaml.NodeEvent))
        return {name: _submission(entry) for name, entry in _value(start, events, {}).items()}
    except (yaml.YAMLError, StopIteration, AttributeError, TypeError, RecursionError) as error:
        line = f" at line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise ValueError(
            f"{METADATA} is damaged{line}; export the submissions from Gradescope again"
        ) from None


def _submission(entry: dict[str, Any]) -> tuple[tuple[Person, ...], str]:
    people = []
    for submitter in entry.get("submitters") or []:
        name, sid, email = (str(submitter.get(key, "")).strip() for key in ("name", "sid", "email"))
        ids = tuple(filter(None, [typed_id("school", sid), typed_id("login", email)]))
        if name or ids:
            people.append(Person(name or ids[0].value, ids))
    return tuple(people), _time(entry.get("created_at", ""))


def _time(text: str) -> str:
    """In ISO 8601, or nothing if the time or its zone cannot be read."""
    with suppress(ValueError):
        if time := _TIME.fullmatch(text):
            hours, minutes = time["hours"] or 0, time["minutes"] or 0
            zone = f"{time['sign'] or '+'}{int(hours):02}:{int(minutes):02}"
            return datetime.fromisoformat(f"{time['date']}T{time['time']}{zone}").isoformat()
    return ""


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """The value that starts with `event`. Every scalar stays text, so 007 is not the number 7."""
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "", "")
    value: Any
    if isinstance(event, yaml.ScalarEvent):
        value = "" if event.value in _NULL and not event.style else event.value
    elif isinstance(event, yaml.SequenceStartEvent):
        value = []
        while not isinstance(item := next(events), yaml.SequenceEndEvent):
            value.append(_value(item, events, anchors))
    else:
        value = {}
        while not isinstance(item := next(events), yaml.MappingEndEvent):
            key = _value(item, events, anchors).lstrip(":")
            found = _value(next(events), events, anchors)
            if key not in _UNUSED:
                value[key] = found
    if event.anchor:
        anchors[event.anchor] = value
    return value
