"""Move documents from one company to another, with all that must follow them."""

from django.db.models import Exists, OuterRef, QuerySet

from annotator.errors import Conflict
from annotator.models import Company, Document, Job, Project, SplitAssignment
from annotator.services.corpus.versions import documents_changed
from annotator.services.labelling import queue


def refuse_during_imports(project: Project) -> None:
    jobs = project.job_set.active().filter(lane=Job.Lane.FILES).exclude(kind=Job.Kind.INDEX)
    if (
        jobs.exists() or project.erasure_set.exists()
    ):  # One that failed is tried again, on the company as it is then.
        raise Conflict("Companies cannot be changed while an import or an erasure is under way.")


def move_documents(
    project: Project, documents: QuerySet[Document], into: Company | None, **fields: object
) -> int:
    owners = set(documents.exclude(company=None).values_list("company", flat=True))
    groups = [SplitAssignment.group_of(pk) for pk in sorted(owners)]
    groups += [
        SplitAssignment.group_of(None, pk)
        for pk in documents.filter(company=None).values_list("id", flat=True)
    ]
    if into:
        owners.add(into.pk)
        _carry_split(project, groups, SplitAssignment.group_of(into.pk))
    else:
        for pk in documents.values_list("id", flat=True):
            _carry_split(project, groups, SplitAssignment.group_of(None, pk))
    moved = documents.update(company=into, **fields)
    Company.objects.filter(pk__in=owners).update(keywords=None)
    documents_changed(project)
    queue.invalidate_cards(project)
    return moved


def _carry_split(project: Project, former: list[str], group: str) -> None:
    """The group keeps a gold sets' split that it or the text had; train if either did, so that nothing leaks."""
    split_of = dict(
        project.splitassignment_set.filter(group__in=[group, *former]).values_list("group", "split")
    )
    if splits := [split_of[each] for each in (group, *former) if each in split_of]:
        split = "train" if "train" in splits else splits[0]
        SplitAssignment.objects.update_or_create(project=project, group=group, defaults={"split": split})


def without_documents(project: Project) -> QuerySet[Company]:
    return Company.objects.filter(~Exists(Document.objects.filter(company=OuterRef("pk"))), project=project)


def unwanted(project: Project) -> QuerySet[Company]:
    """Those without documents, except one that an owner has split off and that is waiting for its first."""
    return without_documents(project).filter(former_codes=[])
