"""Create a project, and change its settings, guideline and user dictionary."""

from collections.abc import Mapping
from typing import Any, TypedDict

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.db.locks import lock_project
from annotator.models import Clue, Event, Job, Membership, Project, Role, Strategy, User, UserWord
from annotator.services import events
from annotator.services.companies.keywords import forget_keywords
from annotator.services.corpus import analysis
from annotator.services.jobs import runner
from annotator.services.labelling import overlap, picking, queue
from annotator.services.learning import assessment, current_model, model_store, schedule, starters
from annotator.services.projects import guidelines
from annotator.services.results import search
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
    "suggestion_source",
    "compared_source",
    "check_percent",
    "daily_goal",
    "pass_mark",
]
GENERAL_SETTINGS = ["name", "guideline", "analyser", "clue_filter", "short_filter"]
THRESHOLD_SETTINGS = ["threshold", "aim", "aim_value"]
ALL_SETTINGS = [*GENERAL_SETTINGS, *QUEUE_SETTINGS, *THRESHOLD_SETTINGS]


class DictionaryChange(TypedDict):
    count: int
    added: int
    removed: int


@transaction.atomic
def create_project(*, name: str, owner: User | None, guideline: str = "", **settings: Any) -> Project:
    project = Project.objects.create(name=name, guideline=guidelines.normalised(guideline))
    project.role = Role.OWNER
    events.record(project=project, user=owner, action=Event.Action.CREATE_PROJECT, subject=name)
    if owner:
        Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    accepted = Clue.State.ACCEPTED
    Clue.objects.bulk_create(Clue(project=project, text=text, state=accepted) for text in default_clues())
    update_project(project=project, user=owner, **settings)  # It may refuse, so it comes before any file.
    starter = starters.shipped(project)
    starter.save()
    update_project(project=project, user=owner, model=starter)
    return project


@transaction.atomic
def update_project(*, project: Project, user: User | None, **changes: Any) -> None:
    if "guideline" in changes:
        guidelines.save(project=project, user=user, text=changes.pop("guideline"))
    if changes.keys() & THRESHOLD_SETTINGS:
        current_model.lock_choice(project)
        changes |= _threshold_changes(project, changes)
    changed = {name for name, value in changes.items() if getattr(project, name) != value}
    if "scope" in changed:
        _check_scope(changes["scope"])
    for name, value in changes.items():
        setattr(project, name, value)
    if project.third_percent > project.second_percent:
        raise InputError("The share with a third label cannot be larger than the share with a second.")
    if (
        "strategy" in changed
        and project.strategy == Strategy.WATCHERS
        and not model_store.similarity_model(project)
    ):
        raise InputError("First follow the steps on the page Watchers look-alikes.")
    if changed & {"strategy", "suggestion_source", "compared_source"}:
        _check_sources(project, changed)
    if changed & {"aim", "aim_value"} and project.aim and project.model:
        project.threshold = assessment.threshold_for_aim(project, project.model)
        changed.add("threshold")
    project.save(update_fields=changed)

    if "analyser" in changed:
        forget_keywords(project)
    if changed & {"second_percent", "third_percent"}:
        overlap.rebuild(project)
    if any(changes[name] for name in changed & {"clue_filter", "short_filter"}):
        runner.submit(project, Job.Kind.FILTERS, user=user)
    if "suggestion_source" in changed:
        queue.invalidate_cards(project)
    picks_anew = changed & {"strategy", "scope", "suggestion_source", "compared_source"}
    if picks_anew:
        queue.clear(project)
    if picks_anew or changed & {"random_percent", "clue_filter", "short_filter", "threshold"}:
        queue.request_refill(project=project)
    if project.aim and changed & {"aim", "aim_value", "clue_filter", "short_filter"}:
        schedule.start_assessment(project=project, user=user)  # It sets the threshold that meets the aim.


def _check_sources(project: Project, changed: set[str]) -> None:
    for name in (getattr(project, field) for field in changed & {"suggestion_source", "compared_source"}):
        if name and not project.suggestionsource_set.listed().filter(name=name).exists():
            raise InputError("The project has no source of suggestions named “%(name)s”.", name=name)
    if project.strategy == Strategy.DISAGREE and not project.compared_source:
        raise InputError("Import another model's predictions first, and choose it as the source to compare.")


def _threshold_changes(project: Project, given: Mapping[str, Any]) -> dict[str, Any]:
    """An aim and a bare number replace each other. Sending back what was read changes nothing."""
    if all(given.get(name, ...) == getattr(project, name) for name in THRESHOLD_SETTINGS):
        return {}
    aim = given.get("aim", "" if "threshold" in given else project.aim)
    chosen = {"aim": aim, "aim_value": None, "former_threshold": None, "threshold_changed_at": None}
    if not aim:
        if given.get("aim_value") not in (None, project.aim_value):
            raise InputError("Say whether the aim is a precision or a recall.")
        return chosen | {"threshold": given.get("threshold", None if project.aim else project.threshold)}
    if given.get("threshold") not in (None, project.threshold):
        raise InputError("Give an aim or a threshold, not both. An aim sets the threshold.")
    if aim != Project.AimKind.F1:
        chosen["aim_value"] = given.get("aim_value", project.aim_value if aim == project.aim else None)
        if chosen["aim_value"] is None:
            raise InputError("Say how much precision or recall you aim for.")
    return chosen | {"threshold": project.threshold}


def can_be_queued(scope: search.Scope) -> bool:
    needs_answers = scope.keys() & {"annotator", "counts_as"}
    return not needs_answers and scope.get("label", search.UNLABELLED) == search.UNLABELLED


def _check_scope(scope: search.Scope) -> None:
    if not can_be_queued(scope):
        raise InputError(
            "The queue serves only sentences that have no label, so it cannot be narrowed by label or person."
        )


def narrow_queue(*, project: Project, user: User, scope: search.Scope) -> None:
    """To a search, or to one document in order. Never to nothing, which would stop everyone."""
    _check_scope(scope)
    if not picking.has_unanswered(project, scope):
        raise InputError("None of these sentences is waiting for a label, so the queue stays as it is.")
    strategy = Strategy.DOCUMENT if "document" in scope else project.strategy
    update_project(project=project, user=user, scope=scope, strategy=strategy)


@transaction.atomic
def replace_dictionary(*, project: Project, file: UploadedFile | None) -> DictionaryChange:
    """Make this word list the user dictionary; None empties it."""
    words = [] if file is None else read_words(file.read(MAX_BYTES + 1))
    lock_project(project)
    former = set(analysis.user_words(project))
    UserWord.objects.filter(project=project).delete()
    UserWord.objects.bulk_create(UserWord(project=project, text=word) for word in words)
    forget_keywords(project)
    return {"count": len(words), "added": len(set(words) - former), "removed": len(former - set(words))}
