"""Sources of suggestions: other models' predictions, and how they score."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotator.models import GoldSet, Job, Project, Role, SuggestionSource
from annotator.services.gold_sets.sources import compare_sources
from annotator.services.learning import model_store
from annotator.services.projects import sources
from annotator.views.base import Request, action, page, paged, show


@page(Role.REVIEWER)
def source_list(request: Request, project: Project) -> HttpResponse:
    return show(
        request,
        "sources/list.html",
        project,
        sources=[sources.summarise(source) for source in project.suggestionsource_set.listed()],
        gold=project.goldset_set.filter(is_withdrawn=False).order_by("number").last(),
    )


@page(Role.REVIEWER, SuggestionSource)
def detail(request: Request, source: SuggestionSource) -> HttpResponse:
    listed = paged(request, sources.predictions_of(source))
    return show(request, "sources/detail.html", source.project, source=sources.summarise(source), page=listed)


@action(Role.OWNER, SuggestionSource)
def delete(request: Request, source: SuggestionSource) -> HttpResponse:
    count = sources.delete_source(source=source, user=request.user)
    message = _("“%(name)s” has been deleted (predictions: %(count)s). The sentences and their labels stay.")
    messages.success(request, message % {"name": source.name, "count": f"{count:,}"})
    return redirect("sources", source.project_id)


@page(Role.REVIEWER, GoldSet)
def on_gold_set(request: Request, gold: GoldSet) -> HttpResponse:
    scorings = gold.project.job_set.filter(kind=Job.Kind.EVALUATE, params__gold_set_id=gold.pk)
    return show(
        request,
        "sources/scores.html",
        gold.project,
        gold=gold,
        comparisons=[] if gold.is_withdrawn else compare_sources(gold),
        models=model_store.all_usable(gold.project),
        job=scorings.order_by("id").last(),
        is_busy=scorings.active().exists(),
    )
