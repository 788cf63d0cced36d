"""What the queue serves, and to how many people."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotator import inputs
from annotator.errors import explain
from annotator.models import Document, Project, Role, Strategy
from annotator.selectors import search
from annotator.services import projects
from annotator.views.base import Request, action, page, show
from extractor.errors import InputError

EXPLANATIONS = {
    Strategy.TEACH: gettext_lazy(
        "A varied choice of the sentences that the model is unsure of. It learns fastest from these."
    ),
    Strategy.LIKELY: gettext_lazy("The likeliest factors first, to collect many of them quickly."),
    Strategy.WATCHERS: gettext_lazy("The sentences that read most like Economy Watchers comments."),
    Strategy.RANDOM: gettext_lazy("Every sentence has the same chance."),
    Strategy.DOCUMENT: gettext_lazy(
        "Each document from its first sentence to its last. Pick one from any sentence's page."
    ),
}
DATE = forms.DateInput(attrs={"type": "date"})


class QueueForm(forms.ModelForm):
    q = forms.CharField(label=gettext_lazy("Words in the sentence"), required=False, max_length=200)
    company = forms.CharField(label=gettext_lazy("Name or securities code"), required=False, max_length=200)
    date_from = forms.DateField(label=gettext_lazy("From"), required=False, widget=DATE)
    date_to = forms.DateField(label=gettext_lazy("Until"), required=False, widget=DATE)
    document = forms.IntegerField(required=False)

    class Meta:
        model = Project
        fields = [name for name in projects.QUEUE_SETTINGS if name != "scope"]

    def clean_company(self) -> int | None:
        typed = self.cleaned_data["company"]
        found = list(search.companies(self.instance, typed)[:50]) if typed else [None]
        exact = [company for company in found if company and typed in (company.name, company.code)]
        if len(exact or found) != 1:
            raise forms.ValidationError(_("This must match exactly one company."))
        company = (exact or found)[0]
        return company and company.pk

    def changes(self) -> dict[str, Any]:
        scope = inputs.checked(inputs.Scope, self.cleaned_data)
        return {name: self.cleaned_data[name] for name in self.Meta.fields} | {"scope": scope}


@page(Role.OWNER)
def settings(request: Request, project: Project) -> HttpResponse:
    company = project.company_set.filter(pk=project.scope.get("company")).first()
    initial = project.scope | {"company": company and company.name}
    shown = Project.objects.get(pk=project.pk)  # A form writes even invalid input to its instance.
    form = QueueForm(request.POST if request.method == "POST" else None, instance=shown, initial=initial)
    if form.is_valid():
        try:
            projects.update(project=project, user=request.user, **form.changes())
        except InputError as error:
            form.add_error(None, explain(error))
        else:
            messages.success(request, _("The settings have been saved."))
            return redirect("queue", project.pk)
    return show(
        request,
        "projects/queue.html",
        project,
        form=form,
        strategies=[(strategy.value, strategy.label, text) for strategy, text in EXPLANATIONS.items()],
        document=Document.objects.filter(
            imported_in__project=project, pk=project.scope.get("document")
        ).first(),
    )


@action(Role.OWNER)
def narrow(request: Request, project: Project) -> HttpResponse:
    """Send a search, or one document, to the queue."""
    scope = inputs.checked(inputs.Scope, request.POST)
    strategy = Strategy.DOCUMENT if "document" in scope else project.strategy
    projects.update(project=project, user=request.user, scope=scope, strategy=strategy)
    return redirect("label", project.pk)
