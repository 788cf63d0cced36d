"""A fixed cast, and a project of sixty sentences."""

import pytest

from annotator.models import Job, Membership, Role
from annotator.services.projects.settings import create_project
from tests import notes
from tests.annotator.people import Person, run_jobs


@pytest.fixture(autouse=True)
def _throwaway_files(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.CACHE_DIR = tmp_path / "cache"


@pytest.fixture
def empty_project():
    return create_project(name="面談記録", owner=None)


def _member(project, name, role):
    person = Person(name, project)
    Membership.objects.create(project=project, user=person.user, role=role)
    return person


@pytest.fixture
def owner(empty_project):
    return _member(empty_project, "owner", Role.OWNER)


@pytest.fixture
def reviewer(empty_project):
    return _member(empty_project, "reviewer", Role.REVIEWER)


@pytest.fixture
def annotator(empty_project):
    return _member(empty_project, "annotator", Role.ANNOTATOR)


@pytest.fixture
def viewer(empty_project):
    return _member(empty_project, "viewer", Role.VIEWER)


@pytest.fixture
def outsider(empty_project):
    return Person("outsider", empty_project)


@pytest.fixture
def project(empty_project, owner):
    """No worker has ranked its queue."""
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(10)))
    return empty_project


@pytest.fixture
def trained(project, owner):
    """The project, with sixty more sentences that are labelled, and a quick model of them pinned."""
    owner.upload("labelled.jsonl", notes.jsonl(notes.rows(10, seed=1, labelled=True)))
    owner.call("put", "pinned-model/", 200, model=owner.run("models/", method="tfidf-lr")["result"]["model"])
    run_jobs(Job.Kind.REFILL)
    project.refresh_from_db()
    return project
