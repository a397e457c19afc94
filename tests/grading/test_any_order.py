"""A term's use of one folder, drawn at random: downloads, overrides, edits and interruptions."""

import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import mock

from grading.helpers import book, code, kept, override, pretend_check_many, write
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from plyground import check
from plyground.grading import grade
from plyground.grading._results import ResultsFolder

NAMES = {"101": "ada", "102": "bo"}
ROSTER = "Student,ID,SIS Login ID,Section,Lab (7)\nPoints Possible,,,,3\n"
ROSTER += "".join(f"{name.title()},{user},{name},A,\n" for user, name in NAMES.items())
FAULTS = [(), ("win",), ("move", "win")]
EMAILED = 0

users = st.sampled_from(sorted(NAMES))
# An attempt is a user and Canvas's number for the file.
downloads = st.one_of(
    st.sets(st.tuples(users, st.integers(1, 4)), min_size=1, max_size=4),
    st.sets(st.tuples(users, st.just(EMAILED)), min_size=1),
).map(sorted)


def source(user, number):
    return code(*FAULTS[number % 3], by=f"{user} {number}")


def file_name(user, number):
    if number == EMAILED:
        return f"{NAMES[user]}/se4.py"
    return f"{NAMES[user]}_{user}_{number}_se4-{number}.py"


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.stack.enter_context(mock.patch.object(check, "check_many", pretend_check_many))
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.out = write(self.folder, {"roster.csv": ROSTER}) / "results"
        self.downloads = []
        self.texts = set()
        self.edits = {}
        self.overrides = {}
        self.typed = {}

    def run(self, attempts, out):
        export = write(self.folder / "class.zip", {file_name(*it): source(*it) for it in attempts})
        return grade("se4", export, out, roster=self.folder / "roster.csv")

    def contenders(self, user):
        """The newest from Canvas and what was emailed, each with any edit of it."""
        numbers = {number for it in self.downloads for who, number in it if who == user}
        newest = numbers & {EMAILED, max(numbers, default=EMAILED)}
        return {number: self.edits.get((user, number), source(user, number)) for number in newest}

    def expected_cell(self, user):
        work = self.contenders(user)
        if user in self.typed:
            return self.typed[user]
        if user in self.overrides:
            return "0.50" if self.overrides[user] == work else ""
        if len(work) != 1:
            return ""
        (text,) = work.values()
        return f"{3 - ('win' in text) - ('move' in text):.2f}"

    @initialize(attempts=downloads)
    def first_download(self, attempts):
        self.download(attempts, None)

    @rule(attempts=downloads, writes=st.none() | st.integers(0, 12))
    def download(self, attempts, writes):
        """Ctrl-C may come after some writes, and then the command is given again."""
        if writes is not None:
            with self.interrupted_after(writes), suppress(KeyboardInterrupt):
                self.run(attempts, self.out)
        self.run(attempts, self.out)
        self.downloads.append(attempts)
        self.texts |= {source(*attempt) for attempt in attempts}
        assert self.texts <= kept(self.out / "originals")
        assert set(self.edits.values()) <= kept(self.out / "submissions")
        assert [row[4] for row in book(self.out)[2:]] == list(map(self.expected_cell, NAMES))

    def interrupted_after(self, writes):
        left = iter(range(writes))

        def counted(method):
            def call(*arguments):
                if next(left, None) is None:
                    raise KeyboardInterrupt
                return method(*arguments)

            return call

        methods = {it: counted(getattr(ResultsFolder, it)) for it in ("write", "write_folder")}
        return mock.patch.multiple(ResultsFolder, **methods)

    @rule(data=st.data(), faults=st.sampled_from(FAULTS), attempts=downloads)
    def edit(self, data, faults, attempts):
        attempt = data.draw(st.sampled_from(sorted(set().union(*self.downloads))))
        old = self.edits.get(attempt, source(*attempt))
        new = self.edits[attempt] = code(*faults, by=f"edit {len(self.texts)}")
        (file,) = (it for it in self.out.glob("submissions/*/*.py") if it.read_text() == old)
        file.write_bytes(new.encode())
        self.texts.add(new)
        self.download(attempts, data.draw(st.none() | st.integers(0, 3)))

    @rule(user=users, attempts=downloads)
    def give_points(self, user, attempts):
        """The override is for the work so far, though the next run may bring more."""
        self.overrides.setdefault(user, self.contenders(user))
        override(
            self.out, *(f'student = "{it}"; points = 0.5; reason = "r"' for it in self.overrides)
        )
        self.download(attempts, None)

    @precondition(lambda self: len(self.downloads) > 2)
    @rule(user=users)
    def type_a_grade(self, user):
        rows = book(self.out)
        self.typed[user] = rows[2 + list(NAMES).index(user)][4] = f"2.{len(self.downloads)}1"
        write(self.out, {"grades.csv": "".join(f"{','.join(row)}\n" for row in rows)})

    @precondition(lambda self: len(self.downloads) > 1)
    @rule(data=st.data())
    def another_order_gives_the_same_grades(self, data):
        results = []
        for order in (self.downloads, data.draw(st.permutations(self.downloads))):
            with tempfile.TemporaryDirectory(dir=self.folder) as out:
                *_, grades = (self.run(attempts, out) for attempts in order)
                results.append([(it.id, it.points, it.status) for it in grades])
        assert results[0] == results[1]

    def teardown(self):
        self.stack.close()


TestTerm = Term.TestCase
TestTerm.settings = settings(
    derandomize=True, database=None, deadline=None, max_examples=15, stateful_step_count=8
)
