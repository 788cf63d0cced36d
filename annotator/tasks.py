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
from annotator.models import Job
from annotator.services.installation import housekeeping
from annotator.services.jobs import runner, shards
from annotator.services.learning import model_store, schedule

POLL_SECONDS = 0.5
POLLS_PER_HEARTBEAT = 4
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


@app.task(name=runner.TASK_NAME)
def run_job(job_id: int) -> None:
    with _busy(job_id):
        runner.run(job_id)


@app.task(name=shards.TASK_NAME)
def run_shards(job_id: int) -> None:
    with _busy():
        shards.help_with(job_id)


@app.task(name=model_store.WARM_UP_TASK)
def warm_up(job_id: int) -> None:
    model_store.warm_up(job_id)


def _run_housekeeping(name: str, lanes: list[str]) -> None:
    for poll in itertools.count():
        try:
            if poll % POLLS_PER_HEARTBEAT == 0:
                housekeeping.heartbeat_and_recover(worker=name, lanes=lanes, running=_running)
            if Job.Lane.QUEUE in lanes:  # People wait for a refit, so it is not left for the next heartbeat.
                schedule.start_due_refits()
        except Exception:  # Such as a database that is restarting: try again next time.
            logger.exception("Housekeeping failed")
            close_old_connections()
        time.sleep(POLL_SECONDS)


@worker_ready.connect
def _start(sender: Any, **_: Any) -> None:
    lanes = list(sender.app.amqp.queues.consume_from)
    threading.Thread(target=_run_housekeeping, args=(sender.hostname, lanes), daemon=True).start()


@worker_shutdown.connect
def _stop(sender: Any, **_: Any) -> None:
    housekeeping.forget_worker(worker=sender.hostname)
