"""Rename and merge companies."""

from django.db import transaction

from annotator.errors import Conflict
from annotator.models import Company, CompanyKey, Document, Event, Job, Project, SplitAssignment, User
from annotator.services import events
from annotator.services.companies.resolver import CompanyResolver
from annotator.services.labelling import queue
from extractor.errors import InputError


def _refuse_during_imports(project: Project) -> None:
    if (
        Job.objects.active()
        .filter(project=project, lane=Job.Lane.FILES)
        .exclude(kind=Job.Kind.INDEX)
        .exists()
    ):
        raise Conflict("Companies cannot be changed while an import or an erasure is under way.")


@transaction.atomic
def rename_company(*, company: Company, name: str) -> None:
    """The old name still leads to the company in later imports."""
    _refuse_during_imports(company.project)
    key, _ = CompanyKey.objects.get_or_create(
        project=company.project, key=CompanyResolver.name_key(name), defaults={"company": company}
    )
    if key.company != company and not (company.code and key.company.code):
        raise Conflict("Another company has this name. Merge the two instead.")
    company.name = name
    company.save(update_fields=["name"])
    queue.invalidate_cards(company.project)


@transaction.atomic
def merge_companies(*, company: Company, into: Company, user: User) -> None:
    _refuse_during_imports(company.project)
    if company == into or company.project_id != into.project_id:
        raise InputError("Choose another company of the same project.")
    Document.objects.filter(company=company).update(company=into)
    CompanyKey.objects.filter(company=company).update(company=into)
    _merge_splits(company, into)
    into.code = into.code or company.code
    into.keywords = None
    into.save(update_fields=["code", "keywords"])
    events.record(
        project=into.project,
        user=user,
        action=Event.Action.MERGE_COMPANIES,
        subject=f"{company.name} → {into.name}",
    )
    if into.project.scope.get("company") == company.pk:
        Project.objects.filter(pk=into.project_id).update(scope=into.project.scope | {"company": into.pk})
    company.delete()
    queue.invalidate_cards(into.project)


def _merge_splits(company: Company, into: Company) -> None:
    """The merged company keeps a split that one of the two had; train if either did, so that nothing leaks."""
    groups = [SplitAssignment.group_of(into.pk), SplitAssignment.group_of(company.pk)]
    assignments = SplitAssignment.objects.filter(project=into.project, group__in=groups)
    split_of = dict(assignments.values_list("group", "split"))
    if splits := [split_of[group] for group in groups if group in split_of]:
        split = "train" if "train" in splits else splits[0]
        SplitAssignment.objects.update_or_create(
            project=into.project, group=groups[0], defaults={"split": split}
        )
