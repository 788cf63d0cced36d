"""A form of settings saves only what its user changed, and never over what someone else has saved meanwhile."""

from collections.abc import Mapping
from typing import Any

import orjson
from django import forms
from django.utils.translation import gettext as _

from annotator.errors import translate
from annotator.models import Project, User
from annotator.services.projects.settings import update_project
from extractor.errors import InputError
from extractor.text.identity import digest


class ProjectForm(forms.ModelForm):
    """`shown` carries a digest of each setting as it was when the page was drawn."""

    shown = forms.JSONField(required=False, widget=forms.HiddenInput)
    other_settings: tuple[str, ...] = ()  # Those that the page edits beside this form's own fields.

    def __init__(self, data: Any, *, project: Project, **options: Any) -> None:
        # A form writes even invalid input to its instance.
        super().__init__(data, instance=Project.objects.get(pk=project.pk), **options)
        self.project = project
        names = [*(self._meta.fields or ()), *self.other_settings]
        self._stored = _digests({name: getattr(project, name) for name in names})
        self.initial["shown"] = self._stored

    def save_changes(self, user: User, **others: Any) -> bool:
        """Returns whether it did. Otherwise the form has an error, and still holds what was typed."""
        typed = {name: (self.cleaned_data | others)[name] for name in self._stored}
        sent = self.cleaned_data["shown"]
        shown = self._stored | (sent if isinstance(sent, dict) else {})
        edited = {name: value for name, value in _digests(typed).items() if value != shown[name]}
        if clashes := [
            name for name, value in edited.items() if self._stored[name] not in (shown[name], value)
        ]:
            self._report(clashes, shown)
            return False
        try:
            update_project(project=self.project, user=user, **{name: typed[name] for name in edited})
        except InputError as error:
            self.add_error(None, translate(error))
        return not self.errors

    def _report(self, clashes: list[str], shown: dict[str, str]) -> None:
        """Now that the user knows, saving again goes through."""
        known = shown | {name: self._stored[name] for name in clashes}
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["shown"] = orjson.dumps(known).decode()
        message = _(
            "Nothing has been saved: “%(names)s” was changed after you opened this page. "
            "Look at it in another tab, or save again to replace it with yours."
        )
        names = [str(self.fields[name].label) if name in self.fields else _("Narrow it") for name in clashes]
        self.add_error(None, message % {"names": ", ".join(names)})


def _digests(values: Mapping[str, Any]) -> dict[str, str]:
    as_text = {
        name: orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode() for name, value in values.items()
    }
    return {name: f"{digest(text):x}" for name, text in as_text.items()}
