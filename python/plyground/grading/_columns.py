"""What the titles of a grade book's columns mean, in each learning system."""

from __future__ import annotations

import re
from collections.abc import Sequence

from plyground.grading._attempts import PLAIN
from plyground.grading._people import Kind

MOODLE_BOOK = "Moodle's grade book"

# In the order in which they are shown as a student's id.
IDS: dict[str, Kind] = {
    **dict.fromkeys(["sisuserid", "sid", "studentid", "idnumber", "studentnumber"], "school"),
    "orgdefinedid": "school",
    **dict.fromkeys(["username", "sisloginid"], "login"),
    "githubusername": "github",
    **dict.fromkeys(["login", "loginid", "netid"], "login"),
    **dict.fromkeys(["userid", "id", "identifier", "rosteridentifier"], "unknown"),
    "integrationid": "school",
    **dict.fromkeys(["email", "emailaddress"], "email"),
}
NAMES = ("student", "fullname", "name", "studentname")
LAST_NAMES = ("lastname", "surname")
FIRST_NAME = "firstname"
ABOUT_PEOPLE = {*IDS, *NAMES, *LAST_NAMES}

OWN_ID: dict[str, tuple[str, int, Kind]] = {
    "Canvas": ("id", 1, "Canvas"),
    "Moodle": ("identifier", 0, "Moodle"),
    "Blackboard": ("username", 2, "login"),
}
"""The column that each system imports by: its title, its place in any language, and its kind."""

GRADE_TITLES = {
    "Canvas": re.compile(r"(?P<name>.*?)\s*\(\d+\)"),
    "Blackboard": re.compile(
        # A total is "up to" some points, and takes no grades.
        r"(?P<name>.*?)\s*\[[^\[\]:]+:(?![^\]]*up to)\s*(?P<points>[\d.,]*)[^\]]*\](\s*\|\s*\d+)?",
        re.IGNORECASE,
    ),
    "Brightspace": re.compile(
        r"(?P<name>.*) Points Grade( <(.*?Max ?Points:(?P<points>[\d.,]+))?.*>)?", re.IGNORECASE
    ),
    "Moodle": re.compile(r"(?P<name>grade|mark)", re.IGNORECASE),
    MOODLE_BOOK: re.compile(r"([^:]+: )?(?P<name>.*) \(Real\)", re.IGNORECASE),
}
"""The titles of the columns that take grades, with the name and full marks within them."""


def plain_title(title: str) -> str:
    return re.sub(r"[\W_]", "", title).casefold()


def system_of(header: Sequence[str]) -> str | None:
    """Whose header this row is, if it is one."""
    titles = set(map(plain_title, header))
    has_canvas_name = titles & {"student", "lastname"}
    if "id" in titles and has_canvas_name and titles & {"section", "sisuserid", "sisloginid"}:
        return "Canvas"
    if {"identifier", "grade"} <= titles:
        return "Moodle"
    if "lastdownloadedfromthiscourse" in titles:
        return MOODLE_BOOK
    if "endoflineindicator" in titles or any("<numeric maxpoints:" in it.lower() for it in header):
        return "Brightspace"
    if any(re.search(r"\]\s*\|\s*\d+\s*$|\[Total Pts", title) for title in header):
        return "Blackboard"
    return PLAIN if titles & ABOUT_PEOPLE else None
