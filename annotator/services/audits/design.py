"""How an audit was drawn, with the counts from which a reader can work its figures out by hand."""

from collections import Counter, defaultdict
from typing import TypedDict

from django.db.models import Count, Min

from annotator.models import Audit, Verdict
from extractor.audits.plans import Stratum
from extractor.sentences import LABELS


class StratumCounts(Stratum):
    number: int  # From 1.
    reviewed: int
    verdicts: dict[str, int]
    weight: float | None  # How many sentences each verdict stands for.


class DrawnCompany(TypedDict):
    id: int
    name: str
    sentences: int
    reviewed: int
    verdicts: dict[str, int]


class AuditDesign(TypedDict):
    strata: list[StratumCounts]
    companies: list[DrawnCompany]


def audit_design(audit: Audit) -> AuditDesign:
    if audit.kind == Audit.Kind.PRECISION or audit.is_withdrawn:
        return {"strata": [], "companies": []}
    by_group: defaultdict[int, Counter[str]] = defaultdict(Counter)
    verdicts = Verdict.objects.filter(item__audit=audit, is_current=True)
    for group, value, total in verdicts.values_list("item__group", "value").annotate(total=Count("*")):
        by_group[group][value] = total
    strata = [
        _stratum(place, stratum, by_group[place])
        for place, stratum in enumerate(audit.design.get("strata", []))
    ]
    return {"strata": strata, "companies": [] if strata else _companies(audit, by_group)}


def _by_label(verdicts: Counter[str]) -> dict[str, int]:
    return {label: verdicts[label] for label in LABELS}


def _stratum(place: int, stratum: Stratum, verdicts: Counter[str]) -> StratumCounts:
    reviewed = verdicts.total()
    weight = stratum["population"] / reviewed if reviewed else None
    return {
        **stratum,
        "number": place + 1,
        "reviewed": reviewed,
        "verdicts": _by_label(verdicts),
        "weight": weight,
    }


def _companies(audit: Audit, by_group: dict[int, Counter[str]]) -> list[DrawnCompany]:
    """Named through their sentences, since one may have been merged into another."""
    drawn = audit.items.values_list("group").annotate(
        name=Min("sentence__document__company__name"), size=Count("*")
    )
    return [
        {
            "id": pk,
            "name": name or "",
            "sentences": size,
            "reviewed": by_group[pk].total(),
            "verdicts": _by_label(by_group[pk]),
        }
        for pk, name, size in drawn.order_by("name", "group")
    ]
