"""Small classes to grade, and a checker that answers at once."""

import csv
import os
import subprocess
import zipfile
from pathlib import Path

from click.testing import CliRunner
from plyground.check import Report, Rule
from plyground.cli import main

RULES = (Rule("loads", "It loads.", 1), Rule("move", "It moves.", 1), Rule("win", "It wins.", 1))
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Board (78),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,30.00,(read only)
"Lovelace, Ada",101,007,ada,A,4.50,,90.00
"Müller, Zoë",102,008,zoe,A,-1,,80.00
"Absent, Al",103,009,al,A,,,
"""
MOODLE = """\
Identifier,"Full name",Group,Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 11","Ada Lovelace",,"Submitted for grading - 2 days late",,12.00,-
"Participant 12","Zoë Müller",,"Submitted for grading",,12.00,-
"Participant 13","Al Absent",,"No submission",,12.00,-
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Total [Total Pts: up to 6 Score] |1",\
"HW_2 [Total Pts: 6 Score] |2"
"Lovelace","Ada","ada_l","007","0","Needs Grading"
"Müller","Zoë","0042","008","0","Needs Grading"
"""


def code(*broken, by=""):
    """Source for which `pretend_check` fails these rules."""
    return f"class Board: ...\n# {by} breaks {' '.join(broken)}\n"


def pretend_check(path):
    file = Path(path, "se4.py")
    others = [other for other in Path(path).rglob("*.py") if "Board" in other.read_text("utf-8")]
    source = (file if file.exists() else others[0]).read_text("utf-8") if others else "loads"
    status = {rule.name: "failed" if rule.name in source else "passed" for rule in RULES}
    if status["loads"] == "failed":
        status |= {"move": "unchecked", "win": "unchecked"}
    return Report("se4", path, 0, RULES, status, (), ())


def pretend_check_many(assignment, paths, *, on_report=None, **options):
    for path in paths:
        on_report(pretend_check(path))


def command(*arguments, cwd):
    """Run `plyground` in this process, which has already imported it and prepared the games."""
    before = os.getcwd()
    os.chdir(cwd)
    try:
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    finally:
        os.chdir(before)
    return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)


def write(path, files):
    """Write a zip if `path` is named as one, and else a folder."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return path
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def book(out):
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def page(out, grade):
    return (out / grade.feedback).read_text("utf-8")


def override(out, *entries, start=""):
    """Write overrides.toml. A semicolon parts the lines of an entry."""
    text = "".join(f"[[override]]\n{entry.replace('; ', chr(10))}\n" for entry in entries)
    write(out, {"overrides.toml": f"{start}\n{text}" if start else text})


def gradescope(*submissions):
    """An export of (name, SID, address, time, source) for each submission."""
    files, metadata = {}, ""
    for number, (name, sid, email, time, source) in enumerate(submissions, 1):
        files[f"submission_{number}/se4.py"] = source
        metadata += f"submission_{number}:\n  :created_at: {time}\n  :submitters:\n"
        metadata += f"  - {{':name': '{name}', ':sid': '{sid}', ':email': '{email}'}}\n"
    return {**files, "submission_metadata.yml": metadata}


def kept(folder):
    """The text of every file in and below a folder."""
    return {file.read_text("utf-8") for file in folder.rglob("*") if file.is_file()}


def summary(grades):
    return [(grade.id, grade.points, grade.status) for grade in grades]
