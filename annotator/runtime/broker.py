"""The broker that needs no server: kombu's folder of messages, with no file ever seen half written.

kombu's own writes in place. A worker that looks at that moment, or after the disk was full, dies of what it reads.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Every message goes straight to its lane, so the table of routes need not be a file either.
    supports_fanout = False
    get_table = virtual.Channel.get_table  # type: ignore[assignment]

    def _put(self, queue: str, message: Any, **_: Any) -> None:  # type: ignore[override]
        partial = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        try:
            partial.write_text(dumps(message))
            partial.replace(f"{partial}.{queue}.msg")
        finally:
            partial.unlink(missing_ok=True)


class Transport(filesystem.Transport):
    Channel = Channel
