"""Whether the database, the broker and a worker of each lane are there."""

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Any, TypedDict

from django.conf import settings
from django.db import connection

from annotator.celery import app
from annotator.models import Job
from annotator.services.jobs import runner

TIMEOUT_SECONDS = 2
WORKERS_START_SECONDS = 60
logger = logging.getLogger(__name__)
_workers_due_at = 0.0


class Health(TypedDict):
    ok: bool
    database: bool
    broker: bool
    workers: dict[str, bool]  # By lane.


class _Probe(threading.Thread):
    """A question that may hang. `answer` stays None until it has one."""

    def __init__(self, ask: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.ask = ask
        self.answer: Any = None
        self.deadline = time.monotonic() + TIMEOUT_SECONDS

    def run(self) -> None:
        try:
            self.answer = self.ask()
        except Exception as error:
            logger.warning("A health check failed: %s", error)

    def wait(self) -> Any:
        self.join(max(0, self.deadline - time.monotonic()))
        return self.answer


_probes: dict[Callable[[], Any], _Probe] = {}
_starting = threading.Lock()


def _probe(ask: Callable[[], Any]) -> _Probe:
    """Callers share a probe that is under way, so a part that hangs costs one thread however often they ask."""
    with _starting:
        if ask not in _probes or not _probes[ask].is_alive():
            _probes[ask] = _Probe(ask)
            _probes[ask].start()
        return _probes[ask]


def _lanes_heard_from() -> set[str]:
    try:
        return set(runner.live_workers().values_list("lane", flat=True))
    finally:
        connection.close()


def _broker_answers() -> bool:
    if folder := settings.CELERY_BROKER_TRANSPORT_OPTIONS.get("data_folder_out"):
        return os.access(folder, os.W_OK)
    with app.connection_for_write() as broker:
        return broker.ensure_connection(max_retries=0).connected


def report() -> Health:
    database, broker = _probe(_lanes_heard_from), _probe(_broker_answers)
    lanes, has_broker = database.wait(), bool(broker.wait())
    workers = {lane: lane in (lanes or ()) for lane in Job.Lane.values}
    return {
        "ok": has_broker and all(workers.values()),
        "database": lanes is not None,
        "broker": has_broker,
        "workers": workers,
    }


def expect_workers() -> None:
    """Workers have been started together with this process, and take longer to load."""
    global _workers_due_at
    _workers_due_at = time.monotonic() + WORKERS_START_SECONDS


def workers_are_missing() -> bool:
    return time.monotonic() > _workers_due_at and not runner.workers_are_running()
