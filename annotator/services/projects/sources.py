"""A project's sources of suggestions: the models whose predictions were imported."""

from typing import TypedDict

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Event, Job, Prediction, Project, Strategy, SuggestionSource, User
from annotator.services import events
from annotator.services.projects.settings import update_project
from extractor.sentences import LABELS


class SourceSummary(TypedDict):
    id: int
    name: str
    size: int
    counts: dict[str, int]  # By label.
    supplies_suggestions: bool
    feeds_queue: bool


def _visible(source: SuggestionSource) -> QuerySet[Prediction]:
    return source.prediction_set.visible(source.project_id)


def summarise(source: SuggestionSource) -> SourceSummary:
    project = source.project
    counts = dict(_visible(source).values_list("label").annotate(total=Count("*")).order_by())
    return {
        "id": source.pk,
        "name": source.name,
        "size": sum(counts.values()),
        "counts": {label: counts.get(label, 0) for label in LABELS},
        "supplies_suggestions": project.show_suggestions and project.suggestion_source == source.name,
        "feeds_queue": project.strategy == Strategy.DISAGREE and project.compared_source == source.name,
    }


def predictions_of(source: SuggestionSource) -> QuerySet[Prediction]:
    return _visible(source).select_related("sentence").order_by("sentence")


@transaction.atomic
def delete_source(*, source: SuggestionSource, user: User) -> int:
    """Returns how many predictions went. The sentences and the labels stay."""
    project = source.project
    lock_project(project)
    if project.job_set.active().filter(kind=Job.Kind.IMPORT).exists():  # It may be writing to this source.
        raise Conflict("An import is running. Delete the source once it has ended.")
    count = _visible(source).count()
    if SuggestionSource.objects.filter(pk=source.pk).delete()[0]:
        _stop_using(project, {source.name})
        events.record(
            project=project, user=user, action=Event.Action.DELETE_SOURCE, subject=source.name, rows=count
        )
    return count


def remove_empty_sources(project: Project) -> None:
    """Inside a transaction."""
    empty = project.suggestionsource_set.filter(~Exists(Prediction.objects.filter(source=OuterRef("pk"))))
    if names := set(empty.values_list("name", flat=True)):
        lock_project(project)
        empty.delete()
        _stop_using(project, names)


def _stop_using(project: Project, names: set[str]) -> None:
    project.refresh_from_db()
    changes = {}
    if project.suggestion_source in names:
        changes["suggestion_source"] = ""
    if project.compared_source in names:
        changes["compared_source"] = ""
        if project.strategy == Strategy.DISAGREE:
            changes["strategy"] = Strategy.TEACH
    update_project(project=project, user=None, **changes)
