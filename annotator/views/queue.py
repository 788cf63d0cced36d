"""What the queue serves, and to how many people."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotator import inputs
from annotator.models import Project, Role, Strategy
from annotator.services.projects.settings import QUEUE_SETTINGS, narrow_queue
from annotator.views.base import Request, action, page, show
from annotator.views.editing import ProjectForm
from annotator.views.search_form import QueueScopeForm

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
    Strategy.DISAGREE: gettext_lazy(
        "The sentences where an imported model, such as an LLM, and the project's model differ. One of them is wrong on each."
    ),
}


class QueueForm(ProjectForm):
    other_settings = ("scope",)

    class Meta:
        model = Project
        fields = [name for name in QUEUE_SETTINGS if name != "scope"]

    def __init__(self, data: Any, *, project: Project) -> None:
        super().__init__(data, project=project)
        self.sources = list(project.suggestionsource_set.listed().values_list("name", flat=True))
        for field, blank in (
            ("suggestion_source", _("The project's model")),
            ("compared_source", _("(none)")),
        ):
            names = filter(None, dict.fromkeys([*self.sources, getattr(project, field)]))
            self.fields[field].widget = forms.Select(choices=[("", blank), *((name, name) for name in names)])


@page(Role.OWNER)
def settings(request: Request, project: Project) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form, narrowing = QueueForm(posted, project=project), QueueScopeForm(posted, project=project)
    if form.is_valid() and narrowing.is_valid() and form.save_changes(request.user, scope=narrowing.scope()):
        messages.success(request, _("The settings have been saved."))
        return redirect("queue", project.pk)
    return show(
        request,
        "projects/queue.html",
        project,
        form=form,
        narrowing=narrowing,
        strategies=[(strategy.value, strategy.label, text) for strategy, text in EXPLANATIONS.items()],
        kept=narrowing.kept(),
    )


@action(Role.OWNER)
def narrow(request: Request, project: Project) -> HttpResponse:
    """Send a search, or one document, to the queue."""
    narrow_queue(project=project, user=request.user, scope=inputs.checked(inputs.Scope, request.POST))
    return redirect("label", project.pk)
