"""Waitress, with fewer hand-offs between its threads, and a second process for when one core is not enough."""

from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer

from annotator.runtime.webserver.relief import Relief
from extractor.readers import MAX_FILE_BYTES

THREADS = 8
CROWD = 4  # Requests under way. Python runs one at a time, so more than this only wait.
SEND_BYTES = 2**16


class Channel(HTTPChannel):
    """A reply's headers and body leave in one send, unless it is large: each wakes the client, and drops the GIL."""

    def writable(self) -> bool:
        # While a reply is still being gathered, the main loop would otherwise spin, and hold up its author.
        is_gathering = self.requests and self.total_outbufs_len < SEND_BYTES and not self.will_close
        return not is_gathering and super().writable()


class SharingChannel(Channel):
    relief = Relief()

    def handle_read(self) -> None:
        """Between two requests, a connection is only a socket, which another process can carry on with."""
        threads = self.server.task_dispatcher
        is_crowded = threads.active_count + len(threads.queue) >= CROWD
        if is_crowded and self.request is None and self.relief.takes(self.socket):
            self.handle_close()
        else:
            super().handle_read()


def create(channel: type[Channel] = SharingChannel, **options: Any) -> Any:
    get_resolver().check()  # Imports every view now, so that the first request does not wait for them.
    sockets = options.setdefault("map", {})
    server = create_server(
        get_wsgi_application(),
        threads=THREADS,
        ident="Youin",
        url_scheme="https" if settings.BASE_URL.startswith("https://") else "http",
        max_request_body_size=MAX_FILE_BYTES + 2**20,
        **options,
    )
    server.adj.send_bytes = SEND_BYTES
    for listener in sockets.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = channel
    return server
