"""Who meets whom. A stored tournament resumes by replaying this, so it must never change."""

from __future__ import annotations

import hashlib
import math
import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from plyground.tournament._config import Tournament
from plyground.tournament._standings import Scores, Standing, numbered, rank_group, total

_GROUP_SIZE = 4
_ADVANCING = 2

Groups = dict[str, list[str]]
Play = Callable[[int, Iterator[tuple[str, str]]], Scores]
"""Given a round's number and its pairings, blue first, gives their scores."""


@dataclass(frozen=True)
class Round:
    """A finished round: each group's table, by the group's name."""

    name: str
    groups: dict[str, list[Standing]]


def play_rounds(tournament: Tournament, play: Play) -> list[Round]:
    """Work through the tournament's format, leaving the games to `play`."""
    rounds: list[Round] = []

    def play_round(name: str, groups: Groups) -> list[list[str]]:
        scores = play(len(rounds) + 1, _pairings(groups.values()))
        tables = {group: rank_group(members, scores) for group, members in groups.items()}
        rounds.append(Round(name, tables))
        return [[row.agent for row in table] for table in tables.values()]

    def by_lot(agents: Iterable[str]) -> list[str]:
        # A hash, because random.shuffle may change from one Python to the next.
        key = f"{tournament.seed}/{len(rounds) + 1}/"
        return sorted(agents, key=lambda agent: hashlib.sha256((key + agent).encode()).digest())

    if tournament.format == "round-robin":
        play_round("Round robin", {"All agents": by_lot(tournament.agents)})
        return rounds
    groups = dict(sorted(tournament.groups.items())) or _deal(by_lot(tournament.agents))
    while True:
        groups = {group: by_lot(members) for group, members in groups.items()}
        if len(groups) == 1 and len(last := next(iter(groups.values()))) == _ADVANCING:
            break
        places = play_round(f"Round {len(rounds) + 1}", groups)
        if len(places) == 1:
            last = places[0]
            break
        winners = by_lot(table[0] for table in places)
        groups = _deal(winners + by_lot(agent for table in places for agent in table[1:_ADVANCING]))
    third_place = {"Third place": last[2:4]} if len(last) >= 4 else {}
    play_round("Final", {"Championship": last[:2], **third_place})
    return rounds


def count_games(tournament: Tournament) -> int:
    """How many games the whole tournament has, which does not depend on who wins them."""
    counts = []

    def count(number: int, pairings: Iterator[tuple[str, str]]) -> Scores:
        counts.append(sum(1 for _ in pairings))
        return {}

    play_rounds(tournament, count)
    return sum(counts)


def final_standings(tournament: Tournament, rounds: list[Round]) -> list[Standing]:
    """Each agent's totals, ordered by how far it got and how it did there."""
    history: dict[str, list[Standing]] = {agent: [] for agent in tournament.agents}
    for round_ in rounds:
        for table in round_.groups.values():
            for row in table:
                history[row.agent].append(row)
    placed = [row.agent for table in rounds[-1].groups.values() for row in table]
    totals = {agent: total(rows) for agent, rows in history.items()}

    def exit_order(agent: str) -> tuple[int, int, int, str]:
        return -len(history[agent]), history[agent][-1].rank, -totals[agent].points, agent

    order = [*placed, *sorted(history.keys() - placed, key=exit_order)]
    return numbered(replace(totals[agent], team=tournament.agents[agent].team) for agent in order)


def _deal(agents: list[str]) -> Groups:
    """Deal agents into groups like cards, so that each group gets its share of winners."""
    count = math.ceil(len(agents) / _GROUP_SIZE)
    labels = string.ascii_uppercase if count <= 26 else range(1, count + 1)
    return {f"Group {labels[index]}": agents[index::count] for index in range(count)}


def _pairings(groups: Iterable[list[str]]) -> Iterator[tuple[str, str]]:
    for members in groups:
        for distance in range(1, len(members)):
            for index, blue in enumerate(members):
                yield blue, members[(index + distance) % len(members)]
