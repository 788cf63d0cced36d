"""Freeze a project's labels into a gold set, or discard one that was never used."""

import shutil
import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import BigIntegerField, Exists, F, Max, OuterRef
from django.db.models.functions import Coalesce
from django.utils import translation

from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import (
    CompanyAttribute,
    Confirmation,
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
from annotator.services.gold_sets.files import save_card, saving_files
from annotator.services.labelling import team
from annotator.services.projects.settings import guideline_of
from annotator.services.results import blindness, causes, consensus, sentence_details
from annotator.services.results.causes import CauseRow
from extractor import gold
from extractor.errors import InputError
from extractor.sentences import FACTOR, LABELS
from extractor.text import attributes

COMPANY_OR_DOCUMENT = Coalesce(
    "sentence__document__company", -F("sentence__document"), output_field=BigIntegerField()
)
"""One number for what a split keeps together: a company's id, or else a document's, negated."""


class Summary(TypedDict):
    """As the fields of `GoldSet`."""

    counts: dict[str, dict[str, int]]
    causes: gold.CauseCounts
    conflicts: int
    awaiting: int
    leaks: int


@dataclass
class Draft:
    """What a gold set made now would hold."""

    splits: dict[int, str]  # By sentence id.
    labels: consensus.Consensus
    confirmed: dict[int, list[CauseRow]]
    new_splits: dict[str, str]
    seed: int
    conflicts: int
    awaiting: int
    leaks: int

    def summary(self) -> Summary:
        found = Counter((split, self.labels.agreed[pk]) for pk, split in self.splits.items())
        counts = {split: {label: found[split, label] for label in LABELS} for split in gold.SPLITS}
        factors = (pk for pk in self.splits if self.labels.agreed[pk] == FACTOR)
        marked = gold.count_causes({"label": FACTOR, "causes": self.confirmed.get(pk)} for pk in factors)
        return Summary(
            counts=counts, causes=marked, conflicts=self.conflicts, awaiting=self.awaiting, leaks=self.leaks
        )


def draft_gold_set(project: Project) -> Draft:
    found = consensus.for_project(project, group=COMPANY_OR_DOCUMENT)
    # Whether their labels agree so far is not told, so none of them counts as a conflict.
    awaiting = (blindness.awaiting_ids(project) & found.digests.keys()) - found.ruled
    conflicts = len(found.digests.keys() - found.agreed.keys() - awaiting)
    group_names = {number: _group_name(number) for number in set(found.groups.values())}
    group_of = {pk: group_names[found.groups[pk]] for pk in found.agreed if pk not in awaiting}

    earlier = dict(project.splitassignment_set.values_list("group", "split"))
    seed = project.pk + len(earlier)  # Not random, so that the counts shown beforehand are the counts made.
    assigned = gold.assign_splits(Counter(group_of.values()), earlier, seed)
    splits = {pk: assigned[group] for pk, group in group_of.items()}
    leaks = gold.leaks(splits, found.digests)
    for pk in leaks:
        del splits[pk]
    new_splits = {group: split for group, split in assigned.items() if group not in earlier}
    confirmed = causes.confirmed(Confirmation.objects.counted(project))
    return Draft(splits, found, confirmed, new_splits, seed, conflicts, len(awaiting), len(leaks))


def _group_name(number: int) -> str:
    """From a value of `COMPANY_OR_DOCUMENT`."""
    return SplitAssignment.group_of(number) if number > 0 else SplitAssignment.group_of(None, -number)


def _gold_rows(draft: Draft) -> list[dict[str, Any]]:
    """With their text, neighbours and provenance. One that has just been erased is missing."""
    found = rows.DocumentNames().apply(draft.labels.labelled_rows(list(draft.splits)))
    neighbours = sentence_details.neighbours(list(found), 1)
    provenance = draft.labels.provenance(neighbours)
    gold_rows = []
    for pk, (before, after) in sorted(neighbours.items()):
        if pk in draft.confirmed:
            found[pk].causes = causes.from_rows(draft.confirmed[pk])
        row = gold.sentence_row(found[pk])
        row.update(
            id=pk, split=draft.splits[pk], before="".join(before), after="".join(after), **provenance[pk]
        )
        gold_rows.append(row)
    return gold_rows


def _add_attributes(gold_rows: list[dict[str, Any]]) -> list[int]:
    """Returns the imports that gave them, but for JPX's and EDINET's lists, whose erasure need withdraw nothing."""
    sentences = Sentence.objects.filter(id__among=[row["id"] for row in gold_rows])
    company_of = dict(sentences.exclude(document__company=None).values_list("id", "document__company"))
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


def freeze_gold_set(*, project: Project, user: User, name: str = "") -> GoldSet:
    draft = draft_gold_set(project)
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
    described_by = _add_attributes(gold_rows)
    usernames = dict(User.objects.values_list("id", "username"))
    labelled_by = draft.labels.people()
    people = [sorted(usernames[pk] for pk in labelled_by.get(row["id"], ())) for row in gold_rows]
    with saving_files(record, gold_rows, people, described_by):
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


def _log(action: Event.Action, record: GoldSet, user: User) -> None:
    subject = f"{record.number}. {record.name}"
    events.record(
        project=record.project,
        user=user,
        action=action,
        subject=subject,
        rows=record.size,
        sha256=record.sha256,
    )


def _newest_number(project: Project) -> int:
    return project.goldset_set.aggregate(newest=Max("number", default=0))["newest"]


def _card(record: GoldSet, draft: Draft, gold_rows: list[dict[str, Any]], people: list[list[str]]) -> str:
    with translation.override("en"):
        guideline = guideline_of(record.project)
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
        }
    )
