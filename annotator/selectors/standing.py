"""Where a project stands."""

from typing import Any

from django.db.models import Count

from annotator.models import Import, Job, Label, Project, Role, Strategy, TrainedModel, User
from annotator.selectors import described, scores, search
from extractor.sentences import LABELS

ENOUGH_LABELS = 1000  # Past this, an audit says more than the learning curve does.


def _by_value(labels: Any) -> dict[str, int]:
    counts = dict(labels.values_list("value").annotate(total=Count("*")).order_by())
    return {label: counts.get(label, 0) for label in LABELS}


def overview(project: Project, user: User) -> dict[str, Any]:
    """The counts, the results so far, and the one step that is most worth taking next."""
    standing = Label.objects.filter(project=project, is_current=True)
    labels = _by_value(standing)
    audit = project.audit_set.filter(is_withdrawn=False).order_by("id").last()
    found: dict[str, Any] = {
        "sentences": Import.objects.filter(project=project).corpus().sentence_total(),
        "labels": labels,
        "label_total": sum(labels.values()),
        "mine": standing.filter(user=user).count(),
        "extraction": scores.finished(project).select_related("model").first(),
        "audit": audit,
    }
    return found | {"step": _next_step(project, **found)}


def _next_step(
    project: Project, sentences: int, label_total: int, extraction: Any, audit: Any, **_: Any
) -> str:
    if not sentences:
        return "import" if project.allows(Role.OWNER) else "wait"
    if not project.allows(Role.REVIEWER):
        return "label"
    measured = (
        Job.objects.filter(project=project, kind=Job.Kind.ASSESS, state=Job.State.DONE).order_by("id").last()
    )
    has_levelled = measured and measured.result["learning_curve"]["verdict"] == "levelled"
    steps = {
        "review": audit and audit.is_open,
        "extract": extraction is None,
        "label": not has_levelled and label_total < min(ENOUGH_LABELS, sentences),
        "extract again": extraction and (extraction.model_id != project.model_id or extraction.has_erasures),
        "audit": extraction and not (audit and audit.extraction_id == extraction.pk),
    }
    return next((step for step, is_due in steps.items() if is_due), "freeze")


def comparison(project: Project) -> list[TrainedModel]:
    """The newest models that were trained, and measured, on the very same labels."""
    models = TrainedModel.objects.filter(project=project, labels_through__gt=0, figures__isnull=False)
    rounds = models.values("labels_through").annotate(size=Count("*")).filter(size__gt=1)
    newest = rounds.order_by("-labels_through").values("labels_through")[:1]
    return list(models.filter(labels_through__in=newest).order_by("number"))


def disputes(project: Project, viewer: User) -> list[dict[str, Any]]:
    """The labels that the last check doubted, less those that have been ruled on or changed since."""
    checks = Job.objects.filter(project=project, kind=Job.Kind.DISPUTES, state=Job.State.DONE)
    found = (checks.order_by("id").values_list("result", flat=True).last() or {}).get("disputes", [])
    named = search.sentences(project).filter(id__among=[dispute["sentence"] for dispute in found])
    sentences = {
        row["id"]: row
        for row in described.with_answers(project, viewer, None, list(named.values_list("id", flat=True)))
    }
    return [
        dispute | {"sentence": sentence}
        for dispute in found
        if (sentence := sentences.get(dispute["sentence"]))
        and not sentence["rulings"]
        and {label["value"] for label in sentence["labels"]} == {dispute["label"]}
    ]


def watchers_path(project: Project) -> dict[str, Any]:
    """The steps of Kondo et al.'s section 2.2.3, with the count that survives each."""
    imports = Import.objects.filter(project=project)
    models = TrainedModel.objects.filter(project=project).order_by("number")
    similarity = models.filter(source=TrainedModel.Source.SIMILARITY).last()
    final = models.filter(source=TrainedModel.Source.MIXED).last()
    ranked = Job.objects.filter(project=project, kind=Job.Kind.REFILL, result__strategy=Strategy.WATCHERS)
    return {
        "reference_sentences": imports.reference().sentence_total(),
        "corpus_sentences": imports.corpus().sentence_total(),
        "similarity": similarity and {"model": similarity.number, **similarity.notes},
        "ranking": ranked.order_by("id").values_list("result", flat=True).last(),
        "is_queued": project.strategy == Strategy.WATCHERS,
        "labels": _by_value(Label.objects.standing(project).filter(strategy=Strategy.WATCHERS)),
        "final": final and {"model": final.number, "figures": final.figures, **final.notes},
    }
