"""Things that a GM's address may point at, other than Fistful. All of them listen on loopback."""

import socket
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def site(answer):
    """The address of a web server. `answer` gives the status, body and headers for a path."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, headers = answer(self.path)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def always(status, body=b"", **headers):
    return site(lambda path: (status, body, headers))


def plain_proxy(upstream):
    """Passes pages on and drops the Upgrade header, as nginx does unless it is told otherwise."""

    def answer(path):
        try:
            with urllib.request.urlopen(upstream + path, timeout=30) as response:
                return response.status, response.read(), {}
        except urllib.error.HTTPError as error:
            return error.code, error.read(), {}

    return site(answer)


@contextmanager
def dead_port(listening=False):
    """A port of ours that refuses connections, or takes them and never answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
