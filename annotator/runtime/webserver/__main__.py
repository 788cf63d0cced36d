"""The second web process. It has no port: connections come on its standard input, and it ends when that closes."""

import os
import socket
from typing import Any

from waitress.wasyncore import dispatcher

from annotator.runtime import startup, webserver


class Receiver(dispatcher):
    def __init__(self) -> None:
        sockets: dict[int, Any] = {}
        self.server = webserver.create(
            webserver.Channel, map=sockets, sockets=[socket.socket()], _start=False, asyncore_use_poll=True
        )
        super().__init__(socket.socket(fileno=0), sockets)
        self.send(b".")  # Ready.

    def writable(self) -> bool:
        return False

    def handle_read(self) -> None:
        word, handles, *_ = socket.recv_fds(self.socket, 1, 1)
        if not word:
            self.handle_close()
        for handle in handles:
            connection = socket.socket(fileno=handle)
            try:
                webserver.Channel(
                    self.server, connection, connection.getpeername(), self.server.adj, self._map
                )
            except OSError:  # The client has gone.
                connection.close()

    def handle_close(self) -> None:
        os._exit(0)


startup.start_django()
Receiver().server.run()
