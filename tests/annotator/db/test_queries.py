"""The shortcuts behind labelling do what the ORM would."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from annotator.db.queries import compiled, deleting, insert, updating
from annotator.models import Clue, QueueItem


def test_a_compiled_query_keeps_awkward_constants_and_takes_its_arguments_as_data(empty_project):
    texts = ["5%s増", "'); --", "\\"]
    for text in texts:
        insert(Clue(project=empty_project, text=text))
    clues = Clue.objects.alias(zero=F("id") % 1).filter(zero=0).values_list("text")
    for text in texts:
        assert compiled(lambda: clues.filter(text=text))() == [(text,)]  # noqa: B023
        assert compiled(lambda given: clues.filter(text=given))(text) == [(text,)]


def test_compiled_writes_touch_only_their_rows(project, owner):
    owner.next()
    first, second, third = QueueItem.objects.order_by("id").values_list("id", flat=True)[:3]
    long_ago = timezone.now() - timedelta(days=1)
    compiled(lambda ids, end: updating(QueueItem.objects.filter(id__among=ids), expires_at=end))(
        [first, second, third], long_ago
    )
    compiled(lambda pk: deleting(QueueItem.objects.filter(pk=pk)))(second)
    lapsed = compiled(lambda now: QueueItem.objects.filter(expires_at__lt=now).order_by("id"))
    assert [(item.pk, item.expires_at) for item in lapsed(timezone.now())] == [
        (first, long_ago),
        (third, long_ago),
    ]
    assert len(lapsed(timezone.now(), limit=1)) == 1
    assert QueueItem.objects.count() == 59
