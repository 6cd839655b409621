"""Listening on loopback."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from filelock import FileLock, Timeout

from openbrain.config.home import Home
from openbrain.errors import OpenBrainError
from openbrain.web.app import create_app, warm_up
from openbrain.web.guard import LOOPBACK, link


def serve(home: Home, port: int, announce: Callable[[str], None]) -> None:
    """Pass the link to `announce` once it works, and serve until interrupted.

    If this brain's page is on that port already, only its link is announced.
    """
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE and _is_served(home, port):
            return announce(link(home, port))
        raise OpenBrainError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}.",
            "Choose another with `--port`, or any free one with `--port 0`.",
        ) from None
    port = listener.getsockname()[1]
    with listener, _claim(home, port), suppress(KeyboardInterrupt):
        # An access log would hold the token and every search.
        config = uvicorn.Config(
            create_app(home, port),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            lifespan="off",
        )
        warm_up(home)
        announce(link(home, port))
        uvicorn.Server(config).run([listener])
    return None


def _claim(home: Home, port: int) -> FileLock:
    return FileLock(home.locks / f"web-{port}")


def _is_served(home: Home, port: int) -> bool:
    """A lock tells, since asking the port would hand the token to whoever listens there."""
    try:
        with _claim(home, port).acquire(blocking=False):
            return False
    except Timeout:
        return True
