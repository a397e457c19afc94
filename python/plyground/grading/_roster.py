"""A learning system's grade book: who is in it, and the same file with one column filled in."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from plyground._user_text import inert
from plyground.grading import _columns as columns
from plyground.grading._attempts import PLAIN
from plyground.grading._columns import plain_title
from plyground.grading._people import Id, Kind, as_number, typed_id
from plyground.grading._spreadsheet import number, read_sheet

_PARTICIPANT = re.compile(r"[^\W\d_][^\d_@]{5,}(\d+)")
_POINTS_ROWS = {"pointspossible", "points", "maxpoints", "outof"}
_OTHER_ROWS = {"date", "duedate", "classaverage", "average", "total"}


@dataclass(frozen=True, eq=False)
class Row:
    """One student of the roster."""

    name: str
    id: str
    """No other row has it."""
    ids: tuple[Id, ...]
    lines: tuple[int, ...] = ()
    """There are several for a student who is in several sections."""
    grade: str = ""
    """What the column to fill holds already."""
    groups: tuple[str, ...] = ()
    """The cells that may name the student's group in Moodle."""
    status: str = ""
    """Moodle's, which says how late the work was."""


class Roster:
    def __init__(
        self, path: Path, column: str | None, points: float | None, may_be_moodle: bool
    ) -> None:
        try:
            self._cells, self.warnings = read_sheet(path)
            self._find_header(may_be_moodle)
            self._column = self._find_column(column)
            self.points = self._full_marks(points)
            self.rows = self._read_rows()
        except ValueError as error:
            raise ValueError(f"the roster {path} cannot be used: {error}") from None

    @property
    def column(self) -> str:
        return self._header[self._column].strip()

    def filled(self, grades: Mapping[Row, str]) -> bytes:
        """The file to import. Every other cell stays as it came."""
        by_line = {line: grade for row, grade in grades.items() for line in row.lines}
        # Blackboard asks for quotation marks around every cell.
        quoting = csv.QUOTE_ALL if self._system == "Blackboard" else csv.QUOTE_MINIMAL
        writer = csv.writer(text := io.StringIO(), quoting=quoting)  # type: ignore[arg-type]
        writer.writerow(self._header)
        at = self._column
        for line, cells in self._cells.items():
            writer.writerow([*cells[:at], by_line.get(line, cells[at]), *cells[at + 1 :]])
        return text.getvalue().encode("utf-8-sig")

    def _find_header(self, may_be_moodle: bool) -> None:
        """Drop any title above the header, and give every row the header's width."""
        cells = self._cells
        systems = {line: columns.system_of(row) for line, row in list(cells.items())[:30]}
        start = next((line for line in systems if systems[line] not in (None, PLAIN)), None)
        if start is None and may_be_moodle and (start := _translated_moodle(cells)):
            systems[start] = "Moodle"
        if not (start := start or next(filter(systems.get, systems), None)):
            raise ValueError(
                "it has no column of ids or names. Export the grade book from the learning system, "
                'or head a column "ID", "Username", "Email" or "Name"'
            )
        self._system, header = systems[start] or PLAIN, cells[start]
        cells = {line: row for line, row in cells.items() if line > start and row != header}
        for line, row in cells.items():
            if "".join(row[len(header) :]).strip():
                raise ValueError(
                    f"line {line} has more cells than the header; put quotation marks around a "
                    "cell that holds a comma"
                )
            row += [""] * (len(header) - len(row))
        table = [header, *cells.values()]
        used = [n for n in range(len(header)) if any(row[n].strip() for row in table)]
        self._cells = {line: [row[n] for n in used] for line, row in cells.items()}
        self._header = [header[n] for n in used]
        self._titles = list(map(plain_title, self._header))
        self._is_translated = self._system == "Moodle" and "identifier" not in self._titles

    def _id_columns(self) -> dict[int, Kind]:
        found = {
            self._titles.index(t): kind for t, kind in columns.IDS.items() if t in self._titles
        }
        if self._system not in columns.OWN_ID:
            return found
        title, place, kind = columns.OWN_ID[self._system]
        own = self._titles.index(title) if title in self._titles else place
        return {own: kind} | {n: other for n, other in found.items() if n != own}

    def _read_rows(self) -> list[Row]:
        id_columns = self._id_columns()
        rows: dict[object, Row] = {}
        for line, cells in self._cells.items():
            if row := self._read_row(line, cells, id_columns):
                if twin := rows.get(key := (row.name, row.ids or line)):
                    row = replace(twin, lines=(*twin.lines, line), grade=twin.grade or row.grade)
                rows[key] = row
        return list(_with_own_ids(rows.values()))

    def _read_row(self, line: int, cells: list[str], id_columns: Mapping[int, Kind]) -> Row | None:
        texts = list(map(_text, cells))
        by_title = dict(zip(reversed(self._titles), reversed(texts), strict=True))
        ids = [self._read_id(kind, texts[n]) for n, kind in id_columns.items()]
        if ids and ids[0] and re.fullmatch(r"\d[.,]\d+E\+?\d+", ids[0].value, re.IGNORECASE):
            raise ValueError(
                f"a spreadsheet has rounded the id on line {line} to {ids[0].value}. Download the "
                "file again, and give it as it comes"
            )
        last = next(filter(None, map(by_title.get, columns.LAST_NAMES)), "")
        name = next(filter(None, map(by_title.get, columns.NAMES)), "")
        name = name or ", ".join(filter(None, [last, by_title.get(columns.FIRST_NAME)]))
        groups = [by_title.get("group", "")]
        if self._is_translated:
            name, groups = texts[1], texts[2:]
        elif self._system == "Moodle" and any(groups):
            # Anonymous marking hides the name, and without one a group's number would match.
            name = name or by_title["identifier"]
        # Some rows hold the points, a date or how grades are posted.
        if self._system in columns.OWN_ID and not ids[0]:
            return None
        known = tuple(filter(None, ids))
        if not known and plain_title(name) in {"", *_POINTS_ROWS, *_OTHER_ROWS}:
            return None
        status = by_title.get("status", "") if self._system == "Moodle" else ""
        grade = cells[self._column].strip()
        groups = list(filter(None, groups))
        return Row(name or known[0].value, "", known, (line,), grade, tuple(groups), status)

    def _read_id(self, kind: Kind, text: str) -> Id | None:
        if kind == "Moodle":
            return Id(kind, match[0]) if (match := re.search(r"\d+$", text)) else None
        if self._system in columns.OWN_ID and kind == columns.OWN_ID[self._system][2]:
            return Id(kind, text) if text else None
        # Brightspace puts # before its ids, to keep their zeros.
        return typed_id(kind, text.removeprefix("#"))

    def _find_column(self, name: str | None) -> int:
        header = self._header
        gradable = [n for n in range(len(header)) if self._is_gradable(n)]
        with_points = [n for n in gradable if number(self._stated_points(n))]
        if name is None and self._system != PLAIN:
            found = gradable
        elif name is None and with_points and "points" not in self._titles:
            found = with_points
        else:
            name = name or "points"
            found = [n for n, title in enumerate(header) if _folded(_text(title)) == _folded(name)]
            found = found or [
                n for n in gradable if _folded(self._part(n, "name")) == _folded(name)
            ]
            if not found and self._system == PLAIN:
                for row in self._cells.values():
                    row.append("")
                header.append(str(inert(name)))
                self._titles.append("")
                return len(header) - 1
        if len(found) == 1 and (found[0] in gradable or (self._is_translated and found[0] > 1)):
            return found[0]
        choices = found if len(found) > 1 else gradable or range(len(header))
        listed = ", ".join(repr(header[n].strip()) for n in choices)
        called = f" called {name!r}" if name else ""
        raise ValueError(
            f"it has no one column for grades{called}; say which column to fill with --column, "
            f"from: {listed}"
        )

    def _part(self, column: int, part: str) -> str:
        """The name or the points within the title of a column for grades."""
        pattern = columns.GRADE_TITLES.get(self._system)
        match = pattern.fullmatch(self._header[column].strip()[:1000]) if pattern else None
        return (match.groupdict().get(part) or "") if match else ""

    def _is_gradable(self, column: int) -> bool:
        if self._system == PLAIN:
            return self._titles[column] not in (*columns.ABOUT_PEOPLE, columns.FIRST_NAME)
        if self._system == "Canvas":
            stated = self._stated_points(column)
            is_assignment = self._part(column, "name") or number(stated) is not None
            return bool(is_assignment) and "read only" not in stated
        return bool(self._part(column, "name"))

    def _stated_points(self, column: int) -> str:
        rows = self._cells.values()
        if self._system == "Moodle":
            titled = [n for n, title in enumerate(self._titles) if title == "maximumgrade"]
            at = [*titled, column + 1][0]
            return next(("".join(row[at : at + 1]) for row in rows), "")
        in_rows = (
            row[column] for row in rows if _POINTS_ROWS.intersection(map(plain_title, row[:8]))
        )
        return self._part(column, "points") or next(in_rows, "")

    def _full_marks(self, given: float | None) -> float:
        stated = self._stated_points(self._column).strip()
        if points := number(stated):
            if given not in (None, points):
                self.warnings.append(f"Grades are out of the column's {points:g}, not {given:g}.")
            return points
        if given is None and (stated or self._system != PLAIN):
            shown = f" ({stated!r} is there)" if stated else ""
            raise ValueError(
                f"it is not clear what {self.column!r} is out of{shown}; say so with --points"
            )
        return given or 100


def _with_own_ids(rows: Collection[Row]) -> Iterator[Row]:
    """A row is shown by its first id or name that no other has, or else as "Wei Wang #2"."""
    choices = {row: [*(it.value for it in row.ids), row.name] for row in rows}
    as_first = Counter(as_number(own[0]) for own in choices.values())
    as_any = Counter(it for own in choices.values() for it in set(map(as_number, own)))
    namesakes: Counter[str] = Counter()
    for row, (first, *others) in choices.items():
        namesakes[row.name] += 1
        unique = [first] if as_first[as_number(first)] == 1 else []
        unique += [it for it in others if as_any[as_number(it)] == 1]
        yield replace(row, id=next(iter(unique), f"{row.name} #{namesakes[row.name]}"))


def _translated_moodle(rows: Mapping[int, list[str]]) -> int | None:
    """The header's line, if each row below it begins as "Participant 123" does in any language."""
    lines = list(rows)
    first = next((n for n, at in enumerate(lines) if _PARTICIPANT.fullmatch(rows[at][0])), 0)
    words = {re.sub(r"\d+$", "", rows[line][0]) for line in lines[first:]}
    return lines[first - 1] if first and len(words) == 1 and len(rows[lines[first]]) > 4 else None


def _folded(title: str) -> str:
    return " ".join(title.casefold().split())


def _text(cell: str) -> str:
    """What a cell means: people write ="007" and '007 to keep the zeros."""
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+\-@])""", lambda match: match[1] or "", cell.strip())
