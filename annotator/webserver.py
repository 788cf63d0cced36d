"""Waitress, with fewer hand-offs between its threads: for a small reply, they cost as much as making it."""

from typing import Any

from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer

THREADS = 8
SEND_BYTES = 2**16


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        """While a reply is still being gathered, the main loop would otherwise spin, and hold up its author."""
        is_gathering = self.requests and self.total_outbufs_len < SEND_BYTES and not self.will_close
        return not is_gathering and super().writable()


def create(application: Any, **options: Any) -> Any:
    """A reply's headers and body leave in one send, unless it is large."""
    sockets: dict[int, Any] = {}
    server = create_server(application, map=sockets, threads=THREADS, ident="Youin", **options)
    server.adj.send_bytes = SEND_BYTES
    for listener in sockets.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = _Channel
    return server
