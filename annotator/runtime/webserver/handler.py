"""Django as an ASGI application whose views run on a pool of threads.

Neither ready-made way will do. Granian's WSGI gives a silent client a thread for ever, and takes a body that was cut
off for a whole one. Django's ASGI handler opens a database connection for each request, and reads a download into
memory before it sends it.
"""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponse
from django.utils import translation

from annotator.runtime.offload.pool import MAX_CALLERS
from annotator.runtime.webserver import bodies, replies
from annotator.web import refusals

THREADS = MAX_CALLERS + 8  # In each process. However many wait for slow work, eight are left for labelling.
BODY_BYTES_IN_MEMORY = 2**19


class Handler(BaseHandler):
    def __init__(self) -> None:
        self.load_middleware()
        # The thread that worked last goes first. Its database connection has a warm cache, and the rest may need none.
        self._idle_threads: asyncio.LifoQueue[ThreadPoolExecutor] = asyncio.LifoQueue()
        for _ in range(THREADS):
            self._idle_threads.put_nowait(ThreadPoolExecutor(1))

    async def __call__(self, scope: dict[str, Any], receive: bodies.Receive, send: replies.Send) -> None:
        with SpooledTemporaryFile(BODY_BYTES_IN_MEMORY) as body:
            try:
                size = await bodies.read(dict(scope["headers"]), receive, body)
            except bodies.Refusal as refusal:
                await replies.send_whole(_refuse(_request(scope, io.BytesIO(), 0), refusal), send)
                return
            stream = replies.Stream(receive, send)
            try:
                if response := await self._respond_in_thread(_request(scope, body, size), stream):
                    await replies.send_whole(response, send)
            finally:
                await stream.flush()

    async def _respond_in_thread(self, request: ASGIRequest, stream: replies.Stream) -> Any:
        thread = await self._idle_threads.get()
        try:
            return await asyncio.wrap_future(thread.submit(self._respond, request, stream))
        finally:
            self._idle_threads.put_nowait(thread)

    def _respond(self, request: ASGIRequest, stream: replies.Stream) -> Any:
        """The response, unless it has been streamed."""
        signals.request_started.send(sender=type(self), scope=request.scope)
        with closing(self.get_response(request)) as response:
            if not response.streaming:
                return response
            stream.write(response)
            return None


def _request(scope: dict[str, Any], body: IO[bytes], size: int) -> ASGIRequest:
    if settings.BASE_URL.startswith("https://"):  # Perhaps through a proxy, which has ended TLS.
        scope["scheme"] = "https"
    request = ASGIRequest(scope, body)
    request.META["CONTENT_LENGTH"] = str(size)  # A body that comes in chunks states none.
    request.META["SERVER_PROTOCOL"] = "HTTP/1.1" if scope["http_version"] == "1.1" else "HTTP/1.0"
    return request


def _refuse(request: ASGIRequest, refusal: bodies.Refusal) -> HttpResponse:
    with translation.override(translation.get_language_from_request(request)):
        response = refusals.explain(request, refusal.reason, refusal.status)
    response["Connection"] = "close"  # The rest of the body may still be on its way.
    return response
