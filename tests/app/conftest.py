"""A fixed cast, and a project of sixty sentences."""

import pytest

from annotator.models import Membership, Role
from annotator.services import projects
from tests import notes
from tests.app.people import Person


@pytest.fixture(autouse=True)
def _throwaway_files(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def empty_project():
    return projects.create(name="面談記録", owner=None)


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
def outsider(empty_project):
    return Person("outsider", empty_project)


@pytest.fixture
def project(empty_project, owner):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(10)))
    return empty_project


@pytest.fixture
def trained(project, owner):
    """The project, with sixty more sentences that are labelled, and a quick model of them in use."""
    owner.upload("labelled.jsonl", notes.jsonl(notes.rows(10, seed=1, labelled=True)))
    owner.run("models/", method="tfidf-lr")
    project.refresh_from_db()
    return project
