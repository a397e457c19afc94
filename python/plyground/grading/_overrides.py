"""Reads overrides.toml: the instructor's own decisions, which stand above the checker's."""

from __future__ import annotations

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from plyground._deadline import read_deadline
from plyground._toml import Table, first_mistake, read_toml

TEMPLATE = """\
# Your own decisions. Every run of `plyground grade` applies them, and none changes this file.
# Copy an example without its # signs. `student` is an id or a name, as index.html shows it.
# The student's feedback shows the reason.

# You have looked, and the checker's score may go into the grade book:
#
# [[override]]
# student = "101"
# accept = true

# The whole grade, as `percent` or as `points`:
#
# [[override]]
# student = "102"
# percent = 90
# reason = "Shown to me in class."

# Points on top of the checker's, or off them:
#
# [[override]]
# student = "103"
# add = -2
# reason = "No docstrings."

# One rule, which is passed (true) or not (false). The student "*" is the whole class:
#
# [[override]]
# student = "*"
# rule = "loads"
# passed = true
# reason = "The misspelt file name was my fault."

# An extension, and the attempt that counts, as index.html numbers them:
#
# [[override]]
# student = "104"
# due = "2026-03-05 23:59"
# attempt = 1

# A student who has left the course. Their files are kept:
#
# [[override]]
# student = "105"
# drop = true

# The percent of full marks that each started day of lateness costs:
#
# [late]
# percent_per_day = 10
"""
EVERYONE = "*"

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_SWITCH = "true or false, without quotation marks"


class Override(Table):
    student: _Text = Field(description='an id or a name, as in student = "101"')
    reason: _Text | None = Field(None, description="a sentence between quotation marks")
    rule: _Text | None = Field(None, description="a rule's name between quotation marks")
    passed: bool | None = Field(None, description=_SWITCH)
    percent: float | None = Field(None, ge=0, le=100, description="a number from 0 to 100")
    points: float | None = Field(None, ge=0, description="a number from 0 to full marks")
    add: float | None = Field(None, description="a number of points, as in add = -2")
    accept: bool = Field(False, description=_SWITCH)
    drop: bool = Field(False, description=_SWITCH)
    attempt: int | None = Field(None, ge=1, description="its number in index.html, such as 2")
    due: datetime | None = Field(None, description='a time, as in due = "2026-03-05 23:59"')

    @property
    def is_total(self) -> bool:
        return self.percent is not None or self.points is not None

    @property
    def is_in_points(self) -> bool:
        """Whether its meaning depends on the full marks."""
        return self.points is not None or self.add is not None

    @property
    def changes_points(self) -> bool:
        return self.is_total or self.add is not None or self.rule is not None

    @property
    def is_about_work(self) -> bool:
        """Whether it holds only for the work that the instructor saw."""
        decides = self.changes_points or self.accept or self.attempt is not None
        return decides and self.student != EVERYONE

    @field_validator("student", mode="before")
    @classmethod
    def _number_as_text(cls, value: object) -> object:
        return str(value) if type(value) is int else value

    @field_validator("due", mode="before")
    @classmethod
    def _time(cls, value: object) -> object:
        """TOML has dates and times of its own, too."""
        text = value.isoformat() if isinstance(value, date) else value
        return (isinstance(text, str) and read_deadline(text)) or value

    @model_validator(mode="after")
    def _makes_sense(self, info: ValidationInfo) -> Override:
        full = (info.context or {})["points"]
        has_total_and_more = self.is_total and (self.add is not None or self.accept or self.rule)
        for is_wrong, problem in (
            (
                (self.rule is None) != (self.passed is None),
                'needs passed = true or passed = false together with a rule, as in rule = "loads"',
            ),
            (
                self.model_fields_set <= {"student", "reason"},
                "needs one of accept, percent, points, add, rule, attempt, due and drop",
            ),
            (
                has_total_and_more or None not in (self.percent, self.points),
                "sets the whole grade, so it takes one of percent and points, and no add, accept "
                "or rule",
            ),
            ((self.points or 0) > full, f"must have points from 0 to {full:g}"),
            (abs(self.add or 0) > full, f"must have add from {-full:g} to {full:g}"),
            (
                self.changes_points and not self.reason,
                'must give a reason for the student to read, as in reason = "No docstrings."',
            ),
            (
                self.student == EVERYONE
                and (self.is_total or self.accept or self.drop or self.attempt),
                "is for the whole class, so it may have only a rule, add or due",
            ),
        ):
            if is_wrong:
                raise ValueError(problem)
        return self


class Late(Table):
    percent_per_day: float = Field(ge=0, le=100, description="a number from 0 to 100")


class Overrides(Table):
    late: Late = Late(percent_per_day=0)
    override: list[Override] = Field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        percents = [
            (f"percent = {it.percent} for {it.student}", it.percent) for it in self.override
        ]
        percents += [(f"percent_per_day = {self.late.percent_per_day}", self.late.percent_per_day)]
        return [
            f"{words} is at most one in a hundred. For {percent:.0%}, write {100 * percent:g}."
            for words, percent in percents
            if percent and percent < 1
        ]


def read_overrides(path: Path, points: float) -> Overrides:
    if not path.exists():
        return Overrides()
    try:
        file = read_toml(
            path, if_repeated="Begin each override with a line that says [[override]]."
        )
        return Overrides.model_validate(file, context={"points": points})
    except ValidationError as error:
        raise ValueError(f"{path}: {_explained(first_mistake(error))}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _explained(error: Any) -> str:
    match error["loc"]:
        case ("override", int(index), *keys) if error["type"] != "model_type":
            subject, fields = f"override {index + 1}", Override.model_fields
        case ("late", *keys) if keys:
            subject, fields = "[late]", Late.model_fields
        case _:
            return (
                "begin each override with a line that says [[override]], and the penalty with one "
                "that says [late]"
            )
    if not keys:
        return f"{subject} {error['ctx']['error']}"
    if (key := keys[0]) not in fields:
        return f"{subject} has {key!r}, which is none of {', '.join(fields)}"
    if error["type"] == "missing":
        return f"{subject} needs {key}, which must be {fields[key].description}"
    return f"in {subject}, {key} must be {fields[key].description}, not {error['input']!r}"
