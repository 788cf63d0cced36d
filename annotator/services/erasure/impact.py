"""What an erasure reaches."""

from collections import Counter
from pathlib import Path
from typing import Any, TypedDict

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Sum, Value, When

from annotator.models import (
    Audit,
    AuditItem,
    Company,
    GoldSet,
    Import,
    ImportedFile,
    Label,
    Prediction,
    Project,
    Sentence,
    TrainedModel,
    User,
)
from annotator.services.erasure import backups
from annotator.services.erasure.selection import Selection
from annotator.services.gold_sets.files import folders_described_by, folders_holding
from annotator.services.learning import model_store
from annotator.services.results import blindness


class LabelCount(TypedDict):
    value: str  # Blank for those that the viewer may not see yet.
    person: str | None
    count: int


class Impact(TypedDict):
    documents: int
    sentences: int
    kept_documents: int  # Another import holds them too.
    labels: list[LabelCount]
    confirmations: int
    predictions: int
    attributes: int  # Values that companies have now, and will lose.
    gold_sets: list[int]  # Their numbers.
    models: list[int]  # Their numbers.
    audits: list[int]
    backups: list[str]


def gold_sets_in(project: Project, folders: list[Path]) -> QuerySet[GoldSet]:
    return project.goldset_set.filter(is_withdrawn=False, folder_name__in=[folder.name for folder in folders])


def gold_folders(selection: Selection) -> list[Path]:
    """Of the gold sets that hold some of its text, or attributes that its import gave."""
    holding = folders_holding(selection.project, selection.sentences())
    return sorted({*holding, *folders_described_by(selection.project, selection.source_id)})


def is_about(sentences: QuerySet[Sentence]) -> Q:
    """Not `sentence__in`: beside an OR, PostgreSQL reads all the sentences again for each row."""
    return Q(Exists(sentences.filter(pk=OuterRef("sentence"))))


def audits_holding(project: Project, sentences: QuerySet[Sentence]) -> QuerySet[Audit]:
    holding = AuditItem.objects.filter(is_about(sentences), audit=OuterRef("pk"))
    return Audit.objects.filter(Exists(holding), project=project, is_withdrawn=False)


def models_holding(project: Project, sentences: QuerySet[Sentence]) -> list[TrainedModel]:
    models = project.trainedmodel_set.exclude(folder_name="").filter(is_erased=False).order_by("number")
    return [model for model in models if model_store.has_read(model, sentences)]


def erasure_impact(target: Import | Company, viewer: User) -> Impact:
    """What would go with it."""
    project, selection = target.project, Selection.of(target)
    sentences = selection.sentences()
    labels = _going(project.label_set.filter(is_current=True), target, sentences)
    gold_sets = gold_sets_in(project, gold_folders(selection))
    documents = selection.documents().count()
    given = Q(source=target) if isinstance(target, Import) else Q(company=target)
    predicted = Prediction.objects.filter(imported_in__in=project.import_set.values("pk"))
    predictions = _count(_going(predicted, target, sentences))
    confirmations = _going(project.confirmation_set.filter(is_current=True), target, sentences)
    is_held = documents or predictions or selection.describing()
    held_in = backups.made_since(selection.since()) if is_held else []
    return {
        "documents": documents,
        "sentences": sentences.count(),
        "kept_documents": _kept_count(target, selection) if isinstance(target, Import) else 0,
        "labels": _label_counts(project, viewer, labels),
        "confirmations": _count(confirmations),
        "predictions": predictions,
        "attributes": project.companyattribute_set.filter(given).count(),
        "gold_sets": [gold.number for gold in gold_sets.order_by("number")],
        "models": [model.number for model in models_holding(project, sentences)],
        "audits": [audit.pk for audit in audits_holding(project, sentences)],
        "backups": [path.name for path in held_in],
    }


def _going(
    rows: QuerySet[Any], target: Import | Company, sentences: QuerySet[Sentence]
) -> list[QuerySet[Any]]:
    """Those on the sentences, and those that an import gave to others. Joined by OR, each would be looked up singly."""
    if isinstance(target, Company):  # It has few sentences, so the search starts from them.
        return [rows.filter(sentence__in=sentences)]
    return [rows.filter(is_about(sentences)), rows.filter(~is_about(sentences), imported_in=target)]


def _count(parts: list[QuerySet[Any]]) -> int:
    return sum(part.count() for part in parts)


def _label_counts(project: Project, viewer: User, parts: list[QuerySet[Label]]) -> list[LabelCount]:
    shown = Case(When(blindness.is_blind_to(viewer), then=Value("")), default=F("value"))
    totals = Counter[tuple[str | None, str]]()
    for labels in parts:
        groups = labels.values_list(F("user__username"), shown if project.second_percent else F("value"))
        totals.update({(person, value): count for person, value, count in groups.annotate(count=Count("*"))})
    counts = [
        LabelCount(person=person, value=value, count=count) for (person, value), count in totals.items()
    ]
    return sorted(counts, key=lambda group: (group["person"] or "", group["value"]))


def _kept_count(target: Import, selection: Selection) -> int:
    borrowed = target.duplicate_set.filter(~Exists(selection.documents().filter(pk=OuterRef("document"))))
    return (
        selection.kept_documents().filter(imported_in=target).count()
        + borrowed.values("document").distinct().count()
    )


def unrecorded_duplicates(target: Import) -> int:
    """The first release counted the duplicates in later imports, but did not record which documents they were."""
    later = target.project.import_set.standing().filter(pk__gt=target.pk)
    return ImportedFile.objects.filter(imported_in__in=later, digest="").aggregate(
        total=Sum("duplicates", default=0)
    )["total"]


def left_out_copies(target: Import) -> list[str]:
    """The filings that later imports left out, because this one had them in another form."""
    later = ImportedFile.objects.filter(
        imported_in__in=target.project.import_set.standing().exclude(pk=target.pk)
    )
    copies = [copy for copies in later.values_list("copies", flat=True) for copy in copies if copy["kept_id"]]
    going = Selection.of(target).documents().filter(id__among=[copy["kept_id"] for copy in copies])
    ids = set(going.values_list("id", flat=True))
    return sorted({copy["name"] for copy in copies if copy["kept_id"] in ids})
