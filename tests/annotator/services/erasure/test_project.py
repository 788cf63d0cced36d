from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotator.models import Job, Project, Sentence
from annotator.services.erasure import batches
from annotator.services.installation import housekeeping
from annotator.services.jobs import runner
from annotator.services.projects.settings import create_project
from tests import notes
from tests.annotator import routes
from tests.annotator.people import run_jobs

NOT_OF_A_PROJECT = {"User", "ApiToken", "Event", "Worker"}


class Killed(BaseException):
    pass


def rows():
    tables = apps.get_app_config("annotator").get_models()
    counts = {table.__name__: table._base_manager.count() for table in tables}
    return {name: count for name, count in counts.items() if count and name not in NOT_OF_A_PROJECT}


def tick():
    housekeeping.heartbeat_and_recover(worker="test", lanes=[Job.Lane.FILES], running=None)


def test_it_asks_for_the_name(project, owner):
    owner.post("delete/", 400, name="面談")
    assert "Nothing has been deleted" in owner.submit("delete/", "settings/", name="面談")
    run_jobs()
    assert len(owner.texts()) == 60
    assert "has been deleted" in owner.submit("delete/", "settings/", name="面談記録")


def test_it_vanishes_at_once_and_then_leaves_no_row_or_file(trained, owner, annotator, client, settings):
    routes.fill(owner)
    annotator.label_all(2)
    owner.label_all(audit=owner.get("audits/")["results"][0]["id"])
    owner.post("imports/", file=SimpleUploadedFile("a.csv", "本文\n下書きの文。".encode()), preview=True)
    link, addresses = owner.post("invitations/", role="owner")["url"], routes.addresses()
    assert {path.name for path in trained.folder.iterdir()} >= {"gold-sets", "models", "uploads"}

    owner.post("delete/", 204, name="面談記録")
    assert {owner.browser.get(address).status_code for address in addresses.values()} == {404, 303}
    assert (owner.get("/projects/")["count"], client.get(link).status_code) == (0, 404)
    run_jobs()
    assert (rows(), list(settings.MEDIA_ROOT.glob("[0-9]*"))) == ({}, [])


def test_other_projects_keep_everything(project, owner):
    owner.run("extractions/")
    run_jobs()
    kept = rows()
    owner.project = create_project(name="面談記録", owner=owner.user)
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(10)))
    owner.run("extractions/")
    owner.post("delete/", 204, name="面談記録")
    run_jobs()
    assert rows() == kept


def test_a_running_job_writes_no_more_and_its_late_files_are_swept_up(project, owner, settings):
    Job.objects.filter(pk=owner.post("extractions/", 202)["id"]).update(state=Job.State.RUNNING)
    running = runner.Run(Job.objects.get(kind=Job.Kind.EXTRACT))
    owner.post("delete/", 204, name="面談記録")
    with pytest.raises(runner.Interrupted), running.writing():
        pass
    run_jobs()

    unknown = settings.MEDIA_ROOT / str(project.pk + 1)  # As when the wrong database is configured.
    for folder in (project.folder / "models" / "late", unknown):
        folder.mkdir(parents=True)
    tick()
    assert (rows(), list(settings.MEDIA_ROOT.glob("[0-9]*"))) == ({}, [unknown])


@pytest.mark.parametrize("left_as", [Job.State.RUNNING, Job.State.FAILED])
def test_a_deletion_that_was_killed_or_given_up_carries_on(project, owner, monkeypatch, left_as):
    owner.post("delete/", 204, name="面談記録")
    writing = runner.Run.writing

    def until_half_done(run):
        if Sentence.objects.count() <= 30:
            raise Killed
        return writing(run)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(batches, "BATCH_ROWS", 10)
        patch.setattr(runner.Run, "writing", until_half_done)
        run_jobs()
    assert (Sentence.objects.count(), Project.objects.count()) == (30, 0)

    long_ago = timezone.now() - timedelta(hours=1)
    Job.objects.filter(state=Job.State.RUNNING).update(
        state=left_as, heartbeat_at=long_ago, finished_at=long_ago
    )
    tick()
    run_jobs()
    assert rows() == {}
