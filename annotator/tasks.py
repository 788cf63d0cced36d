"""The Celery side of jobs: tasks that take a job's id, and a thread that shows that this worker is alive."""

import itertools
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery.signals import worker_ready, worker_shutdown
from django.db import close_old_connections

from annotator.celery import app
from annotator.services import housekeeping, jobs, shards, warming

GLANCE_SECONDS = 0.5
GLANCES_PER_TICK = 4
logger = logging.getLogger(__name__)
_running: list[int] | None = None  # The jobs that this worker holds. None while it is idle.


@contextmanager
def _busy(*job_ids: int) -> Iterator[None]:
    global _running
    _running = list(job_ids)
    try:
        yield
    finally:
        _running = None


@app.task(name=jobs.TASK_NAME)
def run_job(job_id: int) -> None:
    with _busy(job_id):
        jobs.run(job_id)


@app.task(name=shards.TASK_NAME)
def run_shards(job_id: int) -> None:
    with _busy():
        shards.join(job_id)


@app.task(name=warming.TASK_NAME)
def warm_up(job_id: int) -> None:
    warming.warm_up(job_id)


def _keep_house(name: str, lanes: list[str]) -> None:
    for glance in itertools.count():
        try:
            if glance % GLANCES_PER_TICK == 0:
                housekeeping.tick(worker=name, lanes=lanes, running=_running)
            housekeeping.glance(lanes=lanes)
        except Exception:  # Such as a database that is restarting: try again next time.
            logger.exception("Housekeeping failed")
            close_old_connections()
        time.sleep(GLANCE_SECONDS)


@worker_ready.connect
def _start(sender: Any, **_: Any) -> None:
    lanes = list(sender.app.amqp.queues.consume_from)
    threading.Thread(target=_keep_house, args=(sender.hostname, lanes), daemon=True).start()


@worker_shutdown.connect
def _stop(sender: Any, **_: Any) -> None:
    housekeeping.sign_off(worker=sender.hostname)
