"""Freeze a project's labels into a gold set, and start scoring models against one."""

import uuid
from collections import Counter
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import orjson
from django.db import transaction
from django.db.models import BigIntegerField, F, Max
from django.db.models.functions import Coalesce
from django.utils import translation

from annotator.errors import Conflict
from annotator.models import GoldSet, Job, Project, Sentence, SplitAssignment, TrainedModel, User
from annotator.selectors import blindness, consensus, described, rows, team
from annotator.services import gold_files, jobs, model_store, projects, queue
from extractor import gold
from extractor.errors import InputError
from extractor.sentences import LABELS

COMPANY_OR_DOCUMENT = Coalesce(
    "sentence__document__company", -F("sentence__document"), output_field=BigIntegerField()
)
"""One number for what a split keeps together: a company's id, or else a document's, negated."""


@dataclass
class Draft:
    """What a gold set made now would hold."""

    splits: dict[int, str]  # By sentence id.
    labels: consensus.Consensus
    new_splits: dict[str, str]
    seed: int
    awaiting: int
    leaks: int

    def summary(self) -> dict[str, Any]:
        found = Counter(zip(self.splits.values(), map(self.labels.agreed.get, self.splits), strict=True))
        counts = {split: {label: found[split, label] for label in LABELS} for split in gold.SPLITS}
        left_out = {"conflicts": self.labels.conflicts, "awaiting": self.awaiting, "leaks": self.leaks}
        return {"counts": counts, **left_out}


def draft(project: Project) -> Draft:
    found = consensus.of(project, about=COMPANY_OR_DOCUMENT)
    awaiting = {pk for pk in blindness.awaited(project) if pk in found.agreed} - found.ruled
    ids = [pk for pk in found.agreed if pk not in awaiting]
    names = {owner: SplitAssignment.group_of(max(owner, 0), -owner) for owner in set(found.about.values())}
    groups = list(map(names.__getitem__, map(found.about.__getitem__, ids)))
    earlier = dict(project.splitassignment_set.values_list("group", "split"))
    seed = project.pk + len(earlier)  # Not random, so that the counts shown beforehand are the counts made.
    assigned = gold.assign_splits(Counter(groups), earlier, seed)

    splits = dict(zip(ids, map(assigned.__getitem__, groups), strict=True))
    for pk in (leaks := gold.leaks(splits, found.digests)):
        del splits[pk]
    new_splits = {name: split for name, split in assigned.items() if name not in earlier}
    return Draft(splits, found, new_splits, seed, len(awaiting), len(leaks))


def _whole_rows(made: Draft) -> list[dict[str, Any]]:
    """With their text, neighbours and provenance. One that has just been erased is missing."""
    found = rows.DocumentNames().apply(made.labels.labelled_rows(list(made.splits)))
    nearby, whole = described.neighbours(list(found), 1), []
    for pk, provenance in zip(nearby, made.labels.provenance(nearby), strict=True):
        whole.append(row := found[pk].as_row())
        before, after = nearby[pk]
        row.update(id=pk, split=made.splits[pk], before="".join(before), after="".join(after), **provenance)
    return sorted(whole, key=itemgetter("id"))


def freeze(*, project: Project, user: User, name: str = "") -> GoldSet:
    made = draft(project)
    if not made.splits:
        raise InputError("There are no labels to freeze yet.")
    newest = _newest_number(project)
    record = GoldSet(project=project, user=user, name=name or project.name, number=newest + 1, seed=made.seed)
    record.folder_name = uuid.uuid4().hex
    for field, value in made.summary().items():
        setattr(record, field, value)

    whole = _whole_rows(made)
    names, who = dict(User.objects.values_list("id", "username")), made.labels.people()
    people = [sorted(map(names.__getitem__, who.get(row["id"], ()))) for row in whole]
    with gold_files.saving(record, whole, people):
        gold_files.save_card(record, _card(record, made, whole, people))
        with transaction.atomic():
            queue.lock(project)
            present = Sentence.objects.corpus(project).filter(id__among=made.splits).count()
            is_erasing = jobs.active().filter(project=project, kind=Job.Kind.ERASE_COMPANY).exists()
            if is_erasing or present != len(made.splits) or _newest_number(project) != newest:
                raise Conflict("An erasure or another gold set got in the way. Try again in a moment.")
            record.save()
            SplitAssignment.objects.bulk_create(
                SplitAssignment(project=project, group=group, split=split)
                for group, split in made.new_splits.items()
            )
    return record


def _newest_number(project: Project) -> int:
    return project.goldset_set.aggregate(newest=Max("number", default=0))["newest"]


def _card(record: GoldSet, made: Draft, whole: list[dict[str, Any]], people: list[list[str]]) -> str:
    with translation.override("en"):
        guideline = projects.guideline(record.project)
    return gold.data_card(
        {
            **made.summary(),
            "name": record.name,
            "number": record.number,
            "project": record.project.name,
            "created_at": record.created_at.isoformat(timespec="seconds"),
            "sha256": record.sha256,
            "decided_by": Counter(row["decided_by"] for row in whole),
            "strategies": Counter(row["strategy"] for row in whole),
            "people": len({name for names in people for name in names}),
            "agreement": team.agreement_of(record.project),
            "guideline": guideline,
        }
    )


def evaluate(*, gold_set: GoldSet, model: TrainedModel, user: User) -> Job:
    gold_files.check_standing(gold_set)
    return jobs.submit(
        project=gold_set.project,
        kind=Job.Kind.EVALUATE,
        user=user,
        gold_set_id=gold_set.pk,
        model_id=model_store.usable(model).pk,
    )


def compare(*, old: GoldSet, new: GoldSet) -> dict[str, Any]:
    """Most lines are in both versions, byte for byte, and need no parsing."""
    versions = gold_files.read_lines(old), gold_files.read_lines(new)
    shared = set(versions[0]).intersection(versions[1])
    found = gold.difference(
        *([orjson.loads(line) for line in lines if line not in shared] for lines in versions)
    )
    return found | {"same": found["same"] + len(shared)}
