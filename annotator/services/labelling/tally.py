"""How much a person has labelled. Checks and excluded labels are among it, like any other."""

from datetime import datetime, time, timedelta
from typing import TypedDict
from zoneinfo import ZoneInfo

from django.utils import timezone

from annotator.models import Label, Project, User


class Today(TypedDict):
    count: int
    seconds_left: int  # Until the count starts again.


def today(project: Project, user: User) -> Today:
    """In the person's time zone."""
    now = timezone.localtime(timezone=ZoneInfo(user.time_zone))
    start = datetime.combine(now.date(), time.min, now.tzinfo)
    return Today(
        count=Label.objects.given_by(project, user).filter(created_at__gte=start).count(),
        seconds_left=round((start + timedelta(days=1)).timestamp() - now.timestamp()),
    )
