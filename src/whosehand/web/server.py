"""Starts the server on this machine's loopback address, and opens the browser."""

import socket
import sys
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn

from whosehand import Workspace
from whosehand.web.app import application
from whosehand.web.guard import HOST, Guard
from whosehand.web.logs import divert_warnings


def listen(port: int) -> socket.socket:
    listener = socket.create_server((HOST, port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


def serve(workspace: Workspace, listener: socket.socket, *, browse: bool) -> None:
    """Until Ctrl-C."""
    divert_warnings()
    guard = Guard(application(workspace), listener.getsockname()[1])
    config = uvicorn.Config(
        guard,
        loop="asyncio",
        http="h11",
        ws="none",
        workers=1,  # whatever WEB_CONCURRENCY says
        lifespan="on",
        log_config=None,
        access_log=False,  # addresses hold the token, and names of files
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    print(guard.address, flush=True)
    print("whosehand is at that address until you press Ctrl-C.", file=sys.stderr, flush=True)
    if browse:  # a process's arguments are public, so the browser is not given the token
        Thread(target=webbrowser.open, args=[guard.link()], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
