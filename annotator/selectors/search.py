"""Find sentences and companies."""

from django.db.models import Count, Prefetch, Q, QuerySet

from annotator.models import Comment, Company, CompanyKey, Import, Label, Project, Sentence, User
from extractor.text.company import company_key
from extractor.text.identity import fold


def sentences(project: Project, query: str = "") -> QuerySet[Sentence]:
    """A substring search, blind to width and case."""
    visible = list(Import.objects.filter(project=project).corpus().values_list("id", flat=True))
    found = Sentence.objects.filter(imported_in__in=visible).order_by("id")
    return found.filter(folded__contains=fold(query)) if query else found


def with_answers(project: Project, found: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """Give each sentence its document, its standing `labels` and its `comments`."""
    labels = Label.objects.standing(project).select_related("user").order_by("id")
    comments = Comment.objects.select_related("user").order_by("id")
    return found.select_related("document__company").prefetch_related(
        Prefetch("label_set", labels, to_attr="labels"), Prefetch("comment_set", comments, to_attr="comments")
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
