"""A web server on 127.0.0.1 whose answers a test decides."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    agent: str
    time: float
    headers: object = None


@contextmanager
def serving(answer):
    """`answer(path)` gives a status, a body and perhaps headers. Yields the URL and requests.

    A body that is to come slowly is an iterator of its pieces, with a `Content-Length` of its own.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            agent = self.headers["User-Agent"]
            requests.append(Request(self.path, agent, time.monotonic(), self.headers))
            status, body, *headers = answer(self.path)
            whole = isinstance(body, bytes)
            length = {"Content-Length": len(body)} if whole else {}
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in (length | dict(*headers)).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.writelines([body] if whole else body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", requests
    finally:
        server.shutdown()
        server.server_close()
