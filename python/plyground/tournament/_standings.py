"""Points and tie-breaks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple


class Score(NamedTuple):
    """As much of a game as the standings need."""

    winner: int | None
    is_forfeit: bool


Scores = Mapping[tuple[str, str], Score]
"""One round's games, by blue's and orange's names."""


@dataclass(frozen=True)
class Standing:
    """One row of a table. `forfeits` are among the `losses`; `team` is from a run.txt."""

    rank: int
    agent: str
    points: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    team: str | None = None


def rank_group(members: Sequence[str], scores: Scores) -> list[Standing]:
    """Order by points, points among the tied, wins, fewest forfeits, and lastly as given."""
    rows = [_tally(agent, members, scores) for agent in members]

    def merit(row: Standing) -> tuple[int, ...]:
        tied = [other.agent for other in rows if other.points == row.points]
        return row.points, _tally(row.agent, tied, scores).points, row.wins, -row.forfeits

    return numbered(sorted(rows, key=merit, reverse=True))


def numbered(rows: Iterable[Standing]) -> list[Standing]:
    """The rows, ranked from 1 in the order given."""
    return [replace(row, rank=rank) for rank, row in enumerate(rows, 1)]


def total(rows: Sequence[Standing]) -> Standing:
    """One agent's rows from several rounds, added up."""
    return replace(
        rows[-1],
        points=sum(row.points for row in rows),
        wins=sum(row.wins for row in rows),
        draws=sum(row.draws for row in rows),
        losses=sum(row.losses for row in rows),
        forfeits=sum(row.forfeits for row in rows),
    )


def _tally(agent: str, opponents: Iterable[str], scores: Scores) -> Standing:
    wins = draws = losses = forfeits = 0
    for opponent in opponents:
        for side, pairing in enumerate([(agent, opponent), (opponent, agent)]):
            if score := scores.get(pairing):
                if score.winner is None:
                    draws += 1
                elif score.winner == side:
                    wins += 1
                else:
                    losses += 1
                    forfeits += score.is_forfeit
    return Standing(0, agent, 2 * wins + draws, wins, draws, losses, forfeits)
