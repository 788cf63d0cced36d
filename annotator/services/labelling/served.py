"""An annotator reads only what the queue has served them. An answer to any other sentence would show its text."""

from collections.abc import Iterable

from annotator.db.queries import insert_missing
from annotator.errors import NotFound
from annotator.models import Label, Project, Role, Served, User


def record(user: User, sentence_ids: Iterable[int]) -> None:
    """It outlasts the lease, since an answer may wait in a closed laptop for days."""
    insert_missing(Served, ({"user_id": user.pk, "sentence_id": pk} for pk in sentence_ids))


def require(project: Project, user: User, sentence_id: int) -> None:
    if project.allows(Role.REVIEWER):
        return
    if not any(table.objects.filter(sentence=sentence_id, user=user).exists() for table in (Served, Label)):
        raise NotFound
