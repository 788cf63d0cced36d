"""The dashboard of drivers, and the companies behind each of its counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.urls import reverse
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.inputs.drivers import Picker
from annotator.inputs.search import MAX_QUERY
from annotator.models import Direction, Driver, Project, Role
from annotator.services.audits.latest import latest_precision
from annotator.services.corpus import attributes
from annotator.services.learning import starters
from annotator.services.results import drivers, periods, quotations, scores, search
from annotator.services.results.affected import AffectedCompanies
from annotator.services.results.cause_table import CauseTable
from annotator.services.results.periods import Period
from annotator.views.base import Request, page, show
from annotator.web import driver_charts

TRENDS = 4
QUARTERS = 8
INDUSTRIES = 40  # JPX has 33.
COMPANIES_A_SIDE = 15
PHRASES = 8


@dataclass
class Picked:
    """What the picker has chosen."""

    driver: str
    words: str  # A search's `q`. They narrow the lists of a driver's page.
    period: Period | None
    attributes: search.Scope
    all_time: CauseTable
    in_period: CauseTable

    @cached_property
    def quarters(self) -> list[Period]:
        return drivers.quarters_in(self.all_time)

    def trends(self, shown: list[str]) -> list[driver_charts.Trend]:
        """Up to the end of the period, which is shown among the quarters that led to it."""
        quarters = [each for each in self.quarters if not self.period or each.number <= self.period.number]
        return driver_charts.trends(
            drivers.by_quarter(self.all_time, quarters[-QUARTERS:]), shown, self.period
        )

    def search_query(self) -> str:
        return urlencode(self.attributes | (self.period.as_conditions() if self.period else {}), doseq=True)


def _picked(request: Request, project: Project) -> Picked:
    try:
        given = inputs.checked(Picker, request.GET)
    except ValidationError as error:
        raise Http404 from error
    chosen: Any = {name: given[name] for name in ("industry", "attribute") if given[name]}
    all_time = drivers.matching(project, request.user, chosen)
    in_period = drivers.within(all_time, given["period"])
    return Picked(given["driver"], given["q"], given["period"], chosen, all_time, in_period)


def _shared_context(project: Project, picked: Picked) -> dict[str, Any]:
    extraction = scores.finished_extractions(project).first()
    return {
        "period": picked.period,
        "periods": periods.with_years([*picked.quarters, *filter(None, [picked.period])]),
        "attribute_choices": attributes.menus(project, picked.attributes),
        "driver_page": reverse("driver", args=[project.pk]),
        "picked": picked.attributes | ({"period": picked.period.key} if picked.period else {}),
        "search_query": picked.search_query(),
        "is_filtered": bool(picked.period or picked.attributes),
        "extraction": extraction,
        "precision": extraction and latest_precision(project, extraction),
        "job": scores.reading_job(project),
    }


@page(Role.VIEWER)
def dashboard(request: Request, project: Project) -> HttpResponse:
    picked = _picked(request, project)
    counts = drivers.count(picked.in_period)
    ranked = [count.driver for count in counts.ranked()]
    by_industry = drivers.by_industry(project, picked.in_period)
    largest = dict(list(by_industry.items())[:INDUSTRIES])
    of_no_company = picked.in_period.where(companies=[0])
    return show(
        request,
        "drivers/dashboard.html",
        project,
        **_shared_context(project, picked),
        companies=counts.companies,
        bars=driver_charts.bars(counts.ranked()),
        trends=picked.trends(ranked[:TRENDS]),
        heat_map=driver_charts.heat_map(largest, ranked),
        outside_heat_map=counts.companies - sum(each.companies for each in largest.values()),
        without_company=len(of_no_company.sentence_ids()),
        sentence_bars=[] if ranked else driver_charts.bars(drivers.count_sentences(of_no_company).ranked()),
        offers_starter=starters.should_offer(project),
    )


@page(Role.VIEWER)
def companies(request: Request, project: Project) -> HttpResponse:
    picked = _picked(request, project)
    of_driver = picked.in_period.where(driver=picked.driver)
    if picked.words:
        worded = search.Results(project, request.user, {"driver": picked.driver, "q": picked.words})
        of_driver = of_driver.where(sentences=worded.ids())
    sides = []
    for direction in Direction:
        table = of_driver.where(direction=direction)
        listed = Paginator(AffectedCompanies(table), COMPANIES_A_SIDE)
        sides.append(
            {
                "direction": direction,
                "page": listed.get_page(request.GET.get(direction)),
                "phrases": quotations.commonest_phrases(table, PHRASES),
            }
        )
    return show(
        request,
        "drivers/companies.html",
        project,
        **_shared_context(project, picked),
        driver=Driver(picked.driver),
        all_drivers=list(Driver),
        companies=drivers.count(picked.in_period).companies,
        words=picked.words,
        max_words=MAX_QUERY,
        trends=[] if picked.words else picked.trends([picked.driver]),
        sides=sides,
    )
