"""Tells which attempts in the record come from the same sender."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from plyground.grading._attempts import Attempt
from plyground.grading._people import Id, Person, spellings


@dataclass(eq=False)
class Sender:
    """One student or group, as one system knows them."""

    system: str
    name: str = ""
    ids: list[Id] = field(default_factory=list)
    """The one to show comes first."""
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.ids[0].value

    @property
    def real_name(self) -> str:
        """Nothing, if an id stands in for the name."""
        return "" if any(self.name == it.value for it in self.ids) else self.name


def find_senders(attempts: Sequence[Attempt]) -> list[Sender]:
    """In the order of their first attempts. An id that two people share joins nobody."""
    signed = [(attempt, person) for attempt in attempts for person in attempt.people]
    people = _with_logins({person for _, person in signed})
    shared = _shared_ids(people.values())
    senders: dict[object, Sender] = {}
    seen: dict[Sender, list[tuple[Attempt, Person]]] = {}
    for attempt, named in signed:
        person = people[named]
        own = [it for it in person.ids[:2] if it not in shared]
        keys: list[object] = [(attempt.system, it.kind, _folded(it)) for it in own] or [person]
        sender = next((senders[key] for key in keys if key in senders), Sender(attempt.system))
        senders |= dict.fromkeys(keys, sender)
        seen.setdefault(sender, []).append((attempt, person))
    for sender, appearances in seen.items():
        sender.attempts = list(dict.fromkeys(attempt for attempt, _ in appearances))
        fullest = sorted(appearances, key=_fullness, reverse=True)
        ids = dict.fromkeys(it for _, person in fullest for it in person.ids)
        sender.name = fullest[0][1].name
        sender.ids = [it for it in ids if it not in shared] or [Id("Gradescope", sender.name)]
    return list(seen)


def _fullness(appearance: tuple[Attempt, Person]) -> tuple[object, ...]:
    attempt, person = appearance
    return person.name != person.ids[0].value, len(person.ids), attempt.order, person.name


def _folded(identity: Id) -> str:
    return identity.value.casefold() if identity.kind == "email" else identity.value


def _shared_ids(people: Iterable[Person]) -> set[Id]:
    """The ids that people typed in, and that people of different addresses or names have."""
    holders: dict[Id, list[Person]] = defaultdict(list)
    for person in people:
        if person.ids[0].kind == "school":
            holders[person.ids[0]].append(person)
    shared = set()
    for identity, group in holders.items():
        addresses = {_folded(person.ids[1]) if person.ids[1:] else "" for person in group}
        names = {frozenset(spellings(person.name)) for person in group}
        if len(addresses - {""}) > 1 or ("" in addresses and len(names) > 1):
            shared.add(identity)
    return shared


def _with_logins(people: Collection[Person]) -> dict[Person, Person]:
    """Blackboard joins the title and the login by an underscore, and both may hold more.

    A receipt says where one ends. Without any, the title is what all the labels begin with.
    """
    labels = {it: it.ids[-1].value for it in people if it.ids[-1].kind == "Blackboard"}
    titles = {label.removesuffix(it.ids[0].value) for it, label in labels.items() if it.ids[1:]}
    columns = zip(*(label.split("_")[:-1] for label in labels.values()), strict=False)
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, columns)))
    found = {person: person for person in people}
    for person, label in labels.items():
        if person.ids[1:]:
            continue
        if title := max(filter(label.startswith, titles), key=len, default=""):
            logins = [label.removeprefix(title)]
        else:
            logins = [label.split("_", cut)[-1] for cut in range(shared, 0, -1)] or [label]
        first, *longer = (Id("login", login) for login in logins)
        found[person] = Person(first.value, (first, *person.ids, *longer))
    return found
