import asyncio
from pathlib import Path

import pytest

from annotator.runtime.webserver import bodies

FULL_DISK = Path("/dev/full")


@pytest.mark.skipif(not FULL_DISK.exists(), reason="it needs /dev/full")
def test_an_upload_onto_a_full_disk_is_heard_out_and_told_why():
    messages = [{"type": "http.request", "body": b"part", "more_body": True} for _ in range(3)]

    async def receive():
        return messages.pop()

    with FULL_DISK.open("wb", buffering=0) as file, pytest.raises(bodies.Refusal) as raised:
        asyncio.run(bodies.read({b"content-length": b"12"}, receive, file))
    assert (raised.value.status, "disk is full" in str(raised.value.reason), messages) == (503, True, [])
