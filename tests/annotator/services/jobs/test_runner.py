from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import Job, Worker
from annotator.runtime.supervisor import LANES
from annotator.services.installation import housekeeping
from annotator.services.jobs import runner
from annotator.services.projects import filters
from tests import notes


@pytest.fixture
def job(project):
    Job.objects.all().delete()
    return runner.submit(project, Job.Kind.FILTERS)


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(runner, "send", lambda job: ids.append(job.pk))
    return ids


def tick_later(job, running=None):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(minutes=5))
    housekeeping.heartbeat_and_recover(worker="test", lanes=[job.lane], running=running)
    job.refresh_from_db()


def test_a_doubled_message_runs_the_job_once(job):
    runner.run(job.pk)
    runner.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("done", 1)


def test_a_lost_message_is_sent_again_and_in_the_end_the_job_fails_with_a_reason(job, owner, sent):
    for _ in range(housekeeping.MAX_RESENDS + 1):
        tick_later(job)
    assert sent.count(job.pk) == housekeeping.MAX_RESENDS
    assert "broker" in owner.get(f"/jobs/{job.pk}/")["error"]


def test_a_job_that_waits_its_turn_is_not_taken_for_lost(job, project, sent):
    ahead = Job.objects.create(project=project, kind=Job.Kind.EXTRACT, lane=job.lane, state=Job.State.RUNNING)
    runner.run(job.pk)
    tick_later(job)
    assert (job.state, job.resends) == ("queued", 0)
    tick_later(ahead, running=[ahead.pk])
    assert ahead.state == "running"


def test_a_job_whose_worker_keeps_dying_is_retried_and_then_fails(job):
    states = []
    for attempt in range(1, runner.MAX_ATTEMPTS + 1):
        Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING, attempts=attempt)
        tick_later(job)
        states.append(job.state)
    assert states == ["queued", "queued", "failed"]


def test_a_worker_that_was_given_up_for_dead_can_no_longer_write(job):
    Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING, attempts=2)
    job.attempts = 1
    with pytest.raises(runner.Interrupted):
        runner.Run(job).finish()


def test_a_cancelled_job_does_not_run(job, owner):
    assert owner.post(f"/jobs/{job.pk}/cancel/", 200)["state"] == "cancelled"
    runner.run(job.pk)
    assert owner.get(f"/jobs/{job.pk}/")["state"] == "cancelled"


def test_a_crash_fails_the_job_without_quoting_text(job, owner, monkeypatch):
    def crash(run):
        raise KeyError("極秘の文")

    monkeypatch.setattr(filters, "measure", crash)
    runner.run(job.pk)
    page = owner.page("models/")
    assert "Something went wrong (KeyError)" in page
    assert "極秘" not in page


def test_the_page_says_when_no_worker_is_running(project, owner):
    assert "No worker is running" in owner.page("models/")
    housekeeping.heartbeat_and_recover(worker="test", lanes=LANES, running=None)
    assert "No worker is running" not in owner.page("models/")
    Worker.objects.filter(lane="training").update(seen_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is running" in owner.page("models/")


@pytest.mark.parametrize("hours", [-2, 2])
def test_a_machine_whose_clock_is_wrong_neither_takes_live_jobs_nor_looks_dead(
    project, owner, monkeypatch, hours
):
    job = owner.post("extractions/", 202)["id"]
    real_now = timezone.now
    with monkeypatch.context() as skewed:
        skewed.setattr(timezone, "now", lambda: real_now() + timedelta(hours=hours))
        Job.objects.filter(pk=job).update(state=Job.State.RUNNING, attempts=1)
        for running in (None, [job]):
            housekeeping.heartbeat_and_recover(worker="skewed", lanes=[Job.Lane.SCORING], running=running)
    housekeeping.heartbeat_and_recover(worker="right", lanes=[Job.Lane.SCORING], running=None)
    assert (Job.objects.get(pk=job).state, runner.live_workers().count()) == ("running", 2)


def test_a_retrain_is_queued_while_the_worker_trains_for_another_project(empty_project, owner):
    owner.upload("labelled.jsonl", notes.jsonl(notes.rows(20, labelled=True)))
    housekeeping.heartbeat_and_recover(worker="busy", lanes=[Job.Lane.TRAINING], running=[0])
    assert Job.objects.active().filter(kind=Job.Kind.TRAIN).count() == 2
