"""The commands, as real processes."""

import json
import os
import signal
import sys
import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import psutil
import pytest
import requests

from annotator.runtime.supervisor import LANES
from annotator.runtime.webserver import ports
from annotator.runtime.webserver.server import PROCESSES
from extractor import InputError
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
        inside = f"projects/{project['id']}/"
        assert any(
            row["up"] and row["down"] for row in client.get(inside + f"drivers/?industry={quote('製造業')}")
        )
        assert client.get(inside + "overview/")["label_total"] == 0
        children = workers(demo)
        assert {*LANES} <= {word for child in children for word in child.cmdline()}
        assert demo.answering_processes()
        said = demo.log.read_text()
        if how == "kill":
            demo.process.kill()
        else:
            assert demo.stop() == 0
        wait_for(lambda: all(map(is_gone, children)), 30)
        assert demo.log.read_text() == said


def test_closing_the_terminal_stops_it(tmp_path):
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        pytest.skip("the tests run under nohup")
    with Server(tmp_path, command="web") as web:
        children = workers(web)
        web.process.send_signal(signal.SIGHUP)
        wait_for(lambda: web.process.poll() is not None and all(map(is_gone, children)), 30)


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a signal be sent to a thread's id")
def test_a_signal_that_lands_on_another_thread_stops_it(tmp_path):
    with Server(tmp_path, command="web") as web:
        threads = [thread.id for thread in psutil.Process(web.process.pid).threads()]
        os.kill(min(set(threads) - {web.process.pid}), signal.SIGINT)
        assert web.process.wait(60) == 0


def test_a_port_in_use_is_said_plainly(server):
    second = server.youin("serve", "--port", server.port)
    assert (second.returncode, second.stderr.startswith("youin: Cannot listen")) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Granian listens at once")
def test_a_port_is_in_use_even_before_the_first_server_listens():
    with ports.reserve("localhost", 0) as port, pytest.raises(InputError, match="Cannot listen"):
        ports.reserve("127.0.0.1", port.number).__enter__()


def test_with_a_japanese_locale_it_starts_and_refuses_in_japanese(tmp_path):
    japanese = {"LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": "", "LANG": "ja_JP.UTF-8"}
    with Server(tmp_path, command="web", variables=japanese) as web:
        assert "最初のアカウント" in web.log.read_text("utf-8")
        assert "別の --host か --port" in web.youin("web", "--port", web.port).stderr


@pytest.mark.parametrize(("command", "is_warned"), [("serve", False), ("web", True)])
def test_workers_that_are_still_starting_are_not_called_missing(tmp_path, command, is_warned):
    no_broker = {"YOUIN_BROKER_URL": f"redis+socket://{tmp_path}/none"}  # So no worker ever gets ready.
    with Server(tmp_path, command=command, variables=no_broker) as running, requests.Session() as browser:
        browser.trust_env, browser.headers["Accept-Language"] = False, "en"

        def submit(url, **form):
            return browser.post(url, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})

        browser.get(link := running.first_link())
        submit(link, username="first", password1="a long phrase", password2="a long phrase")
        home = submit(f"{running.url}/projects/new/", name="最初")
        assert (home.url, "No worker is running" in home.text) == (f"{running.url}/projects/1/", is_warned)


def test_a_web_process_that_dies_is_replaced(tmp_path):
    with Server(tmp_path, command="web") as web:
        wait_for(lambda: len(web.answering_processes()) == PROCESSES)
        (victim := web.answering_processes()[0]).kill()
        wait_for(lambda: is_gone(victim) and len(web.answering_processes()) == PROCESSES)
        assert web.client("survivor").get("account/")["username"] == "survivor"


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
