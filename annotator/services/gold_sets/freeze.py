"""Freeze a project's labels into a gold set, give it a licence, or discard one that was never used."""

import shutil
import uuid
from collections import Counter, defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef
from django.utils import translation

from annotator.db.locks import lock_project
from annotator.errors import Conflict, NotFound
from annotator.models import (
    CompanyAttribute,
    Event,
    GoldSet,
    Import,
    Job,
    ListEntry,
    Mention,
    Project,
    Sentence,
    SplitAssignment,
    User,
)
from annotator.services import events
from annotator.services.corpus import rows
from annotator.services.gold_sets.draft import Draft, draft_gold_set
from annotator.services.gold_sets.files import Votes, require_not_withdrawn, save_card, saving_files
from annotator.services.gold_sets.namesakes import mark_namesakes
from annotator.services.gold_sets.provenance import TracedConsensus
from annotator.services.labelling import team
from annotator.services.projects import guidelines
from annotator.services.results import causes, sentence_details
from extractor import gold
from extractor.errors import InputError
from extractor.text import attributes


def _gold_rows(draft: Draft[TracedConsensus]) -> list[dict[str, Any]]:
    """With their text, neighbours and provenance. One that has just been erased is missing."""
    found = rows.DocumentNames().apply(draft.labels.labelled_rows(list(draft.splits)))
    neighbours = sentence_details.neighbours(list(found), 1)
    gold_rows = []
    for pk, (before, after) in sorted(neighbours.items()):
        if pk in draft.confirmed:
            found[pk].causes = causes.from_rows(draft.confirmed[pk])
        row = gold.sentence_row(found[pk])
        row.update(id=pk, split=draft.splits[pk], before="".join(before), after="".join(after))
        row.update(draft.labels.provenance(pk))
        gold_rows.append(row)
    return gold_rows


def _companies(gold_rows: list[dict[str, Any]]) -> dict[int, int]:
    """By sentence id."""
    sentences = Sentence.objects.filter(id__among=[row["id"] for row in gold_rows])
    return dict(sentences.exclude(document__company=None).values_list("id", "document__company"))


def _mark_namesakes(gold_rows: list[dict[str, Any]], company_of: dict[int, int]) -> dict[str, str]:
    """Returns the names that a download with customer numbers puts back."""
    namesakes = mark_namesakes(set(company_of.values()))
    for row in gold_rows:
        if marked := namesakes.marked.get(company_of.get(row["id"], 0)):
            row["company"] = marked
    return namesakes.plain


def _add_attributes(gold_rows: list[dict[str, Any]], company_of: dict[int, int]) -> list[int]:
    """Returns the imports that gave them, but for JPX's and EDINET's lists, whose erasure need withdraw nothing."""
    stored = CompanyAttribute.objects.filter(company__among=set(company_of.values())).order_by("name")
    values, sources = defaultdict[int | None, dict[str, str]](dict), set()
    for company, name, value, source in stored.values_list("company", "name", "value", "source"):
        values[company][name] = value
        sources.add(source)
    for row in gold_rows:
        row.update(attributes.as_keys(values[company_of.get(row["id"])]))
    with_text = Mention.objects.filter(imported_in=OuterRef("pk"))
    own_rows = ListEntry.objects.filter(imported_in=OuterRef("pk"), is_published=False)
    confidential = Import.objects.filter(Exists(with_text) | Exists(own_rows), id__among=sources - {None})
    return sorted(confidential.values_list("id", flat=True))


def _people_and_votes(labels: TracedConsensus, ids: list[int]) -> tuple[list[list[str]], Votes]:
    """For each row, the names of those who labelled it, and their votes."""
    usernames = dict(User.objects.values_list("id", "username"))
    labelled_by = [labels.people(pk) for pk in ids]
    pseudonyms = gold.draw_pseudonyms(user for users in labelled_by for user in users)
    votes = Votes(
        names={pseudonym: usernames[user] for user, pseudonym in pseudonyms.items()},
        rows=[labels.votes(pk, pseudonyms) for pk in ids],
    )
    return [sorted(usernames[user] for user in users) for users in labelled_by], votes


def _guideline_versions(
    project: Project, labels: TracedConsensus, gold_rows: list[dict[str, Any]]
) -> list[int]:
    """Those that were followed. Where a row's is unknown, the present one is the best guide to it."""
    versions = labels.guideline_versions(row["id"] for row in gold_rows)
    if any(row["guideline_version"] is None for row in gold_rows):
        versions.add(project.guideline_version)
    return sorted(versions)


def freeze_gold_set(*, project: Project, user: User, name: str = "") -> GoldSet:
    draft = draft_gold_set(project, TracedConsensus)
    if not draft.splits:
        raise InputError("There are no labels to freeze yet.")
    newest = _newest_number(project)
    record = GoldSet(
        project=project,
        user=user,
        name=name or project.name,
        number=newest + 1,
        seed=draft.seed,
        folder_name=uuid.uuid4().hex,
        **draft.summary(),
    )
    gold_rows = _gold_rows(draft)
    company_of = _companies(gold_rows)
    plain_names = _mark_namesakes(gold_rows, company_of)
    described_by = _add_attributes(gold_rows, company_of)
    people, votes = _people_and_votes(draft.labels, [row["id"] for row in gold_rows])
    record.guideline_versions = _guideline_versions(project, draft.labels, gold_rows)
    with saving_files(record, gold_rows, people, votes, plain_names, described_by):
        save_card(record, _card(record, draft, gold_rows, people))
        with transaction.atomic():
            lock_project(project)
            present = Sentence.objects.corpus(project).filter(id__among=draft.splits).count()
            is_erasing = (
                project.erasure_set.exists()
                or project.import_set.filter(pk__in=described_by, is_erased=True).exists()
            )
            if is_erasing or present != len(draft.splits) or _newest_number(project) != newest:
                raise Conflict("An erasure or another gold set got in the way. Try again in a moment.")
            record.save()
            _log(Event.Action.FREEZE, record, user)
            SplitAssignment.objects.bulk_create(
                SplitAssignment(project=project, group=group, split=split)
                for group, split in draft.new_splits.items()
            )
    return record


@transaction.atomic
def set_terms(*, record: GoldSet, user: User, licence: str, licence_url: str, citation: str) -> None:
    """The licence and the citation that its downloads can carry."""
    lock_project(record.project)
    if not GoldSet.objects.filter(pk=record.pk).exists():
        raise NotFound  # It has just been discarded.
    record.refresh_from_db(fields=["is_withdrawn", "licence", "licence_url", "citation"])
    require_not_withdrawn(record)
    if (record.licence, record.licence_url, record.citation) != (licence, licence_url, citation):
        record.licence, record.licence_url, record.citation = licence, licence_url, citation
        record.save(update_fields=["licence", "licence_url", "citation"])
        _log(Event.Action.LICENSE_GOLD_SET, record, user, licence=licence)


def can_discard(record: GoldSet) -> bool:
    """Once it has been downloaded or has scored a model, somebody may rely on its number."""
    scoring = record.project.job_set.active().filter(kind=Job.Kind.EVALUATE, params__gold_set_id=record.pk)
    return not (record.was_exported or record.evaluation_set.exists() or scoring.exists())


def discard_gold_set(*, record: GoldSet, user: User) -> None:
    with transaction.atomic():
        lock_project(record.project)
        if (
            not can_discard(record)
            or not GoldSet.objects.filter(pk=record.pk, was_exported=False).delete()[0]
        ):
            raise Conflict("This gold set has been downloaded or has scored a model, so it is kept.")
        _log(Event.Action.DISCARD_GOLD_SET, record, user)
    shutil.rmtree(record.folder, ignore_errors=True)


def _log(action: Event.Action, record: GoldSet, user: User, **details: str) -> None:
    subject = f"{record.number}. {record.name}"
    events.record(
        project=record.project,
        user=user,
        action=action,
        subject=subject,
        rows=record.size,
        sha256=record.sha256,
        **details,
    )


def _newest_number(project: Project) -> int:
    return project.goldset_set.aggregate(newest=Max("number", default=0))["newest"]


def _card(
    record: GoldSet, draft: Draft[TracedConsensus], gold_rows: list[dict[str, Any]], people: list[list[str]]
) -> str:
    with translation.override("en"):
        guideline = {
            number: guidelines.text_of(record.project, number) for number in record.guideline_versions or ()
        }
    return gold.data_card(
        {
            **draft.summary(),
            "name": record.name,
            "number": record.number,
            "project": record.project.name,
            "created_at": record.created_at.isoformat(timespec="seconds"),
            "sha256": record.sha256,
            "decided_by": Counter(row["decided_by"] for row in gold_rows),
            "strategies": Counter(row["strategy"] for row in gold_rows),
            "people": len({name for names in people for name in names}),
            "agreement": team.agreement_of(record.project, record.user),
            "guideline": guideline,
            "guideline_versions": Counter(row["guideline_version"] for row in gold_rows),
        }
    )
