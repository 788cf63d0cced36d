"""The shortcuts behind labelling do what the ORM would."""

import sqlite3
import threading
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.db.models import F
from django.utils import timezone

from annotator.db.queries import compiled, deleting, insert, updating
from annotator.db.sqlite.base import DatabaseWrapper
from annotator.models import Clue, QueueItem, Sentence
from annotator.services.results import consensus, sentence_details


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


def test_neighbours_stop_at_the_ends_of_a_document(project):
    ids, texts = zip(*Sentence.objects.order_by("id").values_list("id", "text")[6:12], strict=True)
    assert sentence_details.neighbours(list(ids), 2) == {
        pk: (list(texts[max(0, place - 2) : place]), list(texts[place + 1 : place + 3]))
        for place, pk in enumerate(ids)
    }


def test_a_ruling_wins_and_otherwise_labels_must_be_unanimous():
    labels = [(3, "factor"), (1, "wrong"), (2, "wrong"), (4, "factor"), (3, "factor"), (2, "factor")]
    labels += [(4, "wrong"), (2, "wrong"), (5, "wrong")]
    decided = consensus.decide(labels, [(6, "factor"), (4, "related"), (5, "factor")])
    assert list(decided.items()) == [
        (3, "factor"),
        (1, "wrong"),
        (4, "related"),
        (5, "factor"),
        (6, "factor"),
    ]


def test_an_sqlite_writer_waits_for_another_until_its_timeout(tmp_path):
    def begin(seconds):
        options = {"transaction_mode": "IMMEDIATE", "timeout": seconds}
        database = DatabaseWrapper(connection.settings_dict | {"NAME": tmp_path / "db", "OPTIONS": options})
        with closing(database):
            database.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
            return database.connection.in_transaction, *database.connection.execute("PRAGMA busy_timeout")

    with closing(sqlite3.connect(tmp_path / "db", check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="locked"):
            begin(0.05)
        (later := threading.Timer(0.1, other.rollback)).start()
        assert begin(60) == (True, (60_000,))
        later.join()
