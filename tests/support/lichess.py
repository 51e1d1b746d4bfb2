"""A stand-in for Lichess on the loopback interface."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    """A path's replies are given in turn, and the last one from then on."""

    def do_GET(self):
        self.server.seen.append((self.path, self.headers))
        replies = self.server.replies.get(self.path, [(404, b"")])
        status, body, *missing = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + sum(missing)))
        if status == 302:
            self.send_header("Location", "/moved")
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.replies, server.headers = [], {}, {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
