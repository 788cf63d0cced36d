"""Under a crowd, a second web process takes some of the connections."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil

from tests import notes
from tests.installation.test_serving import is_gone
from tests.server import Client, Server, wait_for


def is_serving(process):
    return any(connection.raddr for connection in process.net_connections("tcp"))


@contextmanager
def crowd(server, tokens, project):
    """People who label until the block ends. Gives the labels that were acknowledged."""
    saved, enough = [], threading.Event()

    def work(token):
        client = Client(server.port, token)
        while not enough.is_set():
            for card in client.post(f"projects/{project}/next/")[:1]:
                saved.append(client.label(project, card["id"], "wrong")["sentence"])

    with ThreadPoolExecutor(len(tokens)) as pool:
        people = pool.map(work, tokens)
        try:
            yield saved
        finally:
            enough.set()
        list(people)


def second_process(server):
    children = psutil.Process(server.process.pid).children
    return wait_for(lambda: [c for c in children() if not is_gone(c) and is_serving(c)], 90)[0]


def test_a_second_process_shares_the_work_is_replaced_and_dies_with_the_first(tmp_path):
    with Server(tmp_path, command="web") as server:
        (tmp_path / "n.jsonl").write_bytes(notes.jsonl(notes.rows(500)))
        server.youin("import", tmp_path / "n.jsonl", "--project", "混雑", "--create").check_returncode()
        tokens = [client.token for client in server.team(8)]
        assert not psutil.Process(server.process.pid).children()

        with crowd(server, tokens, 1) as saved:
            second = second_process(server)
        second.kill()
        wait_for(lambda: is_gone(second) and second.num_threads() == 1)  # Its last thread closes its sockets.
        with crowd(server, tokens, 1) as more:
            third = second_process(server)

        stored = [row for token in tokens for row in Client(server.port, token).list("projects/1/labels/")]
        assert sorted(row["sentence"] for row in stored) == sorted(saved + more) == sorted({*saved, *more})
        server.process.kill()
        wait_for(lambda: is_gone(third), 30)
        assert "Traceback" not in server.log.read_text()
