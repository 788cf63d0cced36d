"""Joining by invitation. Signing in and out are Django's own views."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.errors import Conflict
from annotator.models import User
from annotator.services import accounts


class NewAccountForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User


@login_not_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    found = accounts.find_invitation(secret)
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    if found and request.method == "POST" and (isinstance(request.user, User) or form.is_valid()):
        user = request.user if isinstance(request.user, User) else form.save(commit=False)
        try:
            accounts.accept(invitation=found, user=user)
        except Conflict:
            found = None
        else:
            login(request, user)
            return redirect("project", found.project_id) if found.project_id else redirect("projects")
    return render(
        request, "accounts/invitation.html", {"invitation": found, "form": form}, status=200 if found else 404
    )
