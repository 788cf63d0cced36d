"""Freezing, comparing and downloading gold sets, and scoring models against them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import GoldSet, Job, Project, Role
from annotator.services.gold_sets.compare import compare_gold_sets
from annotator.services.gold_sets.downloads import checksum_with_names
from annotator.services.gold_sets.draft import preview_gold_set
from annotator.services.gold_sets.evaluate import start_evaluation
from annotator.services.gold_sets.excluded import excluded_since
from annotator.services.gold_sets.freeze import can_discard, discard_gold_set, freeze_gold_set, set_terms
from annotator.services.learning import model_store
from annotator.services.results import sentence_details
from annotator.views.base import Request, action, page, show
from extractor.gold import USUAL_LICENCES, cause_changes

LISTED_CHANGES = 100


@page(Role.REVIEWER)
def gold_set_list(request: Request, project: Project) -> HttpResponse:
    return show(request, "gold_sets/list.html", project, gold_sets=project.goldset_set.order_by("-number"))


@page(Role.REVIEWER)
def preview(request: Request, project: Project) -> HttpResponse:
    summary = preview_gold_set(project)
    size = GoldSet(counts=summary["counts"]).size
    return show(request, "gold_sets/preview.html", project, gold=summary, size=size)


@action(Role.REVIEWER)
def freeze(request: Request, project: Project) -> HttpResponse:
    given = inputs.checked(inputs.NewGoldSet, request.POST)
    return redirect("gold-set", freeze_gold_set(project=project, user=request.user, **given).pk)


@page(Role.REVIEWER, GoldSet)
def detail(request: Request, gold: GoldSet) -> HttpResponse:
    project = gold.project
    evaluations = list(gold.evaluation_set.defer("predictions").select_related("model").order_by("model"))
    scorings = Job.objects.filter(project=project, kind=Job.Kind.EVALUATE, params__gold_set_id=gold.pk)
    return show(
        request,
        "gold_sets/detail.html",
        project,
        gold=gold,
        others=project.goldset_set.filter(is_withdrawn=False).exclude(pk=gold.pk).order_by("-number"),
        models=model_store.all_usable(project),
        evaluations=evaluations,
        sha256_with_names="" if gold.is_withdrawn else checksum_with_names(gold),
        excluded_since=excluded_since(gold),
        usual_licences=USUAL_LICENCES,
        can_discard=can_discard(gold),
        are_comparable=len(evaluations) < 2 or not gold.evaluation_set.filter(predictions=[]).exists(),
        is_flattered=any(evaluation.figures["all"]["trained_on"] for evaluation in evaluations),
        job=scorings.order_by("id").last(),
        is_busy=Job.objects.active().filter(pk__in=scorings).exists(),
    )


@action(Role.OWNER, GoldSet)
def licence(request: Request, gold: GoldSet) -> str:
    set_terms(record=gold, user=request.user, **inputs.checked(inputs.GoldTerms, request.POST))
    return (
        _("The licence and citation are saved.")
        if gold.has_terms
        else _("It now has no licence or citation.")
    )


@action(Role.REVIEWER, GoldSet)
def discard(request: Request, gold: GoldSet) -> HttpResponse:
    discard_gold_set(record=gold, user=request.user)
    messages.success(request, _("The gold set has been discarded. The labels stay."))
    return redirect("gold-sets", gold.project_id)


@action(Role.REVIEWER, GoldSet)
def evaluate(request: Request, gold: GoldSet) -> None:
    chosen = inputs.checked(inputs.GivenModel, request.POST)["model"]
    start_evaluation(
        gold_set=gold, model=get_object_or_404(gold.project.trainedmodel_set, pk=chosen), user=request.user
    )


@page(Role.REVIEWER, GoldSet)
def difference(request: Request, gold: GoldSet) -> HttpResponse:
    given = inputs.Since(data=request.GET)
    other = given.is_valid() and gold.project.goldset_set.filter(pk=given.validated_data["since"]).first()
    if not other or other.is_withdrawn or gold.is_withdrawn:
        return redirect("gold-set", gold.pk)
    old, new = sorted([other, gold], key=lambda version: version.number)
    found = compare_gold_sets(old=old, new=new)
    lists = ([row for _old, row in found["changed"]], found["removed"], found["added"])
    shown = [row for rows in lists for row in rows[:LISTED_CHANGES]]
    titles = sentence_details.titles([row["id"] for row in shown])
    for row in shown:
        row["title"] = titles.get(row["id"])
    return show(
        request,
        "gold_sets/difference.html",
        gold.project,
        old=old,
        new=new,
        limit=f":{LISTED_CHANGES}",
        cause_changes=cause_changes(found),
        **found,
    )
