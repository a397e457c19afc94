"""What one request may cost, and how costly ones are kept out of the way of cheap ones."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plyground._core import Analysis, Cancellation, Position, analyse
from plyground._process import cores

MAX_BODY_BYTES = 2**20
MAX_MOVES = 1000
MAX_MOVE_LENGTH = 40
MAX_SECONDS = 5
MAX_WAITING = 100
MAX_REVIEWS = 2
REVIEW_SECONDS = 10
_LEAST_SECONDS = 0.02

_T = TypeVar("_T")


class BodyLimit:
    """Refuses a large body as soon as its size is known, whether declared or streamed."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = Headers(scope=scope).get("content-length", "") if "headers" in scope else ""
        received = 0

        def check(size: int) -> None:
            if size > MAX_BODY_BYTES:
                raise HTTPException(413, f"A request may have at most {MAX_BODY_BYTES:,} bytes")

        async def counted() -> Message:
            nonlocal received
            check(int(declared) if declared.isdecimal() else 0)
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        await self._app(scope, counted, send)


class Searches:
    """Runs searches on their own threads, leaving a core for everything else.

    A request's time runs from its arrival. When many come at once, each is searched more briefly
    rather than answered much later. A search ends when its request is cancelled, as each is when
    the server shuts down, and Python joins the executors' threads before it exits.
    """

    def __init__(self) -> None:
        self._moves = ThreadPoolExecutor(min(max(cores() - 1, 1), 8), "search")
        self._reviews = ThreadPoolExecutor(1, "review")
        self._waiting = self._reviewing = 0

    async def analyse(
        self, position: Position, seconds: float, level: str, seed: int | None
    ) -> Analysis[str]:
        deadline = time.monotonic() + seconds

        def search() -> Analysis[str]:
            left = max(deadline - time.monotonic(), min(seconds, _LEAST_SECONDS))
            return analyse(position, left, level=level, seed=seed)

        return await self._run(search, self._moves)

    async def review(self, work: Callable[[], _T]) -> _T:
        """A review takes seconds, so it queues apart from the moves that people are waiting for."""
        if self._reviewing >= MAX_REVIEWS:
            reason = "Other games are being reviewed: try again in a moment."
            raise HTTPException(429, reason, headers={"Retry-After": "10"})
        self._reviewing += 1
        try:
            return await self._run(work, self._reviews)
        finally:
            self._reviewing -= 1

    async def _run(self, work: Callable[[], _T], executor: Executor) -> _T:
        if self._waiting >= MAX_WAITING:
            reason = f"{MAX_WAITING} searches are waiting already: ask again in a moment"
            raise HTTPException(429, reason, headers={"Retry-After": "1"})
        cancellation = Cancellation()

        def run() -> _T:
            cancellation.govern_this_thread()
            return work()

        self._waiting += 1
        try:
            return await asyncio.wrap_future(executor.submit(run))
        finally:
            cancellation.cancel()
            self._waiting -= 1
