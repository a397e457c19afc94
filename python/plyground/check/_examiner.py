"""Compares a submission's answers with the right ones, and works out which rule is to blame."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from plyground.check._assignment import INDEPENDENT
from plyground.check._runner import CALL_SECONDS, Answer, Result, Runner, Trouble

_Item = TypeVar("_Item")


class Step(NamedTuple):
    """A line of Python, and what it must give."""

    code: str
    rule: str
    accepted: tuple[str, ...] = ()
    """The `repr` of each right answer. If there is none, the line must only not raise."""
    aside: str = ""
    """For a line that should change nothing, and so can be left out: the rule broken if it does."""
    lesser: str = ""
    """The rule broken instead by an answer that `Examiner.is_nearly_right`."""
    excuses: tuple[str, ...] = ()
    """Other rules which, once broken, would explain a wrong answer here."""
    may_end: bool = False
    """Whether the line may end the program, or ask to play again."""


Script = Sequence[Step]


class Miss(NamedTuple):
    """A script whose last step got a wrong answer."""

    script: Script
    answer: Answer
    rule: str
    seconds: float = CALL_SECONDS
    seed: int | None = None
    """The seed of `random`, if the submission used it."""
    assertion: str = ""
    """What a test should say of the last line, if not that it gives an accepted answer."""

    @property
    def is_costly(self) -> bool:
        return isinstance(self.answer, Trouble) and self.answer.is_costly


class Examiner:
    def __init__(self, runner: Runner, seed: int, states: str | None) -> None:
        self.runner = runner
        self.seed = seed
        self.states = states
        self.broken: dict[str, Miss] = {}
        self.tried: set[str] = set()
        self.is_nearly_right: Callable[[Step, str], bool] = lambda step, answer: False
        self.shorten: Callable[[Miss], Miss] = lambda miss: miss
        self.last = Result([])
        self._fresh = False
        self._meddling: set[str] = set()
        self._rng = random.Random(seed)

    def has(self, name: str) -> bool:
        return name in self.runner.homes

    def observe(self, script: Script) -> list[Answer]:
        """The answers to a script, whether they are right or not."""
        return self.runner.run([step.code for step in script], fresh=True, seed=0).answers

    def examine(
        self, script: Script, seconds: float = CALL_SECONDS, seed: int = 0, effort: int = 0
    ) -> bool:
        """Note each rule that the script shows to be broken, and say if it ran to its end."""
        while "loads" not in self.broken:
            steps = [step for step in script if not self._leaves_out(step)]
            known = len(self.broken) + len(self._meddling)
            self.last = self._run(steps, self._fresh, seconds, seed, effort)
            miss = self._judge(steps, self.last, seconds, seed)
            if miss is None:
                self._examine_meddler(script)
                return len(self.last.answers) == len(steps)
            if not self._is_explained(miss):
                self._diagnose(miss)
            if len(self.broken) + len(self._meddling) == known:
                break
        return False

    def reproduce(self, miss: Miss, script: Script) -> Miss | None:
        """The miss that `script` gives, if its last line alone gets the same wrong answer."""
        answers = self._run(script, True, miss.seconds, miss.seed or 0).answers
        if len(answers) < len(script) or not _is_same(answers[-1], miss.answer):
            return None
        for step, answer in zip(script[:-1], answers, strict=False):
            is_ignored = step.aside and isinstance(answer, str)
            if not is_ignored and self._broken_rule(step, answer):
                return None
        rule = self._broken_rule(script[-1], answers[-1])
        return miss._replace(script=script, answer=answers[-1], rule=rule) if rule else None

    def _run(
        self, script: Script, fresh: bool, seconds: float, seed: int, effort: int = 0
    ) -> Result:
        lines = [step.code for step in script]
        return self.runner.run(lines, fresh=fresh, seconds=seconds, seed=seed, effort=effort)

    def _leaves_out(self, step: Step) -> bool:
        if not step.aside or not self.broken:
            return False
        return step.rule in self._meddling or any(
            r in self.broken for r in (step.rule, *step.excuses)
        )

    def _is_explained(self, miss: Miss) -> bool:
        return any(rule in self.broken for rule in (miss.rule, *miss.script[-1].excuses))

    def _broken_rule(self, step: Step, answer: Answer) -> str | None:
        if isinstance(answer, Trouble):
            return None if step.may_end and answer.kind in ("exit", "input") else step.rule
        if answer in step.accepted or not step.accepted:
            return None
        if step.lesser and self.is_nearly_right(step, answer):
            return None if step.lesser in self.broken else step.lesser
        return step.rule

    def _judge(self, script: Script, result: Result, seconds: float, seed: int) -> Miss | None:
        for index, (step, answer) in enumerate(zip(script, result.answers, strict=False)):
            if answer not in step.accepted and (rule := self._broken_rule(step, answer)):
                self._credit(script[:index])
                return Miss(
                    script[: index + 1], answer, rule, seconds, seed if result.is_random else None
                )
        self._credit(script[: len(result.answers)])
        return None

    def _credit(self, passed: Script) -> None:
        self.tried.update([step.rule for step in passed], [step.lesser for step in passed])
        self.tried.update([step.aside for step in passed[:-1]])

    def _examine_meddler(self, script: Script) -> None:
        """A kind of call that wrongly changes the game can still be tried as a script's last."""
        if not self._meddling:
            return
        rules = self._meddling - self.broken.keys()
        places = [n for n, step in enumerate(script) if step.aside and step.rule in rules]
        for place in self._rng.sample(places, min(len(places), 2)):
            steps = [step for step in script[:place] if not step.aside] + [script[place]]
            result = self._run(steps, self._fresh, CALL_SECONDS, 0)
            miss = self._judge(steps, result, CALL_SECONDS, 0)
            if miss and not self._is_explained(miss):
                self._diagnose(miss)

    def _diagnose(self, miss: Miss) -> None:
        earlier = self.runner.history[:-1]
        bare = self.reproduce(
            miss, [s for s in miss.script[:-1] if not s.aside] + [miss.script[-1]]
        )
        if bare:
            miss = bare if bare.is_costly else self.shorten(bare)
        elif miss.is_costly:
            pass
        elif self.reproduce(miss, miss.script):
            miss = self._blame_aside(miss)
        elif leak := self._blame_earlier_game(miss, earlier):
            self._fresh = True
            miss = leak
        self.broken.setdefault(miss.rule, miss)

    def _blame_aside(self, miss: Miss) -> Miss:
        """The answer is wrong only after some line that should have changed nothing."""
        steps = miss.script
        asides = [n for n, step in enumerate(steps[:-1]) if step.aside]

        def keeping(kept: Iterable[int]) -> list[Step]:
            dropped = set(asides).difference(kept)
            return [step for n, step in enumerate(steps) if n not in dropped]

        kept = _fewest(asides, lambda kept: bool(self.reproduce(miss, keeping(kept))))
        self._meddling.update(steps[n].rule for n in kept)
        rule = steps[kept[0]].aside if kept else miss.rule
        miss = miss._replace(script=keeping(kept))
        return (miss if rule in self.broken else self.shorten(miss))._replace(rule=rule)

    def _blame_earlier_game(self, miss: Miss, earlier: list[Sequence[str]]) -> Miss | None:
        """The answer is wrong only if other games were played first."""

        def after(lines: Iterable[str]) -> list[Step]:
            rule = INDEPENDENT.name
            return [*(Step(line, rule, aside=rule, may_end=True) for line in lines), *miss.script]

        def recurs(scripts: list[Sequence[str]]) -> bool:
            self.runner.load()
            for lines in scripts:
                self.runner.run(lines, seconds=miss.seconds, seed=0)
            answers = self._run(miss.script, False, miss.seconds, miss.seed or 0).answers
            return bool(answers) and _is_same(answers[-1], miss.answer)

        if not earlier or not recurs(earlier):
            return None
        lines = [line for script in _fewest(earlier, recurs, tries=40) for line in script]
        if self.reproduce(miss, after(lines)):
            miss = self._blame_aside(miss._replace(script=after(lines)))
        return miss._replace(rule=INDEPENDENT.name)


def _is_same(one: Answer, other: Answer) -> bool:
    if isinstance(one, Trouble) and isinstance(other, Trouble):
        return one.kind == other.kind and (one.is_costly or one.line == other.line)
    return one == other or " at 0x" in one and " at 0x" in other


def _fewest(
    items: list[_Item], suffices: Callable[[list[_Item]], bool], tries: int = 400
) -> list[_Item]:
    """Drop ever smaller runs of `items`, for as long as those that are left suffice."""
    size = len(items)
    while size and tries > 0:
        size = (size + 1) // 2 if size > 1 else 1
        start = 0
        while start < len(items) and tries > 0:
            tries -= 1
            fewer = items[:start] + items[start + size :]
            if suffices(fewer):
                items = fewer
            else:
                start += size
        if size == 1:
            break
    return items
