"""One label for each sentence: its ruling, or else its labels where they are unanimous."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

from django.db.models import Func, QuerySet

from annotator.models import AuditItem, Import, Label, Project, Ruling, Strategy
from annotator.selectors import rows


def decide(labels: Sequence[tuple[int, str]], rulings: Iterable[tuple[int, str]]) -> dict[int, str]:
    """From (sentence, value) pairs, what each sentence counts as, in the order that they were first labelled."""
    decided, ruled = dict(labels), dict(rulings)
    if len(decided) < len(labels):
        for pk in {pk for pk, value in labels if value != decided[pk]} - ruled.keys():
            del decided[pk]
    return decided | ruled


class Consensus:
    """Everything is by sentence id, and is worked out when first asked for, from one reading of the answers."""

    def __init__(self, labels: QuerySet[Label], rulings: QuerySet[Ruling], about: Func | None = None) -> None:
        """`about` is one more fact of each sentence, to be read on the way."""
        shared: tuple[Any, ...] = ("sentence", "value", "digest", *([about] if about else []))
        self._labels = list(labels.order_by("id").values_list(*shared, "strategy", "user"))
        self._rulings = list(rulings.order_by("id").values_list(*shared))
        pair = itemgetter(0, 1)
        self.agreed = decide(list(map(pair, self._labels)), map(pair, self._rulings))
        self.ruled = {ruling[0] for ruling in self._rulings}

    def _by_sentence(self, place: int) -> dict[int, Any]:
        return dict(map(itemgetter(0, place), self._labels + self._rulings))

    @cached_property
    def digests(self) -> dict[int, int]:
        return self._by_sentence(2)

    @cached_property
    def about(self) -> dict[int, Any]:
        return self._by_sentence(3)

    @property
    def conflicts(self) -> int:
        return len(self.digests) - len(self.agreed)

    @cached_property
    def validation(self) -> set[int]:
        wanted = Strategy.VALIDATION.value
        return {label[0] for label in self._labels if label[-2] == wanted}

    def people(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for label in self._labels:
            if label[-1]:
                found[label[0]].append(label[-1])
        return found

    def labelled_rows(self, ids: list[int]) -> rows.Rows:
        found = rows.by_id(ids)
        for pk, row in found.items():
            row.label = self.agreed[pk]
        return found

    def provenance(self, ids: Iterable[int]) -> list[dict[str, Any]]:
        strategies = dict(map(itemgetter(0, -2), reversed(self._labels)))  # Of each sentence's first label.
        counts, direct = Counter(map(itemgetter(0), self._labels)), Strategy.DIRECT.value
        found = []
        for pk in ids:
            strategy, votes = strategies.get(pk, direct), counts[pk]
            lone = "imported" if strategy == Strategy.IMPORTED else "single"
            decided_by = "ruling" if pk in self.ruled else "unanimous" if votes > 1 else lone
            found.append({"decided_by": decided_by, "votes": votes, "strategy": strategy})
        return found


def _rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(
        project=project, is_current=True, sentence__imported_in__status=Import.Status.READY
    )


def of(project: Project, through: int | None = None, *, about: Func | None = None) -> Consensus:
    """`through` is the newest label to count."""
    labels = Label.objects.standing(project)
    return Consensus(labels if through is None else labels.filter(id__lte=through), _rulings(project), about)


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
    return _split(project, Consensus(labels, _rulings(project).filter(sentence__among=ids)))[0]
