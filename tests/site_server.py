"""A small web site on loopback, for tests of downloads and harvests."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: object = b""  # text, bytes, or an iterator of bytes to send without a length
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Visit:
    path: str
    query: dict
    headers: object
    time: float


@dataclass
class Site:
    """`routes` maps a path to a Reply, to a list of them in turn, or to a function of a Visit."""

    address: str = ""
    routes: dict = field(default_factory=dict)
    visits: list = field(default_factory=list)

    @property
    def paths(self):
        return [visit.path for visit in self.visits]


@contextmanager
def serve():
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            visit = Visit(url.path, dict(parse_qsl(url.query)), self.headers, time.monotonic())
            site.visits.append(visit)
            route = site.routes.get(url.path, Reply(status=404))
            reply = route.pop(0) if isinstance(route, list) else route
            reply = reply(visit) if callable(reply) else reply
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            length = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
            self.send_response(reply.status)
            for name, value in (length | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            with suppress(OSError):  # the client may hang up, and should at a limit
                self.wfile.writelines([body] if length else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
