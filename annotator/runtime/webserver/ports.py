"""The address and port to listen on."""

import ipaddress
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from extractor.errors import InputError


class Port(NamedTuple):
    ip: ipaddress.IPv4Address | ipaddress.IPv6Address
    number: int

    def wait_until_open(self) -> None:
        loopback = "127.0.0.1" if self.ip.version == 4 else "::1"
        address = loopback if self.ip.is_unspecified else str(self.ip), self.number
        while True:
            with suppress(OSError), socket.create_connection(address):
                return
            time.sleep(0.02)


@contextmanager
def reserve(host: str, number: int) -> Iterator[Port]:
    """Refuse a port that is in use. Granian would share it with another Youin, and each would get half the requests."""
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))  # IPv4 first.
        with socket.create_server((address[0], number), family=family) as probe:
            ip, number = probe.getsockname()[:2]
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(
            "Cannot listen on %(host)s, port %(port)s (%(cause)s). Try another --host or --port.",
            host=host,
            port=number,
            cause=str(error),
        ) from error
    with socket.socket(family) as holder:
        if sys.platform == "linux":
            # Granian is seconds from listening. Until then this fails another Youin's probe, yet lets Granian in.
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)  # Past connections may linger.
            holder.bind((ip, number))
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, False)
        yield Port(ipaddress.ip_address(ip), number)
