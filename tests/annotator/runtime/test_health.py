import socket
import threading
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone
from kombu import Connection

from annotator.celery import app
from annotator.models import Job, Worker
from annotator.runtime import health

# The checks run in threads, with connections of their own.
pytestmark = pytest.mark.django_db(transaction=True)
ALL_WELL = {"ok": True, "database": True, "broker": True, "workers": dict.fromkeys(Job.Lane.values, True)}


@pytest.fixture(autouse=True)
def _workers(monkeypatch):
    monkeypatch.setattr(health, "_probes", {})
    Worker.objects.bulk_create(
        Worker(name=lane, lane=lane, seen_at=timezone.now()) for lane in Job.Lane.values
    )


def ask(client):
    response = client.get("/health/")
    assert response.status_code == (200 if response.json()["ok"] else 503)
    return response.json()


def test_it_needs_no_sign_in_and_says_nothing_more(client):
    assert ask(client) == ALL_WELL


@pytest.mark.parametrize("lane", Job.Lane.values)
def test_a_silent_lane_is_named(client, lane):
    Worker.objects.filter(lane=lane).update(seen_at=timezone.now() - timedelta(minutes=5))
    assert ask(client) == ALL_WELL | {"ok": False, "workers": ALL_WELL["workers"] | {lane: False}}


def test_a_database_that_is_down_is_reported_even_to_someone_with_a_session(owner, monkeypatch):
    def refuse(*_):
        raise OperationalError("password authentication failed for user youin")

    with monkeypatch.context() as patch:
        patch.setattr("django.db.backends.base.base.BaseDatabaseWrapper.ensure_connection", refuse)
        found = ask(owner.browser)
    assert found == {
        "ok": False,
        "database": False,
        "broker": True,
        "workers": dict.fromkeys(Job.Lane.values, False),
    }


def test_a_broker_that_hangs_holds_no_answer_up_and_costs_one_thread(client, monkeypatch):
    monkeypatch.setattr(health, "TIMEOUT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"redis://127.0.0.1:{mute.getsockname()[1]}/0"
        monkeypatch.setattr(app, "connection_for_write", lambda: Connection(url))
        assert [ask(client)["broker"] for _ in range(3)] == [False] * 3
        assert (
            sum(getattr(thread, "ask", None) is health._broker_answers for thread in threading.enumerate())
            == 1
        )


def test_the_folder_is_the_broker_when_there_is_no_redis(client, settings, tmp_path):
    settings.CELERY_BROKER_TRANSPORT_OPTIONS = {"data_folder_out": str(tmp_path / "broker")}
    assert ask(client) == ALL_WELL | {"ok": False, "broker": False}
    (tmp_path / "broker").mkdir()
    assert ask(client) == ALL_WELL
