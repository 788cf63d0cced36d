"""The web server, with clients that are many, slow, old or cut off."""

import hashlib
import http.client
import json
import random
import re
import socket
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest
import requests

from annotator.runtime.webserver.handler import THREADS
from tests import notes
from tests.installation.places import ROOT
from tests.server import Server, wait_for

MEGABYTE = 2**20


@contextmanager
def probed(folder, silent_seconds):
    variables = {
        "DJANGO_SETTINGS_MODULE": "tests.installation.probes.settings",
        "PYTHONPATH": str(ROOT),
        "SILENT_SECONDS": str(silent_seconds),
    }
    with Server(folder, command="web", variables=variables) as server:
        yield server


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    """It outwaits any test, so no test passes by a client being dropped."""
    with probed(tmp_path_factory.mktemp("patient"), 1000) as server:
        yield server


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with probed(tmp_path_factory.mktemp("impatient"), 1) as server:
        yield server


def call(server, path, verb="GET", **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(verb, f"{server.url}/api/probe/{path}", timeout=60, **options)


def count(server, event):
    return call(server, f"report/{event}").json()["count"]


def begin(server, line, *headers, body=b""):
    """A connection that has sent this much."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    head = "\r\n".join([line, "Host: localhost", "Accept-Language: en", *headers])
    connection.sendall(f"{head}\r\n\r\n".encode() + body)
    return connection


def begin_upload(server, name):
    return begin(server, f"POST /api/probe/digest/{name} HTTP/1.1", "Content-Length: 10", body=b"half")


def reply(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def peak_memory(server):
    statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in server.answering_processes()]
    return 1024 * sum(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses)


def test_the_connections_of_a_hundred_browsers_are_all_served_and_kept(web):
    with ExitStack() as stack:
        connections = [
            stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", web.port, timeout=60)))
            for _ in range(600)
        ]
        for connection in connections * 2:
            connection.request("GET", "/api/probe/report/nothing")
            assert json.load(connection.getresponse()) == {"count": 0}
        assert all(connection.sock for connection in connections)


def test_slow_uploads_hold_no_thread_and_may_finish(web):
    with ExitStack() as stack:
        slow = [stack.enter_context(begin_upload(web, "slow")) for _ in range(4 * THREADS)]
        assert count(web, "slow ran") == 0
        slow[0].sendall(b" again")
        assert json.load(reply(slow[0]))["sha256"] == hashlib.sha256(b"half again").hexdigest()


def test_a_body_that_is_cut_off_reaches_no_view(web):
    with begin_upload(web, "cut") as connection:
        connection.shutdown(socket.SHUT_WR)
        while connection.recv(4096):
            pass
    assert count(web, "cut ran") == 0


def test_a_silent_client_is_dropped(impatient):
    with begin_upload(impatient, "silent") as connection:
        response = reply(connection)
        assert (response.status, "did not arrive in full" in json.load(response)["detail"]) == (408, True)
        assert connection.recv(1) == b""
    assert count(impatient, "silent ran") == 0
    with socket.create_connection(("127.0.0.1", impatient.port), timeout=60) as connection:
        assert connection.recv(1) == b""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_large_upload_arrives_whole_and_is_not_held_in_memory(web):
    content = random.Random(0).randbytes(90 * MEGABYTE)
    before = peak_memory(web)
    response = call(web, "digest/large", "POST", files={"file": ("a.csv", content)})
    assert response.json()["sha256"] == hashlib.sha256(content).hexdigest()
    assert peak_memory(web) - before < 45 * MEGABYTE


def test_a_body_may_come_in_chunks(web):
    upload = requests.Request("POST", web.url, files={"file": ("a.csv", b"content")}).prepare()
    headers = {"Content-Type": upload.headers["Content-Type"]}
    response = call(
        web, "digest/chunks", "POST", data=iter([upload.body[:50], upload.body[50:]]), headers=headers
    )
    assert response.json()["sha256"] == hashlib.sha256(b"content").hexdigest()


def test_chunks_are_refused_once_they_pass_the_limit(web):
    size = 100 * MEGABYTE + 1
    chunk = f"{size:x}\r\n".encode() + bytes(size)
    with begin(
        web, "POST /api/probe/digest/over HTTP/1.1", "Transfer-Encoding: chunked", body=chunk
    ) as connection:
        assert reply(connection).status == 413
    assert count(web, "over ran") == 0


def test_a_large_upload_that_is_not_allowed_gets_its_answer(web):
    response = call(web, "../projects/1/imports/", "POST", files={"file": ("a.csv", bytes(20 * MEGABYTE))})
    assert response.status_code == 401


def test_requests_that_wait_leave_threads_for_others(web):
    with ExitStack() as stack:
        waiting = [stack.enter_context(begin(web, "GET /api/probe/wait/many HTTP/1.1")) for _ in range(8)]
        wait_for(lambda: count(web, "many waits") == 8)
        call(web, "release/all")
        assert all(json.load(reply(connection))["released"] for connection in waiting)


def test_a_download_streams_and_stops_when_the_client_leaves(web):
    with call(web, "endless/left", stream=True) as response:
        assert len(response.raw.read(5 * MEGABYTE)) == 5 * MEGABYTE
    wait_for(lambda: count(web, "left closed"), 60)


def test_slow_downloads_of_some_megabytes_hold_no_thread_and_arrive_in_order(web):
    with ExitStack() as stack:
        line = "GET /api/probe/numbered/slow HTTP/1.1"
        slow = [stack.enter_context(begin(web, line)) for _ in range(THREADS + 1)]
        wait_for(lambda: count(web, "slow written") == len(slow))
        assert list(map(int, reply(slow[0]).read().split())) == list(range(12_000))


def test_a_download_that_nobody_reads_gives_its_thread_back_and_is_not_passed_off_as_whole(impatient):
    with call(impatient, "endless/unread", stream=True) as response:
        wait_for(lambda: count(impatient, "unread closed"), 60)
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            list(response.iter_content(MEGABYTE))


def test_a_download_that_breaks_off_fails_in_the_client_and_logs_no_text(web):
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        call(web, "broken/CONFIDENTIAL極秘")
    wait_for(lambda: "KeyError" in web.log.read_text())
    assert not any(piece in web.log.read_text() for piece in ("CONFIDENTIAL", "極秘", quote("極秘")))


def test_a_download_over_the_old_protocol_states_its_length(web, tmp_path):
    (tmp_path / "n.jsonl").write_bytes(notes.jsonl(notes.rows(2)))
    web.youin("import", tmp_path / "n.jsonl", "--project", "古い", "--create").check_returncode()
    client = web.client("admin")
    line = "GET /api/projects/1/sentences/export.csv HTTP/1.0"
    with begin(web, line, f"Authorization: Token {client.token}") as connection:
        response = reply(connection)
        content = response.read()
    assert int(response.headers["Content-Length"]) == len(content)
    assert content == client.send("GET", "projects/1/sentences/export.csv")


def test_a_neighbours_cookie_in_japanese_does_not_hide_ours(web):
    token = "a" * 32
    with begin(web, "GET /sign-in/ HTTP/1.1", f"Cookie: branch=本店; csrftoken={token}") as connection:
        assert f"csrftoken={token}" in reply(connection).headers["Set-Cookie"]
