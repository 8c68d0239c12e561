"""Serving the practice site, on loopback only."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from dsl.errors import TutorError
from tutor.demo.shop import Order, Shop

PORT = 8765
_LONGEST_FORM = 10_000


@contextmanager
def serving(shop: Shop, port: int = 0) -> Iterator[str]:
    """Gives the site's address. Port 0 is any free one."""
    try:
        server = _Server(("127.0.0.1", port), partial(_Handler, shop))
    except OSError as error:
        raise TutorError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from error
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    def handle_error(self, *_: Any) -> None:
        """A browser that leaves a page drops its connections, which is no news."""


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, shop: Shop, *args: Any) -> None:
        self._shop = shop
        super().__init__(*args)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path == "/":
            self._send(self._shop.listing(dict(parse_qsl(url.query)).get("q", "")))
        elif order := self._order():
            self._send(self._shop.detail(order))

    def do_POST(self) -> None:
        body = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), _LONGEST_FORM))
        if order := self._order():
            self._send(self._shop.submit(order, dict(parse_qsl(body.decode(), keep_blank_values=True))))

    def log_message(self, *_: Any) -> None:
        """The terminal belongs to the tour, or to the notebook."""

    def _order(self) -> Order | None:
        found = re.fullmatch(r"/orders/(\d{1,9})", self.path)
        order = self._shop.orders.get(int(found[1])) if found else None
        if order is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        return order

    def _send(self, html: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(html.encode())
