import os
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from annotator.runtime.offload import Busy, Died, Failed, pool
from extractor.errors import InputError
from tests.annotator.runtime import offloaded
from tests.server import wait_for


@pytest.fixture(autouse=True)
def _with_children(monkeypatch):
    monkeypatch.setattr(pool, "is_enabled", True)


def test_a_child_is_kept_for_the_next_call_also_after_a_refusal():
    child = offloaded.pid()
    with pytest.raises(InputError) as refusal:
        offloaded.fail("input")
    assert (refusal.value.template, refusal.value.values) == ("Row %(row)s is bad.", {"row": 3})
    assert offloaded.pid() == child != os.getpid()
    assert psutil.Process(child).nice() > psutil.Process().nice()


def test_a_child_that_dies_takes_no_other_call_with_it(tmp_path):
    with ThreadPoolExecutor() as threads:
        neighbour = threads.submit(offloaded.pid, tmp_path / "go")
        with pytest.raises(Died):
            offloaded.fail("die")
        (tmp_path / "go").touch()
        assert neighbour.result() != os.getpid()


def test_an_unexpected_error_is_logged_without_its_message(caplog):
    with pytest.raises(Failed):
        offloaded.fail("bug")
    assert "KeyError" in caplog.text
    assert "offloaded.py" in caplog.text
    assert "'極秘の文'" not in caplog.text


def test_a_stream_reports_its_progress_and_its_child_stops_when_it_is_dropped():
    shares = []
    stream = offloaded.count_for_ever(progress=shares.append)
    child = next(stream)
    assert (next(stream), next(stream), shares) == (0, 1, [0.5])
    stream.close()
    assert not psutil.pid_exists(child)


def test_callers_beyond_the_limit_are_turned_away_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_callers", places := threading.BoundedSemaphore(1))
    with ThreadPoolExecutor() as threads:
        threads.submit(offloaded.pid, tmp_path / "go")
        wait_for(lambda: not places._value)
        with pytest.raises(Busy):
            offloaded.pid()
        (tmp_path / "go").touch()
    assert offloaded.pid()


@pytest.mark.parametrize("path", ["sentences/export.xlsx", "sentences/export.csv"])
def test_a_download_that_is_turned_away_is_told_to_come_back(owner, project, monkeypatch, path):
    monkeypatch.setattr(pool, "_callers", threading.Semaphore(0))
    owner.api.raise_request_exception = False
    response = owner.api.get(owner.url(path))
    assert (response.status_code, "Retry-After" in response.headers) == (503, True)
    assert "The server is busy" in response.json()["detail"]
