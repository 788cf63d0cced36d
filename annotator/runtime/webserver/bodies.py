"""A request's body is taken in whole before a thread sees it. So a slow client holds none, and half a form never acts."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import IO, Any

from annotator.runtime import outages
from extractor.errors import InputError
from extractor.readers import MAX_FILE_BYTES

MAX_BYTES = MAX_FILE_BYTES + 2**20  # The files, and the form around them.
SILENT_SECONDS = 120

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]


class Refusal(Exception):
    def __init__(self, status: int, reason: InputError) -> None:
        self.status, self.reason = status, reason


async def read(headers: dict[bytes, bytes], receive: Receive, file: IO[bytes]) -> int:
    """Copy the body into the file, and give its size."""
    chunks = _chunks(headers, receive)
    try:
        async for chunk in chunks:
            file.write(chunk)
        size = file.tell()
        file.seek(0)
    except OSError as error:
        if not (reason := outages.describe(error)):
            raise
        async for _ in chunks:  # Few clients look for an answer before they have sent everything.
            pass
        raise Refusal(503, reason) from error
    return size


async def _chunks(headers: dict[bytes, bytes], receive: Receive) -> AsyncIterator[bytes]:
    stated = None if b"transfer-encoding" in headers else int(headers.get(b"content-length", 0))
    _check_size(stated or 0)
    size = 0
    while size != stated:
        message = await _next_message(receive)
        size += len(message["body"])
        _check_size(size)
        yield message["body"]
        if not message["more_body"]:
            return


async def _next_message(receive: Receive) -> Message:
    incomplete = InputError("The request did not arrive in full, so nothing was done. Try again.")
    try:
        async with asyncio.timeout(SILENT_SECONDS):
            message = await receive()
    except TimeoutError as error:
        raise Refusal(408, incomplete) from error
    if message["type"] == "http.disconnect":
        raise Refusal(400, incomplete)
    return message


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        reason = InputError("An upload holds up to 2 GB. Send fewer files at a time, or use youin import.")
        raise Refusal(413, reason)
