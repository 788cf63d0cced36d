"""One label for each sentence: its ruling, or else its labels where they are unanimous."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypedDict

from django.db.models import Expression, QuerySet, Value

from annotator.models import AuditItem, Import, Label, Project, Ruling, Strategy
from annotator.services.corpus import rows

UNGROUPED = Value(0)


class _LabelRow(NamedTuple):
    sentence: int
    value: str
    digest: int
    group: int
    strategy: str
    user: int | None


class _RulingRow(NamedTuple):
    sentence: int
    value: str
    digest: int
    group: int


class Provenance(TypedDict):
    decided_by: str  # "ruling", "unanimous", "single" or "imported"
    votes: int
    strategy: str


def decide(labels: Sequence[tuple[int, str]], rulings: Iterable[tuple[int, str]]) -> dict[int, str]:
    """From (sentence, value) pairs, what each sentence counts as, in the order that they were first labelled."""
    decided, ruled = dict(labels), dict(rulings)
    if len(decided) < len(labels):
        disagreed = {pk for pk, value in labels if value != decided[pk]}
        for pk in disagreed - ruled.keys():
            del decided[pk]
    return decided | ruled


class Consensus:
    """Everything is by sentence id, and is worked out when first asked for, from one reading of the answers."""

    def __init__(
        self, labels: QuerySet[Label], rulings: QuerySet[Ruling], group: Expression = UNGROUPED
    ) -> None:
        """`group` gives each sentence a number for `groups`, which saves a gold set a second reading."""
        label_rows = labels.annotate(group=group).order_by("id").values_list(*_LabelRow._fields)
        ruling_rows = rulings.annotate(group=group).order_by("id").values_list(*_RulingRow._fields)
        self._labels = [_LabelRow._make(row) for row in label_rows]
        self._rulings = [_RulingRow._make(row) for row in ruling_rows]
        self._answers: list[_LabelRow | _RulingRow] = [*self._labels, *self._rulings]
        self.ruled = {ruling.sentence for ruling in self._rulings}
        self.agreed = decide(
            [(label.sentence, label.value) for label in self._labels],
            [(ruling.sentence, ruling.value) for ruling in self._rulings],
        )

    @cached_property
    def digests(self) -> dict[int, int]:
        return {answer.sentence: answer.digest for answer in self._answers}

    @cached_property
    def groups(self) -> dict[int, int]:
        return {answer.sentence: answer.group for answer in self._answers}

    @cached_property
    def validation(self) -> set[int]:
        return {label.sentence for label in self._labels if label.strategy == Strategy.VALIDATION}

    @cached_property
    def only_confirmed(self) -> set[int]:
        """Labelled only while confirming causes. The model chose each as a factor, so they would teach it to say so."""
        others = {label.sentence for label in self._labels if label.strategy != Strategy.CAUSES}
        return self.digests.keys() - others - self.ruled

    def people(self) -> dict[int, list[int]]:
        """The ids of the users who labelled each sentence."""
        found = defaultdict(list)
        for label in self._labels:
            if label.user:
                found[label.sentence].append(label.user)
        return found

    def labelled_rows(self, ids: list[int]) -> rows.Rows:
        found = rows.by_id(ids)
        for pk, row in found.items():
            row.label = self.agreed[pk]
        return found

    def provenance(self, ids: Iterable[int]) -> dict[int, Provenance]:
        first_strategy = {label.sentence: label.strategy for label in reversed(self._labels)}
        votes = Counter(label.sentence for label in self._labels)
        found: dict[int, Provenance] = {}
        for pk in ids:
            strategy = first_strategy.get(pk) or Strategy.DIRECT.value
            if pk in self.ruled:
                decided_by = "ruling"
            elif votes[pk] > 1:
                decided_by = "unanimous"
            else:
                decided_by = "imported" if strategy == Strategy.IMPORTED else "single"
            found[pk] = {"decided_by": decided_by, "votes": votes[pk], "strategy": strategy}
        return found


def current_rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(
        project=project, is_current=True, sentence__imported_in__status=Import.Status.READY
    )


def for_project(project: Project, through: int | None = None, *, group: Expression = UNGROUPED) -> Consensus:
    """`through` is the newest label to count."""
    labels = Label.objects.counted(project)
    if through is not None:
        labels = labels.filter(id__lte=through)
    return Consensus(labels, current_rulings(project), group)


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
