"""The conditions of a search in words, one at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from django.utils.translation import gettext as _

from annotator.models import Company, Direction, Driver, LabelValue, Project
from annotator.services.corpus import attributes
from annotator.services.results import outcomes, search
from annotator.services.results.causes import ARROWS
from annotator.services.results.search import Scope
from extractor.text import query


class Chip(NamedTuple):
    name: str
    value: object
    title: str
    others: Scope  # The search without it.


def in_force(project: Project, scope: Scope) -> list[Chip]:
    given: dict[str, Any] = dict(scope)
    return [
        Chip(name, value, title, cast(Scope, _replaced(given, name, rest)))
        for name in Scope.__annotations__
        if name in given
        for value, title, rest in _parts(project, name, given[name])
    ]


def company_title(company: Company) -> str:
    """With what tells it from another of the same name."""
    return " ".join(filter(None, [company.name, company.code, company.number]))


def _replaced(given: dict[str, Any], name: str, value: object) -> dict[str, Any]:
    others = {other: each for other, each in given.items() if other != name}
    return others | {name: value} if value else others


def _parts(project: Project, name: str, value: Any) -> Iterator[tuple[object, str, object]]:
    """Each part that can be removed by itself: its value, its title, and what is left of the condition."""
    if name == "q":
        clauses = query.parse(value)
        for clause in clauses:
            others = query.as_text(other for other in clauses if other != clause)
            yield query.as_text([clause]), _(" or ").join(map(_term_title, clause)), others
    elif name == "attribute":
        for each in dict.fromkeys(value):
            attribute, wanted = each.split(":", 1)
            rest = [other for other in value if other != each]
            yield each, f"{attributes.title_of(attribute)}: {wanted}", rest
    else:
        yield value, _title(project, name, value), None


def _term_title(term: query.Term) -> str:
    return (_("without “%(word)s”") if term.is_excluded else _("“%(word)s”")) % {"word": term.text}


def _title(project: Project, name: str, value: Any) -> str:
    gone = _("no longer exists")
    match name:
        case "driver":
            return _("Driver") + f": {Driver(value).label}"
        case "direction":
            return f"{ARROWS[value]} {Direction(value).label}"
        case "company":
            company = project.company_set.filter(pk=value, erasure=None).first()
            return _("Company") + f": {company_title(company) if company else gone}"
        case "document":
            document = search.documents(project).filter(pk=value).first()
            return _("Only this document: %(name)s") % {"name": document.title if document else gone}
        case "extraction":
            extraction = search.extraction_of(project, {"extraction": value})
            return _("Results of: %(name)s") % {"name": extraction.title if extraction else gone}
        case "counts_as":
            return _("Label") + f": {LabelValue(value).label}"
        case "label" if value == outcomes.CONFLICT:
            return _("Labels disagree")
        case "label" if value == search.UNLABELLED:
            return _("No person has labelled it")
        case "label":
            return _("Label by people") + f": {LabelValue(value).label}"
        case "date_from":
            return _("From %(date)s") % {"date": value}
        case "date_to":
            return _("Until %(date)s") % {"date": value}
        case "score_from":
            return _("Model's score") + f" ≥ {value:g}"
        case "score_to":
            return _("Model's score") + f" ≤ {value:g}"
        case "factors":
            return _("Factors only")
        case "extracted":
            return _("Only what the model extracted, whatever people have decided")
        case "no_company":
            return _("No company")
    captions = {"industry": _("Industry"), "section": _("Section"), "annotator": _("Labelled by")}
    return f"{captions[name]}: {value}"
