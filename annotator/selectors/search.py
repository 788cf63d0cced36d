"""Find sentences and companies."""

from typing import Any

from django.db.models import Count, Prefetch, Q, QuerySet

from annotator.models import Comment, Company, CompanyKey, Import, Label, Project, Ruling, Sentence, User
from annotator.selectors import blindness
from extractor.text.company import company_key
from extractor.text.identity import fold

FILTERS = {
    "company": "document__company",
    "document": "document",
    "date_from": "document__date__gte",
    "date_to": "document__date__lte",
}


def sentences(project: Project, q: str = "", **filters: Any) -> QuerySet[Sentence]:
    """In the order of their documents. `q` is a substring, blind to width and case."""
    visible = list(Import.objects.filter(project=project).corpus().values_list("id", flat=True))
    conditions = {FILTERS[name]: value for name, value in filters.items() if value}
    found = Sentence.objects.filter(imported_in__in=visible, **conditions).order_by("id")
    return found.containing(q) if q else found


def with_answers(project: Project, found: QuerySet[Sentence], viewer: User) -> QuerySet[Sentence]:
    """Give each sentence its document, and the `labels`, `rulings` and `comments` that the viewer may see."""
    tables: dict[str, Any] = {
        "label": Label.objects.standing(project),
        "ruling": Ruling.objects.filter(is_current=True),
        "comment": Comment.objects.all(),
    }
    seen = ~blindness.is_blind_to(viewer)
    return found.select_related("document__company").prefetch_related(
        *(
            Prefetch(
                f"{name}_set", answers.filter(seen).select_related("user").order_by("id"), to_attr=f"{name}s"
            )
            for name, answers in tables.items()
        )
    )


def companies(project: Project, query: str = "") -> QuerySet[Company]:
    """By any spelling of the name that has been seen, or by code."""
    ready = Q(document__imported_in__status=Import.Status.READY)
    found = Company.objects.filter(ready, project=project).annotate(documents=Count("document"))
    if query:
        keys = CompanyKey.objects.filter(project=project, key__contains=company_key(query))
        found = found.filter(Q(pk__in=keys.values("company")) | Q(code=fold(query).upper()))
    return found.defer("keywords").order_by("name", "id")


def labels_by(project: Project, user: User) -> QuerySet[Label]:
    """A person's current labels, newest first."""
    mine = Label.objects.standing(project).filter(user=user)
    return mine.select_related("sentence__document__company").order_by("-id")
