"""Each limit on a request, at it and one past it, against a real server with capped memory and CPU time."""

import json
import subprocess
import sys
import uuid

import psutil
import pytest
import requests

from tests import notes
from tests.limits.caps import MEGABYTE, cap
from tests.server import Client, Server

TEXT = "受注が増えた。"


class Owner(requests.Session):
    def __init__(self, server):
        super().__init__()
        self.server, self.trust_env = server, False
        self.client = server.client("owner")
        self.headers.update({"Authorization": f"Token {self.client.token}", "Accept-Language": "en"})

    def request(self, method, url, **options):
        return super().request(method, f"{self.server.url}/api/{url}", timeout=300, **options)

    def finish(self, response):
        assert response.status_code == 202, response.text
        return Client(self.server.port, self.client.token).finish(response.json(), seconds=600)


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("limits")) as server, Owner(server) as session:
        first = psutil.Process(server.process.pid)
        for process in [first, *first.children(recursive=True)]:
            cap(process.pid, megabytes=3000, seconds=300)
        yield session


@pytest.fixture
def home(admin):
    """The address of a new project."""
    return f"projects/{admin.post('projects/', json={'name': uuid.uuid4().hex, 'analyser': 'mecab'}).json()['id']}/"


def is_refused(response, words, status=400):
    return response.status_code == status and words in response.text


def post_json(admin, path, text):
    return admin.post(path, data=text, headers={"Content-Type": "application/json"})


def test_the_files_of_an_upload(admin, home):
    def upload(count):
        files = [("file", (f"{number}.txt", TEXT)) for number in range(count)]
        return admin.post(home + "imports/", data={"preview": True}, files=files)

    assert len(upload(1000).json()["files"]) == 1000
    assert is_refused(upload(1001), "up to 1000 files")


def test_an_upload_past_its_size_is_refused_before_it_is_sent(admin, home):
    connection = Client(admin.server.port, "").connection
    headers = {"Content-Length": 2050 * MEGABYTE, "Accept-Language": "en"}
    connection.request("POST", f"/api/{home}imports/", headers=headers)
    response = connection.getresponse()
    assert (response.status, "up to 2 GB" in json.load(response)["detail"]) == (413, True)


def test_the_size_of_a_json_body(admin, home):
    assert post_json(admin, home + "next/", "{}".ljust(MEGABYTE)).ok
    assert is_refused(post_json(admin, home + "next/", "{}".ljust(MEGABYTE + 1)), "up to 1 MB")


def test_the_depth_of_a_json_body(admin, home):
    def nested(levels):
        return post_json(admin, home + "next/", '{"a":' * levels + "0" + "}" * levels)

    assert nested(20).ok
    assert is_refused(nested(21), "20 levels")
    assert is_refused(nested(100_000), "depth limit")


def test_the_size_of_a_form(admin, home):
    assert admin.post(home + "next/", data={"a": "a" * (5 * MEGABYTE // 2 - 2)}).ok
    assert is_refused(admin.post(home + "next/", data={"a": "a" * (5 * MEGABYTE // 2 - 1)}), "too much")
    assert admin.post(home + "next/", data={"a": [1] * 20_000}).ok
    assert is_refused(admin.post(home + "next/", data={"a": [1] * 20_001}), "too much")


def test_the_size_of_a_file_to_try(admin):
    row = json.dumps({"text": TEXT}).encode().ljust(MEGABYTE - 1) + b"\n"
    assert len(admin.post("try/", files={"file": ("a.jsonl", row * 30)}).json()["sentences"]) == 30
    assert is_refused(admin.post("try/", files={"file": ("a.jsonl", row * 30 + b"\n")}), "is 30 MB")


def test_the_sentences_to_try(admin):
    assert len(admin.post("try/", json={"text": TEXT * 5000}).json()["sentences"]) == 5000
    assert is_refused(admin.post("try/", json={"text": TEXT * 5001}), "up to 5000 sentences")


def test_bad_rows_do_not_hide_the_rest_of_a_file_to_try(admin):
    rows = [{"text": TEXT}, *[{"text": TEXT, "label": "?!"}] * 10_000, {"text": TEXT}]
    assert is_refused(admin.post("try/", files={"file": ("a.jsonl", notes.jsonl(rows))}), "up to 5000")


WORDS = [f"語{number}" for number in range(50_001)]


@pytest.mark.parametrize(
    ("within", "past", "words"),
    [
        ("\n".join(WORDS[:-1]), "\n".join(WORDS), "50000 words at most"),
        ("あ" * 50, "あ" * 51, "up to 50 characters"),
        (("word,".ljust(1023) + "\n") * 10_240, ("word,".ljust(1023) + "\n") * 10_240 + "a", "10 MB at most"),
    ],
    ids=["words", "characters", "size"],
)
def test_a_word_list(admin, home, within, past, words):
    assert admin.put(home + "dictionary/", files={"file": ("a.txt", within)}).ok
    assert is_refused(admin.put(home + "dictionary/", files={"file": ("a.txt", past)}), words)


def test_the_guesses_at_a_password(admin):
    guess = {"old_password": "wrong", "new_password": "a new long phrase"}
    answers = [admin.post("account/password/", json=guess) for _ in range(6)]
    assert ["Too many" in answer.text for answer in answers] == [False] * 5 + [True]


def test_the_clues_of_a_project(admin, home):
    project, present = home.split("/")[1], admin.get(home + "clues/").json()["count"]
    fill = f"Clue.objects.bulk_create(Clue(project_id={project}, text=n) for n in range({present}, 4999))"
    subprocess.run(
        [sys.executable, "-m", "django", "shell", "-c", fill], env=admin.server.environment, check=True
    )
    assert admin.post(home + "clues/", json={"text": "最後の一つ"}).ok
    assert is_refused(admin.post(home + "clues/", json={"text": "もう一つ"}), "up to 5000")
    assert len(admin.get(home + "clues/", params={"page_size": 1001}).json()["results"]) == 1000


def test_a_report_is_cut_short_but_its_counts_are_whole(admin, home):
    alike = [{"text": TEXT, "label": "同じ誤り"}] * 1001
    unlike = [{"text": TEXT, "label": f"誤り{number}"} for number in range(1000)]
    admin.finish(
        admin.post(
            home + "imports/", files={"file": ("a.jsonl", notes.jsonl([{"text": TEXT}, *alike, *unlike]))}
        )
    )
    (report,) = admin.get(f"imports/{admin.get(home + 'imports/').json()['results'][0]['id']}/").json()[
        "files"
    ]
    assert (report["skipped_count"], len(report["skipped"]), len(report["skipped"][0]["rows"])) == (
        2001,
        1000,
        1000,
    )


@pytest.mark.timeout(900)
def test_the_size_of_an_audit(admin, home):
    def add(rows):
        admin.finish(admin.post(home + "imports/", files={"file": ("a.jsonl", notes.jsonl(rows))}))

    def audit(kind, size):
        return admin.post(home + "audits/", json={"kind": kind, "size": size})

    add(labelled := [row | {"company": "架空商事"} for row in notes.rows(10, labelled=True)])
    model = admin.finish(admin.post(home + "models/", json={"method": "tfidf-lr"}))["result"]["model"]
    assert admin.put(home + "pinned-model/", json={"model": model}).ok
    add({"company": "架空商事", "text": f"第{number}便を受領。"} for number in range(100_000 - len(labelled)))
    admin.finish(admin.post(home + "extractions/", json={}))
    assert audit("stratified", 10_000).json()["size"] == 10_000
    assert is_refused(audit("stratified", 10_001), "less than or equal to 10000")
    assert audit("companies", 1).json()["size"] == 100_000

    add([{"company": "架空商事", "text": TEXT}])
    admin.finish(admin.post(home + "extractions/", json={}))
    assert is_refused(audit("companies", 1), "more than 100000 sentences")
