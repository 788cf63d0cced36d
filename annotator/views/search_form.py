"""The form for a search, which also narrows the queue."""

from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator import inputs
from annotator.models import LabelValue, Project
from annotator.services.companies.lookup import find_one_company
from annotator.services.results import scores, search
from annotator.services.results.outcomes import CONFLICT

DATE = forms.DateInput(attrs={"type": "date"})
SCORE: dict[str, Any] = {"required": False, "min_value": 0, "max_value": 1}
ID: dict[str, Any] = {"required": False, "min_value": 1, "max_value": 2**63 - 1, "widget": forms.HiddenInput}


class ScopeForm(forms.Form):
    """With no data, it starts from what the queue is narrowed to."""

    q = forms.CharField(label=_("Words in the sentence"), required=False, max_length=200)
    company = forms.CharField(label=_("Name or securities code"), required=False, max_length=200)
    date_from = forms.DateField(label=_("From"), required=False, widget=DATE)
    date_to = forms.DateField(label=_("Until"), required=False, widget=DATE)
    section = forms.CharField(label=_("Section"), required=False, max_length=200)
    label = forms.ChoiceField(
        label=_("Label"),
        required=False,
        choices=[
            ("", _("All")),
            *LabelValue.choices,
            (CONFLICT, _("Labels disagree")),
            (search.UNLABELLED, _("(none)")),
        ],
    )
    annotator = forms.CharField(label=_("Person"), required=False, max_length=150)
    score_from = forms.FloatField(label=_("Lowest score (0 to 1)"), **SCORE)
    score_to = forms.FloatField(label=_("Highest score (0 to 1)"), **SCORE)
    factors = forms.BooleanField(label=_("Factors only"), required=False)
    extracted = forms.BooleanField(required=False)
    document = forms.IntegerField(**ID)
    extraction = forms.IntegerField(**ID)

    def __init__(self, data: Any, *, project: Project) -> None:
        super().__init__(data)
        self.project = project
        if data is None:
            company = project.company_set.filter(pk=project.scope.get("company")).first()
            self.initial = project.scope | {"company": company and (company.code or company.name)}

    def clean_company(self) -> int | None:
        if not (typed := self.cleaned_data["company"]):
            return None
        if company := find_one_company(self.project, typed):
            return company.pk
        raise forms.ValidationError(_("This must match exactly one company."))

    def clean_extraction(self) -> int | None:
        pk = self.cleaned_data["extraction"]
        if pk and not scores.finished_extractions(self.project).filter(pk=pk).exists():
            raise forms.ValidationError(
                _("That extraction is no longer kept. Search again to use the newest.")
            )
        return pk

    def scope(self) -> search.Scope:
        return inputs.checked(inputs.Scope, self.cleaned_data)


class KeptCondition(NamedTuple):
    name: str
    value: object
    title: object


def kept_conditions(
    project: Project, scope: search.Scope, *, with_label: bool = False
) -> list[KeptCondition]:
    """The conditions that came with a link, and have no field on the page. Each is shown as a box to untick."""
    titles: dict[str, object] = {}
    if "document" in scope:
        document = search.documents(project).filter(pk=scope["document"]).first()
        titles["document"] = _("Only this document: %(name)s") % {"name": document.name if document else "–"}
    if "extraction" in scope:
        extraction = search.extraction_of(project, scope)
        titles["extraction"] = _("Results of: %(name)s") % {"name": extraction.title if extraction else "–"}
    if "extracted" in scope:
        titles["extracted"] = _("Only what the model extracted, whatever people have decided")
    if with_label and "label" in scope:
        titles["label"] = _("Only sentences with no label")
    return [KeptCondition(name, scope.get(name), title) for name, title in titles.items()]
