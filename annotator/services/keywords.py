"""Company keywords, worked out only for companies that have reached the queue or whose page has been opened."""

import dataclasses
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Company, Document, Import, Job, Project, QueueItem
from annotator.models.queue import LABELS
from annotator.selectors import language, rows
from annotator.services import jobs, queue
from annotator.services.jobs import Run
from extractor.rules.keywords import company_keywords
from extractor.text.analyser import Analyser

JOB_SENTENCES = 5000  # Keeps each job to seconds, so that nothing waits long behind one.
REST = timedelta(seconds=10)
COMPANY_SENTENCES = 400
COMPANY_DOCUMENTS = 40
FEWEST_COMPANIES = 20
KEPT_KEYWORDS = 50


def _lacking() -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(
        line=LABELS,
        sentence__document__company__isnull=False,
        sentence__document__company__keywords__isnull=True,
    )


def projects_in_need() -> QuerySet[Project]:
    """A large corpus brings new companies for as long as people label, so the job rests between runs."""
    lately = Job.objects.filter(kind=Job.Kind.KEYWORDS, finished_at__gt=timezone.now() - REST)
    return Project.objects.filter(pk__in=_lacking().values("project")).exclude(
        pk__in=lately.values("project")
    )


def request_for(company: Company) -> bool:
    """Have a company's keywords found, if they are not yet. Returns whether they are on their way."""
    if company.keywords is not None:
        return False
    last = Job.objects.filter(kind=Job.Kind.KEYWORDS, params__company_id=company.pk).order_by("id").last()
    if last is None or last.state == Job.State.DONE:
        last = jobs.submit(project=company.project, kind=Job.Kind.KEYWORDS, company_id=company.pk)
    return last.is_active


def find_keywords(run: Run) -> None:
    next_up = _lacking().filter(project=run.project).order_by("rank")
    sentences: rows.Rows = {}
    companies = []
    asked = list(
        run.project.company_set.filter(pk=run.job.params.get("company_id")).values_list("id", flat=True)
    )
    # Keywords are what sets a company apart, so one is never read alone.
    others = run.project.company_set.order_by("-id").values_list("id", flat=True)[:FEWEST_COMPANIES]
    for pk in dict.fromkeys(
        [*asked, *next_up.values_list("sentence__document__company", flat=True), *others]
    ):
        companies.append(pk)
        sentences |= _recent_sentences(run.project, pk)
        if len(sentences) >= JOB_SENTENCES:
            break

    # These are only shown, so they need not wait for janome, which splits almost alike.
    analyser = Analyser("mecab", language.user_words(run.project))
    found = company_keywords(list(sentences.values()), analyser, progress=run.progress)
    with run.writing():
        for pk in companies:
            weights = found.get(str(pk), {})
            best = sorted(weights, key=weights.__getitem__, reverse=True)[:KEPT_KEYWORDS]
            Company.objects.filter(pk=pk).update(keywords=best)
        queue.redraw_cards(run.project, sentence__document__company__among=companies)
        run.finish(companies=len(companies))


def _recent_sentences(project: Project, company: int) -> rows.Rows:
    visible = Import.objects.filter(project=project).corpus()
    documents = Document.objects.filter(company=company, imported_in__in=visible).order_by("-id")
    found = rows.of_documents(list(documents.values_list("id", flat=True)[:COMPANY_DOCUMENTS]))
    # Every report is read from its top, where the business is described.
    tops = sorted(found, key=lambda pk: found[pk].position)[:COMPANY_SENTENCES]
    return {pk: dataclasses.replace(found[pk], company=str(company)) for pk in tops}
