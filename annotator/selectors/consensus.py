"""One label for each sentence, from all the labels that stand."""

from dataclasses import dataclass, field

from annotator.models import AuditItem, Label, Project, Strategy
from annotator.selectors import rows


@dataclass
class Consensus:
    agreed: dict[int, str] = field(default_factory=dict)  # Sentence id -> label, in order of first label.
    conflicts: set[int] = field(default_factory=set)
    validation: set[int] = field(default_factory=set)
    digests: dict[int, int] = field(default_factory=dict)

    def labelled_rows(self, ids: list[int]) -> rows.Rows:
        found = rows.by_id(ids)
        for pk, row in found.items():
            row.label = self.agreed[pk]
        return found


def of(project: Project, through: int | None = None) -> Consensus:
    """Unanimous labels; a sentence whose labels disagree has none. `through` is the newest label to count."""
    labels = Label.objects.standing(project).order_by("id")
    if through is not None:
        labels = labels.filter(id__lte=through)
    found = Consensus()
    for sentence, digest, value, strategy in labels.values_list("sentence", "digest", "value", "strategy"):
        found.digests[sentence] = digest
        if found.agreed.setdefault(sentence, value) != value:
            found.conflicts.add(sentence)
        if strategy == Strategy.VALIDATION:
            found.validation.add(sentence)
    for sentence in found.conflicts:
        del found.agreed[sentence]
    return found


@dataclass
class Split:
    training: rows.Rows
    validation: rows.Rows
    reserved: set[int]  # Digests of text that measures models, and so is never trained on.


def split(project: Project, through: int | None = None) -> Split:
    found = of(project, through)
    drawn = AuditItem.objects.filter(audit__project=project, audit__is_withdrawn=False)
    reserved = {found.digests[pk] for pk in found.validation} | set(drawn.values_list("digest", flat=True))
    return Split(
        training=found.labelled_rows([pk for pk in found.agreed if found.digests[pk] not in reserved]),
        validation=found.labelled_rows([pk for pk in found.agreed if pk in found.validation]),
        reserved=reserved,
    )
