"""A project's settings, guideline, filters and user dictionary."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Job, Project, Role
from annotator.services.erasure import backups
from annotator.services.projects import filters, guidelines
from annotator.services.projects.settings import GENERAL_SETTINGS, replace_dictionary
from annotator.views.base import Request, action, page, show
from annotator.views.editing import ProjectForm

LISTED_WORDS = 2000


class SettingsForm(ProjectForm):
    class Meta:
        model = Project
        fields = GENERAL_SETTINGS
        widgets = {"guideline": forms.Textarea(attrs={"rows": 14})}

    def clean_guideline(self) -> str:
        return guidelines.normalised(self.cleaned_data["guideline"])


@page(Role.OWNER)
def settings(request: Request, project: Project) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = SettingsForm(posted, project=project, initial={"guideline": guidelines.guideline_of(project)})
    version = project.guideline_version
    if form.is_valid() and form.save_changes(request.user):
        messages.success(request, _("The settings have been saved."))
        if project.guideline_version != version:
            news = _(
                "The guideline is now version %(number)s. People who are labelling will be shown what changed."
            )
            messages.success(request, news % {"number": project.guideline_version})
        return redirect("settings", project.pk)
    return show(
        request,
        "projects/settings.html",
        project,
        form=form,
        measurement=project.job_set.newest(Job.Kind.FILTERS),
        backups=[path.name for path in backups.made_since(project.created_at)],
        word_count=project.userword_set.count(),
        words=project.userword_set.order_by("id").values_list("text", flat=True)[:LISTED_WORDS],
    )


@action(Role.OWNER)
def measure_filters(request: Request, project: Project) -> None:
    filters.start_measuring(project=project, user=request.user)


@action(Role.OWNER)
def upload_dictionary(request: Request, project: Project) -> str:
    change = replace_dictionary(project=project, **inputs.checked(inputs.WordList, request.FILES))
    return (
        _(
            "Words in the user dictionary: %(count)s (%(added)s added, %(removed)s removed). The next models will use them."
        )
        % change
    )


@action(Role.OWNER)
def clear_dictionary(request: Request, project: Project) -> str:
    replace_dictionary(project=project, file=None)
    return _("The user dictionary is now empty.")
