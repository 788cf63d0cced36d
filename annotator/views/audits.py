"""Drawing an audit, reviewing it, and its report."""

from collections.abc import Mapping
from typing import TypedDict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.models import Audit, CauseVerdict, Project, Role, Verdict
from annotator.services.audits.cause_report import CauseFigures, CauseMeasure
from annotator.services.audits.cause_verdicts import start_judging_causes
from annotator.services.audits.design import audit_design
from annotator.services.audits.draw import DEFAULT_SIZES, draw_audit, preview_audit
from annotator.services.audits.release import release_verdicts
from annotator.services.audits.report import audit_errors, audit_report
from annotator.services.audits.verdicts import discard_audit, finish_audit
from annotator.services.corpus import sampling
from annotator.services.results import scores
from annotator.views.base import Request, action, page, paged, show
from annotator.views.causes import show_cause_screen
from annotator.views.labelling import show_screen
from extractor.audits import Bounds, Report
from extractor.audits.plans import Measure
from extractor.errors import InputError
from extractor.metrics import CRITERIA
from extractor.sentences import LABELS

EXPLANATIONS = {
    Audit.Kind.PRECISION: gettext_lazy(
        "How much of what was extracted is right? Judge a random sample of the extracted sentences."
    ),
    Audit.Kind.COMPANIES: gettext_lazy(
        "How much was missed? Judge every sentence of a few companies drawn at random."
    ),
    Audit.Kind.STRATIFIED: gettext_lazy(
        "Both, for the whole corpus, from a few hundred sentences spread over high and low scores."
    ),
}
MEASURES: dict[Measure, object] = {
    "precision": gettext_lazy("Precision"),
    "recall": gettext_lazy("Recall"),
    "f1": "F1",
}
CAUSE_MEASURES: dict[CauseMeasure, object] = {
    "spans": gettext_lazy("The phrase is right"),
    "directions": gettext_lazy("Its direction is right"),
    "drivers": gettext_lazy("Its driver is right"),
    "whole": gettext_lazy("All three are right"),
}


@page(Role.REVIEWER)
def audit_list(request: Request, project: Project) -> HttpResponse:
    listed = paged(request, project.audit_set.filter(is_discarded=False).order_by("-id"), size=20)
    return show(
        request,
        "audits/list.html",
        project,
        page=listed,
        audits=[(audit, audit_report(audit)) for audit in listed],
        extractions=scores.finished_extractions(project).filter(has_erasures=False).select_related("model"),
        kinds=[(kind.value, kind.label, text, DEFAULT_SIZES[kind]) for kind, text in EXPLANATIONS.items()],
        seed=sampling.new_seed(),
    )


@page(Role.REVIEWER)
def preview(request: Request, project: Project) -> HttpResponse:
    found: Mapping[str, object]
    try:
        found = preview_audit(project=project, **inputs.checked(inputs.NewAudit, request.GET))
    except InputError as error:
        found = {"error": error}
    except ValidationError:  # Half typed: the browser will point it out.
        found = {}
    return show(request, "audits/_preview.html", project, **found)


@action(Role.REVIEWER)
def draw(request: Request, project: Project) -> HttpResponse:
    given = inputs.checked(inputs.NewAudit, request.POST)
    return redirect("audit", draw_audit(project=project, user=request.user, **given).pk)


class TableLine(TypedDict):
    title: object
    is_lenient: bool
    figures: list[Bounds | None]  # One for each extraction.
    difference: Bounds | None


def _lines(part: Report) -> list[TableLine]:
    """One line of the report's table for each criterion and measure that this kind of audit gives."""
    lines: list[TableLine] = []
    for criterion in CRITERIA:
        for measure, title in MEASURES.items():
            figures = [method[criterion][measure] for method in part["methods"]]
            difference = part["difference"][criterion][measure] if part["difference"] else None
            if figures[0]:
                lines.append(
                    TableLine(
                        title=title, is_lenient=criterion == "lenient", figures=figures, difference=difference
                    )
                )
    return lines


def _cause_lines(figures: CauseFigures) -> list[TableLine]:
    return [
        TableLine(
            title=title,
            is_lenient=False,
            figures=[each[measure] for each in figures["methods"]],
            difference=None,
        )
        for measure, title in CAUSE_MEASURES.items()
    ]


@page(Role.REVIEWER, Audit)
def report(request: Request, audit: Audit) -> HttpResponse:
    found = audit_report(audit)
    apart = [
        (_("Sentences that no model was trained on"), found["not_trained_on"]),
        (_("Sentences that a model was trained on"), found["trained_on"]),
    ]
    return show(
        request,
        "audits/report.html",
        audit.project,
        audit=audit,
        report=found,
        lines=_lines(found),
        cause_lines=found["causes"] and _cause_lines(found["causes"]),
        has_difference=bool(found["difference"]),
        **audit_design(audit),
        tallies=[
            (source, [(label, method["counts"][label], method["shares"][label]) for label in LABELS])
            for source, method in zip(found["extractions"], found["methods"], strict=True)
        ],
        apart=[(title, part["reviewed"], _lines(part)) for title, part in apart if part],
    )


@page(Role.REVIEWER, Audit)
def review(request: Request, audit: Audit) -> HttpResponse:
    done = Verdict.objects.filter(item__audit=audit, user=request.user, is_current=True).count()
    return show_screen(request, audit.project, done=done, scope={"audit": audit.pk}, audit=audit)


@action(Role.REVIEWER, Audit)
def judge_causes(request: Request, audit: Audit) -> HttpResponse:
    start_judging_causes(audit=audit)
    return redirect("review-causes", audit.pk)


@page(Role.REVIEWER, Audit)
def review_causes(request: Request, audit: Audit) -> HttpResponse:
    done = CauseVerdict.objects.filter(item__audit=audit, user=request.user, is_current=True).count()
    return show_cause_screen(request, audit.project, done=done, scope={"audit": audit.pk}, audit=audit)


@page(Role.REVIEWER, Audit)
def errors(request: Request, audit: Audit) -> HttpResponse:
    if audit.is_open or audit.is_withdrawn:
        return redirect("audit", audit.pk)
    listed = paged(request, audit_errors(audit))
    titles = [extraction.title for extraction in audit.extractions]
    found = [(row, list(zip(titles, row["extracted"], strict=True))) for row in listed]
    return show(
        request,
        "audits/errors.html",
        audit.project,
        audit=audit,
        page=listed,
        errors=found,
        reviewed=audit_report(audit)["reviewed"],
    )


@action(Role.REVIEWER, Audit)
def finish(request: Request, audit: Audit) -> None:
    finish_audit(audit=audit)


@action(Role.REVIEWER, Audit)
def release(request: Request, audit: Audit) -> str:
    counts = release_verdicts(audit=audit, user=request.user)
    parts = [_("The verdicts are now labels. The next retrain can use %(usable)s of %(verdicts)s.")]
    if counts["held_back"]:
        parts.append(_("Held back for another audit, or for validation: %(held_back)s."))
    if counts["disputed"]:
        parts.append(_("Waiting for a ruling, because another label disagrees: %(disputed)s."))
    return " ".join(parts) % counts


@action(Role.REVIEWER, Audit)
def discard(request: Request, audit: Audit) -> HttpResponse:
    discard_audit(audit=audit, user=request.user)
    messages.success(request, _("The audit has been discarded."))
    return redirect("audits", audit.project_id)
