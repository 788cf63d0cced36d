"""A company's page, and its brief."""

from typing import Any

from django.http import Http404, HttpResponse
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.inputs.drivers import Comparison
from annotator.models import Company, Role
from annotator.services.companies import keywords
from annotator.services.corpus import attributes
from annotator.services.results import changes, periods, scores, timeline
from annotator.services.results.brief import brief_for
from annotator.views.base import Request, page, paged, show

GRID_QUARTERS = 10
FACTORS_A_PAGE = 25
SHOWN_KEYWORDS = 12


def _comparison(request: Request) -> dict[str, Any]:
    try:
        return inputs.checked(Comparison, request.GET)
    except ValidationError as error:
        raise Http404 from error


def _shared_context(shown: Company) -> dict[str, Any]:
    return {
        "company": shown,
        "attributes": attributes.of_companies([shown.pk]).get(shown.pk, {}),
        "extraction": scores.finished_extractions(shown.project).first(),
        "job": scores.reading_job(shown.project),
    }


@page(Role.VIEWER, Company)
def company(request: Request, shown: Company) -> HttpResponse:
    history = changes.history_of(shown, request.user)
    earlier, later = history.periods_to_compare(**_comparison(request))
    # The grid follows the comparison back in time, so that every quarter can be seen.
    after = sum(quarter.number > later.number for quarter in history.quarters) if later else 0
    quarters = history.quarters[: len(history.quarters) - max(after - GRID_QUARTERS // 2, 0)][-GRID_QUARTERS:]
    return show(
        request,
        "company/detail.html",
        shown.project,
        quarters=quarters,
        grid=history.grid(quarters),
        earlier=earlier,
        later=later,
        periods=periods.with_years([*history.quarters, *filter(None, [earlier, later])]),
        changes=history.changes(earlier, later),
        page=paged(request, timeline.FactorPages(shown, request.user), FACTORS_A_PAGE),
        keywords=_longest(shown.keywords or [])[:SHOWN_KEYWORDS],
        is_waiting=keywords.request_for(shown),
        **_shared_context(shown),
    )


def _longest(words: list[str]) -> list[str]:
    """Without those that are part of another."""
    return [word for word in words if not any(word in other for other in words if other != word)]


@page(Role.VIEWER, Company)
def brief(request: Request, shown: Company) -> HttpResponse:
    found = brief_for(shown, request.user, **_comparison(request))
    return show(
        request,
        "company/brief.html",
        shown.project,
        brief=found,
        source_numbers={source["document"]: number for number, source in enumerate(found["sources"], 1)},
        **_shared_context(shown),
    )
