"""One label for each sentence: its ruling, or else its labels where they are unanimous."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from django.db.models import Expression, Field, QuerySet, Value

from annotator.db.queries import columns
from annotator.models import AuditItem, Label, Project, Ruling, Strategy
from annotator.models.labels import is_on_visible_text
from annotator.services.corpus import rows

UNGROUPED = Value(0, Field())  # For an IntegerField, Django would call int() on every row.


def decide(labels: Sequence[tuple[int, str]], rulings: Iterable[tuple[int, str]]) -> dict[int, str]:
    """From (sentence, value) pairs, what each sentence counts as, in the order that they were first labelled."""
    decided, ruled = dict(labels), dict(rulings)
    if len(decided) < len(labels):
        disagreed = {pk for pk, value in labels if value != decided[pk]}
        for pk in disagreed - ruled.keys():
            del decided[pk]
    decided.update(ruled)
    return decided


class Consensus:
    """Everything is by sentence id, and is worked out when first asked for, from one reading of the answers."""

    RULING_FIELDS: tuple[str, ...] = ("sentence", "value", "digest", "group")
    LABEL_FIELDS: tuple[str, ...] = (*RULING_FIELDS, "strategy")

    def __init__(
        self, labels: QuerySet[Label], rulings: QuerySet[Ruling], group: Expression = UNGROUPED
    ) -> None:
        """`group` gives each sentence a number for `groups`, which saves a gold set a second reading."""
        self._labels = columns(labels.annotate(group=group).order_by("id"), self.LABEL_FIELDS)
        self._rulings = columns(rulings.annotate(group=group).order_by("id"), self.RULING_FIELDS)
        self.ruled = set(self._rulings["sentence"])
        self.agreed = decide(list(self._of_labels("value")), self._of_rulings("value"))

    def _of_labels(self, *fields: str) -> Iterable[Any]:
        """Each label's sentence, and these fields."""
        return zip(*(self._labels[field] for field in ("sentence", *fields)), strict=True)

    def _of_rulings(self, *fields: str) -> Iterable[Any]:
        return zip(*(self._rulings[field] for field in ("sentence", *fields)), strict=True)

    @cached_property
    def digests(self) -> dict[int, int]:
        return dict(chain(self._of_labels("digest"), self._of_rulings("digest")))

    @cached_property
    def groups(self) -> dict[int, int]:
        return dict(chain(self._of_labels("group"), self._of_rulings("group")))

    @cached_property
    def validation(self) -> set[int]:
        return {pk for pk, strategy in self._of_labels("strategy") if strategy == Strategy.VALIDATION}

    @cached_property
    def only_confirmed(self) -> set[int]:
        """Labelled only while confirming causes. The model chose each as a factor, so they would teach it to say so."""
        others = {pk for pk, strategy in self._of_labels("strategy") if strategy != Strategy.CAUSES}
        return self.digests.keys() - others - self.ruled

    def labelled_rows(self, ids: list[int]) -> rows.Rows:
        found = rows.by_id(ids)
        for pk, row in found.items():
            row.label = self.agreed[pk]
        return found


def current_rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(is_on_visible_text(project), project=project, is_current=True)


def for_project(project: Project, through: int | None = None) -> Consensus:
    """`through` is the newest label to count."""
    labels = Label.objects.counted(project)
    if through is not None:
        labels = labels.filter(id__lte=through)
    return Consensus(labels, current_rulings(project))


@dataclass
class LabelSplit:
    training: rows.Rows
    validation: rows.Rows
    reserved: set[int]  # Digests of text that measures models, and so is never trained on.


def split_labels(project: Project, through: int | None = None) -> LabelSplit:
    found = for_project(project, through)
    reserved = reserved_digests(project, found)
    validation = found.labelled_rows([pk for pk in found.agreed if pk in found.validation])
    return LabelSplit(_training_rows(found, reserved), validation, reserved)


def recent_training_rows(project: Project, *, after: int, limit: int) -> rows.Rows:
    """What may be trained on among the sentences labelled most lately, since the label `after`."""
    newest = Label.objects.filter(project=project, id__gt=after).order_by("-id")[:limit]
    ids = set(newest.values_list("sentence", flat=True))
    labels = Label.objects.counted(project).filter(sentence__among=ids)
    found = Consensus(labels, current_rulings(project).filter(sentence__among=ids))
    return _training_rows(found, reserved_digests(project, found))


def reserved_digests(project: Project, found: Consensus) -> set[int]:
    """Of the text that measures models, and so is never trained on."""
    in_audits = (
        AuditItem.objects.reserved(project).filter(was_labelled=False).values_list("digest", flat=True)
    )
    return {found.digests[pk] for pk in found.validation} | set(in_audits)


def _training_rows(found: Consensus, reserved: set[int]) -> rows.Rows:
    usable = (pk for pk in found.agreed if pk not in found.only_confirmed)
    return found.labelled_rows([pk for pk in usable if found.digests[pk] not in reserved])
