"""Send a Django response as ASGI messages."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import Any

from django.http import HttpResponse, HttpResponseBase

from annotator.runtime.webserver import bodies
from annotator.runtime.webserver.bodies import Message, Receive

PIECE_BYTES = 2**16

Send = Callable[[Message], Awaitable[None]]


async def send_whole(response: HttpResponse, send: Send) -> None:
    await send(_start(response))
    await send({"type": "http.response.body", "body": response.content})


def stream(response: Any, receive: Receive, send: Send, loop: asyncio.AbstractEventLoop) -> None:
    """In the view's thread, whose database connection the content may use.

    If this ends early, Granian breaks the connection, so half a download cannot pass for all of it.
    """

    async def send_in_time(message: Message) -> None:
        async with asyncio.timeout(bodies.SILENT_SECONDS):
            await send(message)

    hung_up = asyncio.run_coroutine_threadsafe(_wait_for_hang_up(receive), loop)
    try:
        for message in _messages(response):
            sent = asyncio.run_coroutine_threadsafe(send_in_time(message), loop)
            if isinstance(sent.exception(), TimeoutError) or hung_up.done():
                return
            sent.result()
    finally:
        hung_up.cancel()


async def _wait_for_hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _messages(response: Any) -> Iterator[Message]:
    yield _start(response)
    for piece in _pieces(response):
        yield {"type": "http.response.body", "body": piece, "more_body": True}
    yield {"type": "http.response.body", "body": b""}


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """An export can come a row at a time, and each message costs two changes of thread."""
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    if piece:
        yield bytes(piece)


def _start(response: HttpResponseBase) -> Message:
    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    headers = [("Server", "Youin"), *response.items(), *cookies]
    return {
        "type": "http.response.start",
        "status": response.status_code,
        "headers": [(name.encode("ascii"), value.encode("latin-1")) for name, value in headers],
    }
