"""Which text an erasure takes. A document stays for as long as an import that is not erased holds it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from annotator.models import (
    Company,
    Document,
    Duplicate,
    Erasure,
    Import,
    ListEntry,
    Mention,
    Project,
    Sentence,
)


@dataclass(frozen=True)
class Selection:
    project: Project
    import_ids: list[int]
    source_id: int | None = None
    company_id: int | None = None

    @classmethod
    def of(cls, target: Import | Company) -> Self:
        if isinstance(target, Company):
            sources = target.document_set.values_list("imported_in", flat=True).distinct()
            return cls(target.project, sorted(sources), company_id=target.pk)
        # An import that was erased earlier may have documents that only this one still holds.
        remains = target.project.import_set.filter(status=Import.Status.READY, is_erased=True)
        lending = remains.filter(
            Exists(Duplicate.objects.filter(imported_in=target, document__imported_in=OuterRef("pk")))
        )
        return cls(
            target.project, sorted({target.pk, *lending.values_list("id", flat=True)}), source_id=target.pk
        )

    @classmethod
    def under_way(cls, erasure: Erasure) -> Self:
        if erasure.source_id is None and erasure.company_id is None:  # The company has gone already.
            return cls(erasure.project, [erasure.bin_id])
        return cls(
            erasure.project, [*erasure.import_ids, erasure.bin_id], erasure.source_id, erasure.company_id
        )

    def holdings(self) -> QuerySet[Duplicate]:
        others = self.project.import_set.standing().exclude(pk=self.source_id or 0)
        return Duplicate.objects.filter(imported_in__in=list(others.values_list("id", flat=True)))

    def _is_going(self, document: str) -> Q:
        going = Q(imported_in__in=self.import_ids)
        if self.source_id and self.holdings().exists():
            going &= ~Q(Exists(self.holdings().filter(document=OuterRef(document))))
        return going

    def documents(self) -> QuerySet[Document]:
        return Document.objects.filter(
            Q(company=self.company_id) if self.company_id else self._is_going("pk")
        )

    def sentences(self) -> QuerySet[Sentence]:
        going = Q(document__company=self.company_id) if self.company_id else self._is_going("document")
        return Sentence.objects.filter(going)

    def kept_documents(self) -> QuerySet[Document]:
        """Of an import: those that another holds too."""
        is_held = Exists(self.holdings().filter(document=OuterRef("pk")))
        return Document.objects.filter(is_held, imported_in__in=self.import_ids if self.source_id else [])

    def describing(self) -> list[int]:
        """The imports that it takes companies' attributes from."""
        if self.company_id:
            own = Q(company=self.company_id)
        elif self.source_id:
            own = Q(imported_in=self.source_id)
        else:
            return []
        mentions = Mention.objects.filter(own).filter(Q(attributes__isnull=False) | ~Q(number=""))
        return sorted(
            mentions.values_list("imported_in", flat=True).union(
                ListEntry.objects.filter(own).values_list("imported_in", flat=True)
            )
        )

    def since(self) -> datetime:
        """When the oldest of it arrived."""
        sources = Import.objects.filter(pk__in=[*self.import_ids, *self.describing()])
        first = sources.aggregate(first=Min("created_at"))["first"]
        return first or self.project.created_at
