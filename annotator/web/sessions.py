"""Why a browser's session no longer signs it in."""

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotator.models import User

DEACTIVATED = _("Your account has been deactivated. An administrator can reactivate it.")


def is_deactivated(request: HttpRequest) -> bool:
    """Only a browser that was signed in to the account is told."""
    pk = request.session.get(SESSION_KEY)
    return pk is not None and User.objects.filter(pk=pk, is_active=False).exists()
