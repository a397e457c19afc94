"""Where games are played: in threads here, or on a Dask cluster.

Threads are enough, because the thinking happens in the bots' own processes.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from plyground._process import cores
from plyground.referee import GameError
from plyground.tournament._match import Match, Played, end_matches, play_match

_CLUSTER_WINDOW = 512
_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60
_POLL_SECONDS = 0.2  # Windows delivers Ctrl-C only between waits.


@dataclass(frozen=True)
class Workers:
    """An executor, and how many games it is handed at a time."""

    executor: Executor
    window: int

    def play(self, matches: Iterable[Match]) -> Iterator[list[tuple[int, Played]]]:
        """The leg and result of each game as it ends, with those that end at the same time."""
        waiting = iter(matches)
        running: dict[Future[Played], int] = {}
        while True:
            for match in islice(waiting, self.window - len(running)):
                running[self.executor.submit(play_match, match)] = match.leg
            if not running:
                return
            done = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
            failed = {game for game in done if game.cancelled() or game.exception()}
            # A failure comes last, so that the games that ended with it are kept.
            if done - failed:
                yield [(running.pop(game), game.result()) for game in done - failed]
            for game in failed:
                game.result()


@contextmanager
def local_workers(run: str, jobs: int | None) -> Iterator[Workers]:
    """By default a game for each core, since only one bot of a game thinks at a time."""
    jobs = jobs or cores()
    with ThreadPoolExecutor(jobs) as executor:
        try:
            yield Workers(executor, jobs)
        finally:
            end_matches(run)


@contextmanager
def cluster_workers(run: str, jobs: int | None, address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which itself replays the games of one that dies."""
    with _no_tracebacks_from_dask(), _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            yield Workers(client.get_executor(pure=False), jobs or _CLUSTER_WINDOW)
        except BaseException as error:
            if isinstance(error, Exception) and not isinstance(error, GameError | ValueError):
                is_lost = client.status != "running" or isinstance(error, CancelledError)
                why = "its scheduler stopped" if is_lost else f"{type(error).__name__}: {error}"
                raise ConnectionError(
                    f"the cluster at {address} failed ({why})."
                    " Finished games are kept: run the same command to go on."
                ) from error
            raise
        finally:
            with suppress(Exception):
                if client.status == "running":
                    client.run(end_matches, run, on_error="ignore")


@contextmanager
def _no_tracebacks_from_dask() -> Iterator[None]:
    """Its client logs them when it loses the scheduler, which we report in one sentence."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    loggers = [logging.getLogger(f"distributed.{name}") for name in ("client", "batched", "core")]
    for logger in loggers:
        logger.addFilter(is_plain)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(is_plain)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise ValueError('a scheduler needs Dask: pip install "plyground[cluster]"') from None
    client: Any = distributed.Client
    try:
        return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise ConnectionError(
            f"no Dask scheduler answers at {address} ({error}): start one with `dask scheduler`"
        ) from None
