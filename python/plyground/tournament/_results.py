"""A finished tournament, and its reports."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, astuple, fields
from pathlib import Path

from plyground._user_text import write_spreadsheet
from plyground.record import GameRecord
from plyground.tournament._config import Tournament
from plyground.tournament._database import open_database
from plyground.tournament._rounds import Round, final_standings
from plyground.tournament._standings import Standing


class Results:
    """What `run_tournament` returns."""

    def __init__(self, tournament: Tournament, rounds: list[Round], games: int, db: Path) -> None:
        self._tournament = tournament
        self.db = db
        """The database that holds the games."""
        self.games = games
        """How many games were played, those of earlier runs included."""
        self.rounds = rounds
        self.standings = final_standings(tournament, rounds)
        """Every agent's totals, the champion first."""

    def __repr__(self) -> str:
        return f"<Results of {self.games} games, won by {self.standings[0].agent}>"

    def records(self) -> Iterator[GameRecord]:
        """Every game, by round and then by blue's and orange's names."""
        return (record for _, record in self._records_with_rounds())

    def to_json(self) -> str:
        """The standings and each round's tables."""
        return json.dumps(
            {
                "game": self._tournament.game,
                "games": self.games,
                "standings": [asdict(row) for row in self.standings],
                "rounds": [asdict(round_) for round_ in self.rounds],
            }
        )

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        """Write the standings for a spreadsheet."""
        headings = [field.name for field in fields(Standing)]
        write_spreadsheet(path, [headings, *map(astuple, self.standings)])

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write the report, and beside it NAME-games.html, which replays the games."""
        from plyground.tournament._html import write_report

        write_report(self, Path(path))

    def _repr_html_(self) -> str:
        from plyground.tournament._html import standings_table

        return standings_table(self)

    def _records_with_rounds(self) -> Iterator[tuple[int, GameRecord]]:
        if not self.db.exists():
            raise FileNotFoundError(f"the games were in {self.db}, which is gone")
        with open_database(self.db, self._tournament) as database:
            yield from database.records()
