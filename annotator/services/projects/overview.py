"""A project's home page: its counts, its results so far, and the one step that is most worth taking next."""

from annotator.models import Audit, Extraction, Import, Label, Project, Role, User
from annotator.services.labelling import practice
from annotator.services.labelling.labels import count_by_value
from annotator.services.learning import assessment
from annotator.services.projects.notices import Notices, notices_for
from annotator.services.results import blindness, scores

ENOUGH_LABELS = 1000  # Past this, an audit says more than the learning curve does.


class Counts(Notices):
    sentences: int
    labels: dict[str, int]  # Without those that the viewer may not see yet.
    label_total: int
    mine: int
    step: str


class Overview(Counts):
    extraction: Extraction | None
    audit: Audit | None


def project_overview(project: Project, user: User) -> Overview:
    sentences = Import.objects.filter(project=project).corpus().sentence_total()
    current = Label.objects.counted(project)
    labels = count_by_value(blindness.visible_to(current, project, user))
    label_total = current.count() if project.second_percent else sum(labels.values())
    extraction = scores.finished_extractions(project).select_related("model").first()
    audit = project.audit_set.filter(is_withdrawn=False).order_by("id").last()
    step = _next_step(project, sentences, label_total, extraction, audit)
    return {
        **notices_for(project, user),
        "sentences": sentences,
        "labels": labels,
        "label_total": label_total,
        "mine": Label.objects.given_by(project, user).count(),
        "extraction": extraction,
        "audit": audit,
        "step": "practise" if practice.must_pass(project, user) else step,
    }


def _next_step(
    project: Project, sentences: int, label_total: int, extraction: Extraction | None, audit: Audit | None
) -> str:
    if not sentences:
        return "import" if project.allows(Role.OWNER) else "wait"
    if not project.allows(Role.REVIEWER):
        return "label"
    if audit and audit.is_open:
        return "review"
    if extraction is None:
        return "extract"
    if label_total < min(ENOUGH_LABELS, sentences) and not _has_levelled_off(project):
        return "label"
    if extraction.model_id != project.model_id or extraction.has_erasures:
        return "extract again"
    if audit is None or audit.extraction_id != extraction.pk:
        return "audit"
    return "freeze"


def _has_levelled_off(project: Project) -> bool:
    return assessment.verdict(project, assessment.latest(project)) == "levelled"
