"""Listening on a port, and running uvicorn there."""

import socket

import uvicorn
from starlette.types import ASGIApp

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    """A listening socket: whoever connects from now on is answered once the server runs."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # asyncio sets this only on sockets of its own; without it, replies stall for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_anywhere(host: str, port: int) -> socket.socket:
    """Listens on `port` if it can be had, and otherwise on any free one."""
    try:
        return listen(host, port)
    except (OSError, OverflowError):
        return listen(host, 0)


def address(listener: socket.socket) -> str:
    """The URL at which a browser on this machine reaches `listener`."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    """A server that prints only its own faults, and leaves the program's logging alone."""
    config = uvicorn.Config(
        app,
        loop="asyncio",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        timeout_graceful_shutdown=10,  # longer than any search
    )
    return uvicorn.Server(config)
