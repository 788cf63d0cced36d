"""The form for a search, which also narrows the queue."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.inputs.search import MAX_QUERY
from annotator.models import Company, Direction, Driver, LabelValue, Project, Role
from annotator.services.companies.lookup import find_companies
from annotator.services.results import chips, scores, search
from annotator.services.results.conditions import FOR_REVIEWERS
from annotator.services.results.outcomes import CONFLICT
from annotator.views.base import error_messages
from extractor.text.company import company_key
from extractor.text.identity import fold

DATE = forms.DateInput(attrs={"type": "date"})
SCORE: dict[str, Any] = {"required": False, "min_value": 0, "max_value": 1}
ID: dict[str, Any] = {"required": False, "min_value": 1, "max_value": 2**63 - 1, "widget": forms.HiddenInput}
MAX_CANDIDATES = 50


class ScopeForm(forms.Form):
    """It differs from `inputs.Scope` in two ways.

    `company` is a typed name or code, and `company_id` the id. And `label` is the tag that a row shows, whoever gave
    it, unless `by_people` is ticked.
    """

    q = forms.CharField(label=_("Words in the sentence"), required=False, max_length=MAX_QUERY)
    driver = forms.ChoiceField(
        label=_("Driver"), required=False, choices=[("", _("Any driver")), *Driver.choices]
    )
    direction = forms.ChoiceField(
        label=_("Direction"), required=False, choices=[("", _("Helped or hurt")), *Direction.choices]
    )
    company = forms.CharField(label=_("Name or securities code"), required=False, max_length=200)
    date_from = forms.DateField(label=_("From"), required=False, widget=DATE)
    date_to = forms.DateField(label=_("Until"), required=False, widget=DATE)
    section = forms.CharField(label=_("Section"), required=False, max_length=200)
    label = forms.ChoiceField(
        label=_("Label"),
        required=False,
        choices=[
            ("", _("Any label")),
            *LabelValue.choices,
            (CONFLICT, _("Labels disagree")),
            (search.UNLABELLED, _("No person has labelled it")),
        ],
    )
    by_people = forms.BooleanField(label=_("Only where people gave it"), required=False)
    annotator = forms.CharField(label=_("Labelled by"), required=False, max_length=150)
    score_from = forms.FloatField(label=_("Lowest score (0 to 1)"), **SCORE)
    score_to = forms.FloatField(label=_("Highest score (0 to 1)"), **SCORE)
    factors = forms.BooleanField(label=_("Factors only"), required=False)
    industry = forms.CharField(required=False)
    attribute = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    # These come with a link, and have no control of their own.
    company_id = forms.IntegerField(**ID)
    no_company = forms.BooleanField(required=False, widget=forms.HiddenInput)
    document = forms.IntegerField(**ID)
    extracted = forms.BooleanField(required=False, widget=forms.HiddenInput)
    extraction = forms.IntegerField(**ID)

    def __init__(self, data: Any, *, project: Project, scope: search.Scope | None = None) -> None:
        """With no data, it shows `scope`."""
        super().__init__(data, initial=form_values(scope or {}))
        self.project = project
        self.candidates: list[Company] = []  # Where a typed name fits several.
        if not project.allows(Role.REVIEWER):
            for name in FOR_REVIEWERS:
                del self.fields[name]

    def clean_company(self) -> int | None:
        if not (typed := self.cleaned_data["company"]):
            return None
        found = list(find_companies(self.project, typed)[: MAX_CANDIDATES + 1])
        if not found:
            raise forms.ValidationError(_("No company has that name or code."))
        exact = [
            each
            for each in found
            if company_key(typed) == company_key(each.name)
            or fold(typed) in (fold(each.code), fold(each.number))
        ]
        if len(exact or found) > 1:
            self.candidates = exact or found
            raise forms.ValidationError(_("This must match exactly one company."))
        return (exact or found)[0].pk

    @property
    def has_more_candidates(self) -> bool:
        return len(self.candidates) > MAX_CANDIDATES

    def clean_extraction(self) -> int | None:
        pk = self.cleaned_data["extraction"]
        if pk and not scores.finished_extractions(self.project).filter(pk=pk).exists():
            raise forms.ValidationError(
                _("That extraction is no longer kept. Search again to use the newest.")
            )
        return pk

    def clean(self) -> None:
        given = dict(self.cleaned_data)
        if given.get("company"):
            given["no_company"] = False
        else:
            given["company"] = given.get("company_id")
        if given.get("label") in LabelValue.values and not given.get("by_people"):
            given["counts_as"] = given.pop("label")
        given["attribute"] = given.get("attribute") or []
        try:
            self._scope = inputs.checked(inputs.Scope, given)
        except ValidationError as error:
            self._scope = {}
            raise forms.ValidationError(error_messages(error.detail)) from error

    def scope(self) -> search.Scope:
        """Once it has been validated. A field at fault is left out."""
        return self._scope


class QueueScopeForm(ScopeForm):
    def __init__(self, data: Any, *, project: Project) -> None:
        super().__init__(data, project=project, scope=project.scope)

    def kept(self) -> list[tuple[str, object, str]]:
        """The name, the value and the title of each condition that has no field on the page, but a box to untick."""
        fields = {
            "q",
            "driver",
            "direction",
            "date_from",
            "date_to",
            "section",
            "score_from",
            "score_to",
            "factors",
        }
        return [
            ("company_id" if chip.name == "company" else chip.name, chip.value, chip.title)
            for chip in chips.in_force(self.project, self.project.scope)
            if chip.name not in fields
        ]


def form_values(scope: search.Scope) -> dict[str, Any]:
    """What `ScopeForm` would read as this scope."""
    renamed = {"company": "company_id", "counts_as": "label"}
    values = {renamed.get(name, name): value for name, value in scope.items()}
    return values | {"by_people": True} if scope.get("label") in LabelValue.values else values


def page_query(scope: search.Scope, **options: str) -> str:
    """The search page's query string, with those of `sort` and `group` that are set."""
    return "?" + urlencode(
        form_values(scope) | {name: value for name, value in options.items() if value}, doseq=True
    )
