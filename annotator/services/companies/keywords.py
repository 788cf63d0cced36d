"""Company keywords, worked out only for companies that have reached the queue or whose page has been opened."""

import dataclasses
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from annotator.models import Company, Document, Import, Job, Project, QueueItem
from annotator.models.queue import LABEL_LINE
from annotator.services.corpus import analysis, rows
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import KeywordsParams, KeywordsResult
from annotator.services.jobs.runner import Run
from annotator.services.labelling import queue
from extractor.rules.keywords import company_keywords
from extractor.text.analyser import Analyser

JOB_SENTENCES = 5000  # Keeps each job to seconds, so that nothing waits long behind one.
PAUSE = timedelta(seconds=10)
COMPANY_SENTENCES = 400
COMPANY_DOCUMENTS = 40
MIN_COMPANIES = 20
KEPT_KEYWORDS = 50


def _queued_without_keywords() -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(
        line=LABEL_LINE,
        sentence__document__company__isnull=False,
        sentence__document__company__keywords__isnull=True,
    )


def projects_needing_keywords() -> QuerySet[Project]:
    """A large corpus brings new companies for as long as people label, so the job pauses between runs."""
    lately = Job.objects.filter(kind=Job.Kind.KEYWORDS, finished_at__gt=Now() - PAUSE)
    return Project.objects.filter(pk__in=_queued_without_keywords().values("project")).exclude(
        pk__in=lately.values("project")
    )


def request_for(company: Company) -> bool:
    """Have a company's keywords found, if they are not yet. Returns whether they are on their way."""
    if company.keywords is not None:
        return False
    last = Job.objects.filter(params__company_id=company.pk).newest(Job.Kind.KEYWORDS)
    if last is None or last.state == Job.State.DONE:
        last = runner.submit(company.project, Job.Kind.KEYWORDS, KeywordsParams(company_id=company.pk))
    return last.is_active


def _companies_in_order(project: Project, asked_for: int | None) -> list[int]:
    asked = [asked_for] if asked_for and project.company_set.filter(pk=asked_for).exists() else []
    queued = _queued_without_keywords().filter(project=project).order_by("rank")
    # Keywords are what sets a company apart, so one is never read alone.
    others = project.company_set.order_by("-id").values_list("id", flat=True)[:MIN_COMPANIES]
    return list(
        dict.fromkeys([*asked, *queued.values_list("sentence__document__company", flat=True), *others])
    )


def find_keywords(run: Run[KeywordsParams, KeywordsResult]) -> None:
    sentences: rows.Rows = {}
    companies = []
    for pk in _companies_in_order(run.project, run.params.get("company_id")):
        companies.append(pk)
        sentences |= _recent_sentences(run.project, pk)
        if len(sentences) >= JOB_SENTENCES:
            break

    # These are only shown, so they need not wait for janome, which splits almost alike.
    analyser = Analyser("mecab", analysis.user_words(run.project))
    found = company_keywords(list(sentences.values()), analyser, progress=run.progress)
    with run.writing():
        for pk in companies:
            weights = found.get(str(pk), {})
            best = sorted(weights, key=lambda word: -weights[word])[:KEPT_KEYWORDS]
            Company.objects.filter(pk=pk).update(keywords=best)
        queue.invalidate_cards(run.project, sentence__document__company__among=companies)
        run.finish({"companies": len(companies)})


def _recent_sentences(project: Project, company: int) -> rows.Rows:
    visible = Import.objects.filter(project=project).corpus()
    documents = Document.objects.filter(company=company, imported_in__in=visible).order_by("-id")
    found = rows.in_documents(list(documents.values_list("id", flat=True)[:COMPANY_DOCUMENTS]))
    # Every report is read from its top, where the business is described.
    tops = sorted(found, key=lambda pk: found[pk].position)[:COMPANY_SENTENCES]
    return {pk: dataclasses.replace(found[pk], company=str(company)) for pk in tops}


def forget_keywords(project: Project) -> None:
    Company.objects.filter(project=project, keywords__isnull=False).update(keywords=None)
