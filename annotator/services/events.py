"""The log of who imported, exported, deleted or changed rights."""

from typing import Any

from annotator.models import Event, Project, User

SUBJECT_LENGTH = 500


def record(
    *, project: Project | None, user: User | None, action: Event.Action, subject: str, **details: Any
) -> Event:
    """Call it in the act's own transaction. Give names and counts, never text: the log outlives the project."""
    return Event.objects.create(
        project=project,
        project_name=project.name if project else "",
        user=user,
        user_name=user.username if user else "",
        action=action,
        subject=subject[:SUBJECT_LENGTH],
        details=details,
    )


def add_details(event: Event, **details: Any) -> None:
    """For what is known only when the act ends."""
    Event.objects.filter(pk=event.pk).update(details=event.details | details)
