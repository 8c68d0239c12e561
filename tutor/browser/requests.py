"""Whether a request may change something. Many sites fetch lists and previews with a POST."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from playwright.async_api import Request

READS = {"GET", "HEAD", "OPTIONS"}
# Not "query" or "list": as often as not, those run a statement or make a list.
_ASKING = re.compile(r"/_?(?:filter|count|paginate|search|search_read|autocomplete|suggest|lookup|preview)/?$")
_QUERY = re.compile(r"\s*(?:query\b|fragment\b|\{)")
_LONGEST = 200_000  # bytes; a longer body is an upload


def writes(request: Request) -> bool:
    """What is not known to only ask may write."""
    if request.method != "POST" or request.resource_type not in ("fetch", "xhr"):
        return request.method not in READS
    if _ASKING.search(urlsplit(request.url).path):
        return False
    body = request.post_data_buffer or b""
    return len(body) > _LONGEST or not _only_asks(body.decode(errors="replace"), request.url)


def _only_asks(body: str, url: str) -> bool:
    if "graphql" in url.lower():
        with suppress(ValueError, RecursionError):
            sent = json.loads(body)
            return all(map(_is_query, sent if isinstance(sent, list) else [sent]))
    form = dict(parse_qsl(body))
    return form.get("preview", "").lower() in ("1", "true", "preview") and form.keys().isdisjoint(["save", "submit"])


def _is_query(operation: object) -> bool:
    text = operation.get("query") if isinstance(operation, dict) else None
    return isinstance(text, str) and bool(_QUERY.match(text)) and not re.search(r"\bmutation\b", text)
