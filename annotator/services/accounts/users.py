"""Passwords, and what an administrator can do to an account. `by` is None for a command run on the server."""

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse

from annotator.errors import Conflict
from annotator.models import Event, Identity, Invitation, User
from annotator.services import events
from annotator.services.accounts import throttle
from extractor.errors import InputError


def log(action: Event.Action, user: User, by: User | None, **details: object) -> None:
    events.record(project=None, user=by, action=action, subject=user.username, **details)


def confirm_password(*, user: User, password: str) -> None:
    """Before a change that someone at an unattended screen must not make."""
    with throttle.attempt(f"account {user.pk}"):
        if not user.check_password(password):
            raise InputError("That is not your current password.")


@transaction.atomic
def set_password(*, user: User, password: str) -> None:
    """Every session of theirs ends, since a session is tied to the password's hash. Tokens stay."""
    unchanged = User.objects.filter(pk=user.pk, password=user.password)
    user.set_password(password)
    if not unchanged.update(password=user.password):
        raise Conflict("The password has just been changed or reset by someone else.")
    log(Event.Action.SET_PASSWORD, user, user)


@transaction.atomic
def reset_password(*, user: User, by: User | None) -> str:
    """Close every way into the account, and give the path of a link that sets a new password once."""
    if user == by:
        raise Conflict("Change your own password on your account page.")
    require_active(user)
    user.set_unusable_password()
    Identity.objects.filter(user=user).delete()
    _revoke_access(user)
    log(Event.Action.RESET_PASSWORD, user, by)
    return reverse("new-password", args=[user.pk, default_token_generator.make_token(user)])


def find_reset(pk: int, secret: str) -> User | None:
    user = User.objects.filter(pk=pk, is_active=True).first()
    return user if default_token_generator.check_token(user, secret) else None


def require_active(user: User) -> None:
    if not user.is_active:
        raise Conflict(
            "The account %(name)s is deactivated. An administrator can reactivate it.", name=user.username
        )


@transaction.atomic
def change_rights(
    *, user: User, by: User | None, is_active: bool | None = None, is_superuser: bool | None = None
) -> None:
    """None leaves a right as it is. Labels and memberships stay, whatever happens."""
    # Locked, or two administrators could dismiss each other at once.
    administrators = User.objects.filter(is_superuser=True, is_active=True).select_for_update(no_key=True)
    is_the_last = list(administrators.order_by("pk")) == [user]
    if is_the_last and (is_active is False or is_superuser is False):
        raise Conflict("This is the last administrator. Appoint another first.")
    user.refresh_from_db()
    if is_superuser is not None and is_superuser != user.is_superuser:
        _set_administrator(user, is_superuser, by)
    if is_active is not None and is_active != user.is_active:
        _set_active(user, is_active, by)


def _set_administrator(user: User, is_superuser: bool, by: User | None) -> None:
    user.is_superuser = is_superuser
    user.save(update_fields=["is_superuser"])
    if not is_superuser:  # A link that they made must not let them back in.
        Invitation.objects.filter(invited_by=user).delete()
    log(Event.Action.GRANT_ADMINISTRATOR if is_superuser else Event.Action.REVOKE_ADMINISTRATOR, user, by)


def _set_active(user: User, is_active: bool, by: User | None) -> None:
    user.is_active = is_active
    user.save(update_fields=["is_active"])
    if not is_active:
        _revoke_access(user)
    log(Event.Action.REACTIVATE if is_active else Event.Action.DEACTIVATE, user, by)


def _revoke_access(user: User) -> None:
    """End their sessions, tokens, invitations and reset links for good: reactivating brings none back."""
    user.session_epoch += 1
    if not user.has_usable_password():
        user.set_unusable_password()  # It is random, and a reset link is tied to it.
    user.save(update_fields=["session_epoch", "password"])
    user.apitoken_set.all().delete()
    Invitation.objects.filter(invited_by=user).delete()


def set_time_zone(*, user: User, time_zone: str) -> None:
    user.time_zone = time_zone
    user.save(update_fields=["time_zone"])
