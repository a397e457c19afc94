"""Names a feedback page so that Canvas's or Moodle's upload gives it to the right student."""

from __future__ import annotations

from plyground.check.submission import safe_name
from plyground.grading._files import short_name
from plyground.grading._matching import Student
from plyground.grading._senders import Sender

SYSTEMS = ("Canvas", "Moodle")


def upload_name(student: Student, *, has_roster: bool, has_groups: bool) -> str | None:
    """Without its extension. None if the system would ignore any page for this student."""
    senders = {sender.system: sender for sender in student.senders}
    if canvas := senders.get("Canvas"):
        return _for_canvas(canvas)
    if has_groups:
        return None  # Moodle would take a participant's number for a group's.
    # The number on a folder that matches nobody may be a group's, and so somebody else's.
    ids = [*(student.row.ids if student.row else ())]
    ids += senders["Moodle"].ids if "Moodle" in senders and (student.row or not has_roster) else []
    number = next((it.value for it in ids if it.kind == "Moodle"), "")
    return _for_moodle(senders["Moodle"].name if "Moodle" in senders else student.name, number)


def group_upload_name(group: Sender) -> str | None:
    """Moodle gives a page to every member of the group whose number it has."""
    return _for_moodle(group.name, group.id)


def _for_canvas(sender: Sender) -> str | None:
    """The first two numbers must be the user's, and a file's of their latest submission."""
    newest = max(sender.attempts, key=lambda attempt: (attempt.number, not attempt.late))
    if not newest.number or newest.is_from_quiz:
        return None
    name = short_name(sender.name)
    if name != sender.name or any(part.isdigit() for part in name.split("_")):
        name = f"x{name}" if name.isdigit() else name.replace("_", "-")
    is_anonymous = not sender.id.isdigit()
    late = "_LATE" if newest.late and not is_anonymous else ""
    return safe_name(f"{name}{late}_{sender.id}_{newest.number}_feedback")


def _for_moodle(name: str, number: str) -> str | None:
    if not number.isdigit():
        return None
    return f"{short_name(name).replace('_', ' ').strip()}_{number}_assignsubmission_file_feedback"
