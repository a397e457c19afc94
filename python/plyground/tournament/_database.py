"""The SQLite file that holds a tournament's finished games."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from plyground.record import FORFEITS, GameRecord
from plyground.tournament._config import Tournament
from plyground.tournament._standings import Score, Scores

_APPLICATION_ID = 0x506C7954  # "PlyT"
_VERSION = 1
_SCHEMA = [
    "CREATE TABLE tournament (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE games (
        round INTEGER NOT NULL,
        blue TEXT NOT NULL,
        orange TEXT NOT NULL,
        winner INTEGER CHECK (winner IN (0, 1)),
        reason TEXT NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (round, blue, orange)
    )""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {_VERSION}",
]
_ADVICE = "It has not been changed. To start afresh, name another file with --db."


class Database:
    """The games of one tournament. A pairing has one row a round, so none can count twice."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def add(self, round_number: int, record: GameRecord) -> None:
        """Commit one game."""
        self._connection.execute(
            "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (round_number, *record.players, record.winner, record.reason, record.to_json()),
        )

    def count(self) -> int:
        """How many games have been played."""
        return int(self._connection.execute("SELECT count(*) FROM games").fetchone()[0])

    def scores(self, round_number: int) -> Scores:
        """The results so far in one round."""
        query = "SELECT blue, orange, winner, reason FROM games WHERE round = ?"
        rows = self._connection.execute(query, [round_number])
        return {
            (blue, orange): Score(winner, reason in FORFEITS)
            for blue, orange, winner, reason in rows
        }

    def records(self) -> Iterator[tuple[int, GameRecord]]:
        """Each game with its round's number, in an order that does not depend on timing."""
        query = "SELECT round, record FROM games ORDER BY round, blue, orange"
        for round_number, record in self._connection.execute(query):
            yield round_number, GameRecord.from_json(record)


@contextmanager
def open_database(path: Path, tournament: Tournament) -> Iterator[Database]:
    """Create or reopen `path`. Raises ValueError if it holds anything but this tournament."""
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as connection:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                _claim(connection, path, _identity(tournament))
            # A commit then costs no disk flush, yet survives the death of this process.
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            yield Database(connection)
    except sqlite3.Error as error:
        advice = "Mend that, or name another file with --db."
        raise ValueError(f"cannot keep games in {path}: {error}. {advice}") from None


def _identity(tournament: Tournament) -> dict[str, Any]:
    """All that decides the games, under the tournament file's keys."""
    return {
        "game": tournament.game,
        "settings.format": tournament.format,
        "settings.seed": tournament.seed,
        "settings.timeout": tournament.timeout,
        "settings.startup": tournament.startup,
        "settings.symbols": tournament.symbols,
        **{f"groups.{name}": sorted(members) for name, members in tournament.groups.items()},
        **{f"agents.{a.name}": [a.folder, a.command] for a in tournament.agents.values()},
    }


def _claim(connection: sqlite3.Connection, path: Path, identity: dict[str, Any]) -> None:
    def ask(query: str) -> int:
        return int(connection.execute(query).fetchone()[0])

    wanted = {key: json.dumps(value) for key, value in identity.items()}
    owner, version = ask("PRAGMA application_id"), ask("PRAGMA user_version")
    if owner == version == 0 and ask("SELECT count(*) FROM sqlite_master") == 0:
        for statement in _SCHEMA:
            connection.execute(statement)
        connection.executemany("INSERT INTO tournament VALUES (?, ?)", wanted.items())
        return
    if owner != _APPLICATION_ID:
        raise ValueError(f"{path} is not a plyground tournament's database. {_ADVICE}")
    if version > _VERSION:
        raise ValueError(
            f"{path} has version {version}, and this plyground reads up to version {_VERSION}:"
            " upgrade plyground."
        )
    stored = dict(connection.execute("SELECT key, value FROM tournament"))
    if changed := sorted({key for key, _ in stored.items() ^ wanted.items()}):
        keys = ", ".join(changed[:5]) + (", ..." if len(changed) > 5 else "")
        raise ValueError(
            f"{path} belongs to another tournament, which differs in {keys}. {_ADVICE}"
        )
