"""What an erasure reaches."""

from pathlib import Path
from typing import TypedDict

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotator.models import Audit, Company, GoldSet, Import, Label, Project, Sentence
from annotator.services.gold_sets.files import folders_holding
from annotator.services.learning import model_store


class LabelCount(TypedDict):
    value: str
    person: str | None
    count: int


class Impact(TypedDict):
    documents: int
    sentences: int
    labels: list[LabelCount]
    gold_sets: list[int]  # Their numbers.
    models: list[int]  # Their numbers.
    audits: list[int]


def sentences_of(target: Import | Company) -> QuerySet[Sentence]:
    if isinstance(target, Import):
        return Sentence.objects.filter(imported_in=target)
    return Sentence.objects.filter(document__company=target)


def gold_sets_in(project: Project, folders: list[Path]) -> QuerySet[GoldSet]:
    return project.goldset_set.filter(is_withdrawn=False, folder_name__in=[folder.name for folder in folders])


def is_about(sentences: QuerySet[Sentence]) -> Q:
    """Not `sentence__in`: beside an OR, PostgreSQL reads all the sentences again for each row."""
    return Q(Exists(sentences.filter(pk=OuterRef("sentence"))))


def audits_holding(project: Project, sentences: QuerySet[Sentence]) -> QuerySet[Audit]:
    return Audit.objects.filter(project=project, is_withdrawn=False, items__sentence__in=sentences).distinct()


def erasure_impact(target: Import | Company) -> Impact:
    """What would go with it."""
    sentences = sentences_of(target)
    models = target.project.trainedmodel_set.exclude(folder_name="").order_by("number")
    going = is_about(sentences)
    if isinstance(target, Import):
        going |= Q(imported_in=target)  # Its labels may be on another import's sentences.
    labels = Label.objects.filter(going, project=target.project, is_current=True)
    folders = folders_holding(target.project, sentences)
    groups = labels.values("value", person=F("user__username")).annotate(count=Count("*"))
    return {
        "documents": target.document_set.count(),
        "sentences": sentences.count(),
        "labels": list(groups.order_by("person", "value")),
        "gold_sets": [gold.number for gold in gold_sets_in(target.project, folders).order_by("number")],
        "models": [
            model.number
            for model in models
            if sentences.filter(id__among=model_store.training_digests(model)).exists()
        ],
        "audits": [audit.pk for audit in audits_holding(target.project, sentences)],
    }
