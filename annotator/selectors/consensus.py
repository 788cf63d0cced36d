"""One label for each sentence: its ruling, or else its labels where they are unanimous."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from annotator.models import AuditItem, Import, Label, Project, Ruling, Strategy
from annotator.selectors import rows


@dataclass
class Consensus:
    """Everything is by sentence id."""

    agreed: dict[int, str] = field(default_factory=dict)  # In the order that they were first labelled.
    conflicts: set[int] = field(default_factory=set)
    ruled: set[int] = field(default_factory=set)
    validation: set[int] = field(default_factory=set)
    digests: dict[int, int] = field(default_factory=dict)
    strategies: dict[int, str] = field(default_factory=dict)
    votes: Counter[int] = field(default_factory=Counter)
    people: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))

    def labelled_rows(self, ids: list[int]) -> rows.Rows:
        found = rows.by_id(ids)
        for pk, row in found.items():
            row.label = self.agreed[pk]
        return found

    def provenance(self, pk: int) -> dict[str, Any]:
        strategy, votes = self.strategies.get(pk, Strategy.DIRECT.value), self.votes[pk]
        lone = "imported" if strategy == Strategy.IMPORTED else "single"
        decided_by = "ruling" if pk in self.ruled else "unanimous" if votes > 1 else lone
        return {"decided_by": decided_by, "votes": votes, "strategy": strategy}


def _rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(
        project=project, is_current=True, sentence__imported_in__status=Import.Status.READY
    )


def gather(labels: QuerySet[Label], rulings: QuerySet[Ruling]) -> Consensus:
    found = Consensus()
    fields = ("sentence", "digest", "value", "strategy", "user")
    for sentence, digest, value, strategy, user in labels.order_by("id").values_list(*fields):
        found.digests[sentence] = digest
        found.strategies.setdefault(sentence, strategy)
        found.votes[sentence] += 1
        if user:
            found.people[sentence].append(user)
        if found.agreed.setdefault(sentence, value) != value:
            found.conflicts.add(sentence)
        if strategy == Strategy.VALIDATION:
            found.validation.add(sentence)
    for sentence, digest, value in rulings.order_by("id").values_list("sentence", "digest", "value"):
        found.agreed[sentence], found.digests[sentence] = value, digest
        found.ruled.add(sentence)
    found.conflicts -= found.ruled
    for sentence in found.conflicts:
        del found.agreed[sentence]
    return found


def of(project: Project, through: int | None = None) -> Consensus:
    """`through` is the newest label to count."""
    labels = Label.objects.standing(project)
    return gather(labels if through is None else labels.filter(id__lte=through), _rulings(project))


@dataclass
class Split:
    training: rows.Rows
    validation: rows.Rows
    reserved: set[int]  # Digests of text that measures models, and so is never trained on.


def _split(project: Project, found: Consensus) -> tuple[rows.Rows, set[int]]:
    drawn = AuditItem.objects.reserved(project).filter(was_labelled=False).values_list("digest", flat=True)
    reserved = {found.digests[pk] for pk in found.validation} | set(drawn)
    return found.labelled_rows([pk for pk in found.agreed if found.digests[pk] not in reserved]), reserved


def split(project: Project, through: int | None = None) -> Split:
    found = of(project, through)
    training, reserved = _split(project, found)
    return Split(
        training, found.labelled_rows([pk for pk in found.agreed if pk in found.validation]), reserved
    )


def recent(project: Project, *, after: int, limit: int) -> rows.Rows:
    """What may be trained on among the sentences labelled most lately, since the label `after`."""
    newest = Label.objects.filter(project=project, id__gt=after).order_by("-id")[:limit]
    ids = set(newest.values_list("sentence", flat=True))
    labels = Label.objects.standing(project).filter(sentence__among=ids)
    return _split(project, gather(labels, _rulings(project).filter(sentence__among=ids)))[0]
