"""Send a Django response as ASGI messages."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any

from django.http import HttpResponse, HttpResponseBase

from annotator.runtime.webserver import bodies
from annotator.runtime.webserver.bodies import Message, Receive

PIECE_BYTES = 2**16
PIECES_AHEAD = 256  # Of the client. So a slow one holds no thread for a download of up to 16 MB.

Send = Callable[[Message], Awaitable[None]]


async def send_whole(response: HttpResponse, send: Send) -> None:
    await send(_start(response))
    await send({"type": "http.response.body", "body": response.content})


class Stream:
    """A download. If it ends early Granian breaks the connection, so half of it cannot pass for all."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._loop = asyncio.get_running_loop()
        self._turn = asyncio.Lock()  # First come, first served, which keeps the pieces in order.
        self._sendings: deque[Future[None]] = deque()
        self._has_stalled = False

    def write(self, response: Any) -> None:
        """In the view's thread, whose database connection the content may use."""
        hung_up = asyncio.run_coroutine_threadsafe(_wait_for_hang_up(self._receive), self._loop)
        try:
            for message in _messages(response):
                self._sendings.append(
                    asyncio.run_coroutine_threadsafe(self._send_in_turn(message), self._loop)
                )
                if len(self._sendings) > PIECES_AHEAD:
                    self._sendings.popleft().result()
                if self._has_stalled or hung_up.done():
                    return
        finally:
            hung_up.cancel()

    async def flush(self) -> None:
        """After the thread has gone on to other requests."""
        for sending in self._sendings:
            await asyncio.wrap_future(sending)

    async def _send_in_turn(self, message: Message) -> None:
        async with self._turn:
            if self._has_stalled:
                return
            try:
                async with asyncio.timeout(bodies.SILENT_SECONDS):
                    await self._send(message)
            except TimeoutError:
                self._has_stalled = True


async def _wait_for_hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _messages(response: Any) -> Iterator[Message]:
    yield _start(response)
    for piece in _pieces(response):
        yield {"type": "http.response.body", "body": piece, "more_body": True}
    yield {"type": "http.response.body", "body": b""}


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """An export can come a row at a time, and a message costs more than a row. The first goes at once."""
    piece = bytearray()
    for number, chunk in enumerate(chunks):
        piece += chunk
        if number == 0 or len(piece) >= PIECE_BYTES:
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
