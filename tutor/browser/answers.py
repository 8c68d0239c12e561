"""What a request carried, and whether its answer says no although its status says yes."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from urllib.parse import unquote_plus, urlsplit

from playwright.async_api import Error, Request, Response

from learners.expectations import moments
from tutor.browser.requests import writes

_LONGEST = 20_000  # bytes; a longer answer is data
_READING_SECONDS = 1.0  # a body that the page never reads may never end


def made(request: Request, fault: str) -> moments.Request:
    body = unquote_plus((request.post_data_buffer or b"")[:_LONGEST].decode(errors="replace")) if fault else ""
    return moments.Request(request.method, urlsplit(request.url).path, writes(request), fault, body)


def may_deny(response: Response) -> bool:
    length = response.headers.get("content-length", "0")
    short = length.isdecimal() and int(length) <= _LONGEST
    return response.ok and short and "json" in response.headers.get("content-type", "") and writes(response.request)


async def denial_in(response: Response) -> str:
    """Many APIs, and all of GraphQL, answer a refusal with a status of 200."""
    with suppress(Error, TimeoutError, ValueError, RecursionError):
        async with asyncio.timeout(_READING_SECONDS):
            if isinstance(answer := json.loads(await response.body()), dict) and _denies(answer):
                return "its answer reports an error"
    return ""


def _denies(answer: dict[str, object]) -> bool:
    """A record that comes back may have a status or an error of its own, so an answer with an id denies nothing."""
    flags = [answer[key] for key in ("ok", "success") if isinstance(answer.get(key), bool)]
    if flags or "id" in answer:
        return not all(flags)
    data = answer.get("data")
    has_data = any(data.values()) if isinstance(data, dict) else bool(data)
    return not has_data and bool(answer.get("error") or answer.get("errors") or answer.get("status") == "error")
