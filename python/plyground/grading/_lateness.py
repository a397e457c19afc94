"""How many days late a student's work is."""

from __future__ import annotations

import math
import re
from datetime import datetime, timedelta

from plyground.grading._attempts import Attempt
from plyground.grading._decisions import Decisions

# As in "Submitted for grading - 2 days 3 hours late".
_MOODLE = re.compile(r"((?P<days>\d+) days? )?(?P<rest>(\d+ (hour|min|sec)s? )*)\blate\b")


def days_late(attempt: Attempt, decisions: Decisions, class_due: datetime | None) -> int:
    """Each started day counts. Where the download says only "late", that is one."""
    if attempt.sent and (due := decisions.due or class_due):
        if class_due and not due.tzinfo:
            due = due.replace(tzinfo=class_due.tzinfo)
        return _days_after(datetime.fromisoformat(attempt.sent), due)
    return 0 if decisions.has_extension else days_stated(attempt, decisions) or 0


def days_stated(attempt: Attempt, decisions: Decisions) -> int | None:
    """What the learning system itself says of this attempt, if it says anything."""
    status = decisions.student.row.status if decisions.student.row else ""
    if attempt.system == "Moodle":
        if stated := _MOODLE.search(status):
            return max(1, int(stated["days"] or 0) + bool(stated["rest"]))
        if status.startswith("Submitted"):
            return 0
    is_labelled = attempt.system == "Canvas" and not attempt.is_from_quiz
    return int(attempt.late) if attempt.late or is_labelled else None


def _days_after(sent: datetime, due: datetime) -> int:
    # "Due at 23:59" includes all of that minute.
    if not due.second:
        sent = sent.replace(second=0)
    # By the deadline's own clock, so that a change to summer time costs nobody a day. A time with
    # no zone is by the course's clock already.
    if sent.tzinfo:
        sent = sent.astimezone(due.tzinfo)
    delay = sent.replace(tzinfo=None) - due.replace(tzinfo=None, microsecond=0)
    return max(0, math.ceil(delay / timedelta(days=1)))
