"""The commands, as real processes."""

import json
import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from annotator.runtime.supervisor import LANES
from tests import notes
from tests.server import Client, Server, wait_for


def workers(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.fixture(scope="module")
def admin(server):
    return server.client("admin")


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_the_demo_starts_and_stopping_leaves_no_process(tmp_path, how):
    with Server(tmp_path, "--demo") as demo:
        client = demo.client("visitor")
        (project,) = client.get("projects/")["results"]
        assert client.post(f"projects/{project['id']}/next/")[0]["company"].startswith("【架空】")
        children = workers(demo)
        assert len(children) == len(LANES)
        if how == "kill":
            demo.process.kill()
        else:
            assert demo.stop() == 0
        wait_for(lambda: all(map(is_gone, children)), 30)
        assert "Traceback" not in demo.log.read_text()


def test_a_port_in_use_is_said_plainly(server):
    second = server.youin("serve", "--port", server.port)
    assert (second.returncode, second.stderr.startswith("youin: Cannot listen")) == (1, True)


def test_a_worker_that_dies_is_replaced(server, admin):
    next(worker for worker in workers(server) if "files" in worker.cmdline()).kill()
    project = admin.post("projects/", name="再起動")["id"]
    assert (
        admin.finish(admin.upload(project, "n.jsonl", notes.jsonl(notes.rows(2))))["result"]["sentences"]
        == 12
    )


def test_the_import_command_reads_folders_and_reports(server, admin, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "notes.jsonl").write_bytes(notes.jsonl(notes.rows(2)))
    (tmp_path / "broken.pdf").write_bytes(b"not a PDF")
    assert "--create" in server.youin("import", tmp_path, "--project", "取り込み").stderr

    done = server.youin("import", tmp_path, "--project", "取り込み", "--create")
    assert (done.returncode, done.stderr.startswith("broken.pdf: ")) == (1, True)
    assert "2 documents, 12 sentences" in done.stdout
    again = server.youin("import", tmp_path / "inner", "--project", "取り込み")
    assert (again.returncode, "2 duplicate" in again.stdout) == (0, True)
    assert (tmp_path / "inner" / "notes.jsonl").exists()


def test_people_who_label_at_once_never_share_a_sentence_nor_lose_or_double_a_label(server, admin):
    project = admin.post("projects/", name="同時")["id"]
    admin.finish(admin.upload(project, "n.jsonl", notes.jsonl(notes.rows(50))))

    def work(client):
        """Every third label is sent again, as after a lost reply."""
        leased, saved = set(), []
        while cards := client.post(f"projects/{project}/next/"):
            leased |= {card["id"] for card in cards}
            body = {"sentence": cards[0]["id"], "label": "wrong", "request_id": str(uuid.uuid4())}
            saved.append(client.post(f"projects/{project}/labels/", **body))
            if len(saved) % 3 == 0:
                assert client.post(f"projects/{project}/labels/", **body) == saved[-1]
        stored = client.list(f"projects/{project}/labels/")
        assert [row["id"] for row in reversed(stored)] == [reply["id"] for reply in saved]
        assert leased == {row["sentence"] for row in stored}
        return leased

    with ThreadPoolExecutor(8) as pool:
        leases = Counter(sentence for leased in pool.map(work, server.team(8)) for sentence in leased)
    assert (len(leases), set(leases.values())) == (300, {1})
    assert admin.post(f"projects/{project}/gold-sets/")["size"] == 300


def test_copies_of_a_request_that_arrive_together_save_once(server, admin):
    project = admin.post("projects/", name="重複")["id"]
    admin.finish(admin.upload(project, "n.jsonl", notes.jsonl(notes.rows(1))))
    card = admin.post(f"projects/{project}/next/")[0]
    body = json.dumps({"sentence": card["id"], "label": "factor", "request_id": str(uuid.uuid4())})
    together = threading.Barrier(6)

    def send(_):
        together.wait()
        return Client(server.port, admin.token).send("POST", f"projects/{project}/labels/", body)

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(send, range(6)))) == 1
