"""Running or resuming a tournament."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from plyground.tournament._config import read_tournament
from plyground.tournament._database import open_database
from plyground.tournament._match import Match
from plyground.tournament._results import Results
from plyground.tournament._rounds import count_games, play_rounds
from plyground.tournament._standings import Scores
from plyground.tournament._workers import cluster_workers, local_workers

_MAX_JOBS = 1024


def default_database(file: Path) -> Path:
    """Where a tournament's games are kept unless told otherwise."""
    return file.with_suffix(".db")


def run_tournament(
    file: str | os.PathLike[str],
    *,
    db: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Results:
    """Play those games of the tournament in `file` that are not yet in the database `db`.

    `jobs` games run at once, here or on the Dask cluster at `scheduler`. `on_progress` is given
    the number of games played and their total. A mistake in the file raises ValueError.
    """
    if jobs is not None and not 1 <= jobs <= _MAX_JOBS:
        raise ValueError(f"jobs must be from 1 to {_MAX_JOBS}, not {jobs}")
    tournament = read_tournament(Path(file))
    path = (default_database(Path(file)) if db is None else Path(db)).absolute()
    run = os.urandom(8).hex()
    total = count_games(tournament)
    report = on_progress or (lambda played, total: None)

    def match(blue: str, orange: str) -> Match:
        return Match(
            run=run,
            game=tournament.game,
            folder=tournament.folder,
            agents=(tournament.agents[blue], tournament.agents[orange]),
            symbols=tournament.symbols,
            timeout=tournament.timeout,
            startup=tournament.startup,
        )

    with open_database(path, tournament) as database:
        played = database.count()
        report(played, total)
        # Reports on a finished tournament need no cluster.
        if scheduler and played < total:
            hired = cluster_workers(run, jobs, scheduler)
        else:
            hired = local_workers(run, jobs)
        with hired as workers:

            def play(number: int, pairings: Iterator[tuple[str, str]]) -> Scores:
                nonlocal played
                finished = database.scores(number)
                missing = (match(*pairing) for pairing in pairings if pairing not in finished)
                for record in workers.play(missing):
                    database.add(number, record)
                    played += 1
                    report(played, total)
                return database.scores(number)

            return Results(tournament, play_rounds(tournament, play), total, path)
