"""A process that Granian starts to answer requests."""

import os
import sys
import threading
from typing import Any

from annotator.runtime import startup
from annotator.runtime.offload.child import stop_with_parent

MAX_OPEN_FILES = 10_000  # Each browser keeps six connections, and the usual limit is 1,024 or 256.


def load(*, with_workers: bool) -> Any:
    """The ASGI application."""
    # Or a parent that is killed would leave this process holding the port.
    threading.Thread(target=stop_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.setpgid(0, 0)  # A group of its own keeps the terminal's Ctrl-C for the parent alone.
        _allow_many_connections()
    startup.load_django()
    from django.urls import get_resolver

    from annotator.runtime import health
    from annotator.runtime.webserver.handler import Handler

    get_resolver().check()  # Imports every view now, so that the first request does not wait for them.
    if with_workers:
        health.expect_workers()
    return Handler()


def _allow_many_connections() -> None:
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(MAX_OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
