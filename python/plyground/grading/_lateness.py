"""How many days late a student's work is."""

from __future__ import annotations

import math
import re
from datetime import datetime, timedelta

from plyground.grading._attempts import Attempt
from plyground.grading._decisions import Decisions

# As in "Submitted for grading - 2 days 3 hours late".
_MOODLE = re.compile(r"((?P<days>\d+) days? )?(?P<rest>(\d+ (hour|min|sec)s? )*)\blate\b")


def days_late(attempt: Attempt, decisions: Decisions, due: datetime | None) -> int:
    """Each started day counts. Where the download says only "late", that is one."""
    if attempt.sent and (due := decisions.due or due):
        return _days_after(datetime.fromisoformat(attempt.sent), due)
    return 0 if decisions.has_extension else days_stated(attempt, decisions)


def days_stated(attempt: Attempt, decisions: Decisions) -> int:
    """What the learning system itself says."""
    row = decisions.student.row
    if stated := _MOODLE.search(row.status if row else ""):
        return max(1, int(stated["days"] or 0) + bool(stated["rest"]))
    return int(attempt.late)


def _days_after(sent: datetime, due: datetime) -> int:
    # "Due at 23:59" includes all of that minute.
    if not due.second:
        sent = sent.replace(second=0)
    if sent.tzinfo or due.tzinfo:
        # By the deadline's own clock, so that a change to summer time costs nobody a day.
        sent = sent.astimezone(due.tzinfo)
    delay = sent.replace(tzinfo=None) - due.replace(tzinfo=None, microsecond=0)
    return max(0, math.ceil(delay / timedelta(days=1)))
