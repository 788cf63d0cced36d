"""Projects, their settings and their members."""

from importlib.resources import files
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import translation

from annotator.errors import Conflict
from annotator.models import (
    Clue,
    Company,
    Event,
    Invitation,
    Job,
    Membership,
    Project,
    Role,
    Strategy,
    User,
    UserWord,
)
from annotator.services import events, jobs, leases, model_store, overlap, queue
from extractor.errors import InputError
from extractor.rules.clues import default_clues
from extractor.text.dictionary import MAX_BYTES, read_words

QUEUE_SETTINGS = [
    "strategy",
    "scope",
    "random_percent",
    "second_percent",
    "third_percent",
    "show_suggestions",
]
GENERAL_SETTINGS = ["name", "guideline", "analyser", "clue_filter", "short_filter"]
SETTINGS = [*GENERAL_SETTINGS, *QUEUE_SETTINGS, "threshold"]


@transaction.atomic
def create(*, name: str, owner: User | None, **settings: Any) -> Project:
    project = Project.objects.create(name=name)
    project.role = Role.OWNER
    events.record(project=project, user=owner, action=Event.Action.CREATE_PROJECT, subject=name)
    if owner:
        Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    accepted = Clue.State.ACCEPTED
    Clue.objects.bulk_create(Clue(project=project, text=text, state=accepted) for text in default_clues())
    update(project=project, user=owner, model=model_store.add_starter(project), **settings)
    return project


@transaction.atomic
def update(*, project: Project, user: User | None, **changes: Any) -> None:
    changed = {name for name, value in changes.items() if getattr(project, name) != value}
    for name, value in changes.items():
        setattr(project, name, value)
    if project.third_percent > project.second_percent:
        raise InputError("The share with a third label cannot be larger than the share with a second.")
    if (
        "strategy" in changed
        and project.strategy == Strategy.WATCHERS
        and not model_store.similarity(project)
    ):
        raise InputError("First follow the steps on the page Watchers look-alikes.")
    project.save(update_fields=changed)

    if "analyser" in changed:
        forget_keywords(project)
    if changed & {"second_percent", "third_percent"}:
        overlap.rebuild(project)
    if any(changes[name] for name in changed & {"clue_filter", "short_filter"}):
        jobs.submit(project=project, kind=Job.Kind.FILTERS, user=user)
    if changed & {"strategy", "scope"}:
        queue.clear(project)
    if changed & {"strategy", "scope", "random_percent", "clue_filter", "short_filter", "threshold"}:
        queue.refresh(project=project)


def guideline(project: Project) -> str:
    return project.guideline or standard_guideline()


def standard_guideline() -> str:
    """Markdown, in the reader's language."""
    return (files("annotator") / "content" / f"guideline.{translation.get_language()}.md").read_text("utf-8")


@transaction.atomic
def replace_dictionary(*, project: Project, file: UploadedFile | None) -> int:
    """Make this word list the user dictionary; None empties it. Returns the number of words."""
    words = [] if file is None else read_words(file.read(MAX_BYTES + 1))
    UserWord.objects.filter(project=project).delete()
    UserWord.objects.bulk_create(UserWord(project=project, text=word) for word in words)
    forget_keywords(project)
    return len(words)


def forget_keywords(project: Project) -> None:
    Company.objects.filter(project=project, keywords__isnull=False).update(keywords=None)


@transaction.atomic
def change_role(*, membership: Membership, role: str, by: User) -> None:
    if role == membership.role:
        return
    if role != Role.OWNER:
        _step_down(membership)
    _log(Event.Action.CHANGE_ROLE, membership, by, former_role=membership.role, role=role)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(*, membership: Membership, by: User) -> None:
    """Their labels stay."""
    _step_down(membership)
    leases.release_all(project=membership.project, user=membership.user)
    _log(Event.Action.REMOVE_MEMBER, membership, by, role=membership.role)
    membership.delete()


def _log(action: Event.Action, membership: Membership, by: User, **roles: str) -> None:
    events.record(
        project=membership.project, user=by, action=action, subject=membership.user.username, **roles
    )


def _step_down(membership: Membership) -> None:
    queue.lock(membership.project)  # Or two owners could remove each other at once.
    owners = Membership.objects.filter(project=membership.project, role=Role.OWNER, user__is_active=True)
    if list(owners) == [membership]:
        raise Conflict("A project needs an owner. Make someone else an owner first.")
    # A link that they made must not let them back in.
    Invitation.objects.filter(project=membership.project, invited_by=membership.user).delete()
