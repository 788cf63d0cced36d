"""Freeze a project's labels into a gold set, and start scoring models against one."""

import uuid
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import translation

from annotator.errors import Conflict
from annotator.models import GoldSet, Job, Project, Sentence, SplitAssignment, TrainedModel, User
from annotator.selectors import blindness, consensus, described, rows, team
from annotator.services import gold_files, jobs, model_store, projects, queue
from extractor import gold
from extractor.errors import InputError
from extractor.sentences import LABELS


@dataclass
class Draft:
    """What a gold set made now would hold."""

    rows: list[dict[str, Any]]
    labels: consensus.Consensus
    new_splits: dict[str, str]
    seed: int
    conflicts: int
    awaiting: int
    leaks: int

    def summary(self) -> dict[str, Any]:
        found = Counter((row["split"], row["label"]) for row in self.rows)
        counts = {split: {label: found[split, label] for label in LABELS} for split in gold.SPLITS}
        return {"counts": counts, "conflicts": self.conflicts, "awaiting": self.awaiting, "leaks": self.leaks}


def draft(project: Project) -> Draft:
    found = consensus.of(project)
    awaiting = blindness.awaited(project) & found.agreed.keys() - found.ruled
    ids = sorted(found.agreed.keys() - awaiting)
    owners = Sentence.objects.filter(id__among=ids).values_list("id", "document__company", "document")
    group = {pk: SplitAssignment.group_of(company, document) for pk, company, document in owners}
    earlier = dict(project.splitassignment_set.values_list("group", "split"))
    seed = project.pk + len(earlier)  # Not random, so that the counts shown beforehand are the counts made.
    splits = gold.assign_splits(Counter(group.values()), earlier, seed)

    bare = [{"id": pk, "split": splits[group[pk]], "label": found.agreed[pk]} for pk in ids]
    kept, leaks = gold.drop_leaks(bare, text_of=lambda row: found.digests[row["id"]])
    new_splits = {name: split for name, split in splits.items() if name not in earlier}
    return Draft(kept, found, new_splits, seed, len(found.conflicts), len(awaiting), leaks)


def _whole_rows(made: Draft) -> list[dict[str, Any]]:
    """With their text, neighbours and provenance."""
    ids = [row["id"] for row in made.rows]
    found, (before, after) = rows.DocumentNames().apply(rows.by_id(ids)), described.neighbours(ids, 1)
    return [
        found[pk].as_row()
        | row
        | {"before": "".join(before[pk]), "after": "".join(after[pk])}
        | made.labels.provenance(pk)
        for pk, row in zip(ids, made.rows, strict=True)
        if pk in found  # One that has just been erased is noticed before anything is kept.
    ]


def freeze(*, project: Project, user: User, name: str = "") -> GoldSet:
    made = draft(project)
    if not made.rows:
        raise InputError("There are no labels to freeze yet.")
    newest = _newest_number(project)
    record = GoldSet(project=project, user=user, name=name or project.name, number=newest + 1, seed=made.seed)
    record.folder_name = uuid.uuid4().hex
    for field, value in made.summary().items():
        setattr(record, field, value)

    names = dict(User.objects.values_list("id", "username"))
    people = [sorted(names[pk] for pk in made.labels.people.get(row["id"], ())) for row in made.rows]
    with gold_files.saving(record, _whole_rows(made), people):
        gold_files.save_card(record, _card(record, made, people))
        with transaction.atomic():
            queue.lock(project)
            present = (
                Sentence.objects.corpus(project).filter(id__among=[row["id"] for row in made.rows]).count()
            )
            is_erasing = jobs.active().filter(project=project, kind=Job.Kind.ERASE_COMPANY).exists()
            if is_erasing or present != len(made.rows) or _newest_number(project) != newest:
                raise Conflict("An erasure or another gold set got in the way. Try again in a moment.")
            record.save()
            SplitAssignment.objects.bulk_create(
                SplitAssignment(project=project, group=group, split=split)
                for group, split in made.new_splits.items()
            )
    return record


def _newest_number(project: Project) -> int:
    return project.goldset_set.aggregate(newest=Max("number", default=0))["newest"]


def _card(record: GoldSet, made: Draft, people: list[list[str]]) -> str:
    origins = [made.labels.provenance(row["id"]) for row in made.rows]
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
            "decided_by": Counter(origin["decided_by"] for origin in origins),
            "strategies": Counter(origin["strategy"] for origin in origins),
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
    return gold.difference(gold_files.read_rows(old), gold_files.read_rows(new))
