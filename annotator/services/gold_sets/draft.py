"""What a gold set made now would hold."""

from collections import Counter
from dataclasses import dataclass
from typing import Generic, TypedDict, TypeVar

from django.db.models import F, Field
from django.db.models.functions import Coalesce

from annotator.models import Confirmation, Label, Project, SplitAssignment
from annotator.services.gold_sets.excluded import count_excluded
from annotator.services.labelling import rechecks
from annotator.services.results import blindness, causes
from annotator.services.results.causes import CauseRow
from annotator.services.results.consensus import Consensus, current_rulings
from extractor import gold
from extractor.sentences import FACTOR, LABELS

C = TypeVar("C", bound=Consensus)

COMPANY_OR_DOCUMENT = Coalesce("sentence__document__company", -F("sentence__document"), output_field=Field())
"""One number for what a split keeps together: a company's id, or else a document's, negated."""


class Summary(TypedDict):
    """As the fields of `GoldSet`."""

    counts: dict[str, dict[str, int]]
    causes: gold.CauseCounts
    conflicts: int
    awaiting: int
    rechecking: int
    leaks: int
    excluded_labels: int


@dataclass
class Draft(Generic[C]):
    splits: dict[int, str]  # By sentence id.
    labels: C
    confirmed: dict[int, list[CauseRow]]
    new_splits: dict[str, str]
    seed: int
    conflicts: int
    awaiting: int
    rechecking: int
    leaks: int
    excluded_labels: int

    def summary(self) -> Summary:
        agreed = self.labels.agreed
        found = Counter(zip(self.splits.values(), [agreed[pk] for pk in self.splits], strict=True))
        counts = {split: {label: found[split, label] for label in LABELS} for split in gold.SPLITS}
        marked = gold.count_causes(
            {"label": agreed[pk], "causes": rows} for pk, rows in self.confirmed.items() if pk in self.splits
        )
        factors = sum(labels[FACTOR] for labels in counts.values())
        marked["not_confirmed"] = factors - marked["with_causes"] - marked["with_none"]
        return Summary(
            counts=counts,
            causes=marked,
            conflicts=self.conflicts,
            awaiting=self.awaiting,
            rechecking=self.rechecking,
            leaks=self.leaks,
            excluded_labels=self.excluded_labels,
        )


def preview_gold_set(project: Project) -> Summary:
    return draft_gold_set(project, Consensus).summary()


def draft_gold_set(project: Project, reading: type[C]) -> Draft[C]:
    """`reading` says how much is read of each answer."""
    found = reading(Label.objects.counted(project), current_rulings(project), COMPANY_OR_DOCUMENT)
    # Whether their labels agree so far is not told, so none of them counts as a conflict.
    awaiting = {pk for pk in blindness.awaiting_ids(project) if pk in found.groups} - found.ruled
    rechecking = rechecks.waiting_ids(project) & found.groups.keys()
    unsettled = awaiting | rechecking
    group_of = {pk: found.groups[pk] for pk in found.agreed if pk not in unsettled}
    conflicts = len(found.groups) - len(group_of) - len(unsettled)
    sizes = Counter(group_of.values())
    names = {number: _group_name(number) for number in sizes}

    earlier = dict(project.splitassignment_set.values_list("group", "split"))
    seed = project.pk + len(earlier)  # Not random, so that the counts shown beforehand are the counts made.
    assigned = gold.assign_splits({names[number]: size for number, size in sizes.items()}, earlier, seed)
    split_of = {number: assigned[name] for number, name in names.items()}
    splits = {pk: split_of[number] for pk, number in group_of.items()}
    leaks = gold.leaks(splits, found.digests)
    for pk in leaks:
        del splits[pk]
    return Draft(
        splits=splits,
        labels=found,
        confirmed=causes.confirmed(Confirmation.objects.counted(project)),
        new_splits={group: split for group, split in assigned.items() if group not in earlier},
        seed=seed,
        conflicts=conflicts,
        awaiting=len(awaiting - rechecking),
        rechecking=len(rechecking),
        leaks=len(leaks),
        excluded_labels=count_excluded(project),
    )


def _group_name(number: int) -> str:
    """From a value of `COMPANY_OR_DOCUMENT`."""
    return SplitAssignment.group_of(number) if number > 0 else SplitAssignment.group_of(None, -number)
