"""What an annotator is told, and a sentence's history."""

import uuid

import pytest

from annotator.models import Sentence


@pytest.fixture
def card(project, annotator):
    found = annotator.next()[0]
    annotator.label(found, "wrong")
    return found


def comment(person, card, text):
    person.post("comments/", sentence=card["id"], text=text, request_id=uuid.uuid4())


def reply(person, card, text, expect=201, request_id=None):
    person.post(f"/sentences/{card['id']}/replies/", expect, text=text, request_id=request_id or uuid.uuid4())


def told(person):
    return person.get("feedback/")["results"]


def unread(person):
    return person.get("feedback/unread/")["unread"]


def kinds(person, card):
    return [entry["kind"] for entry in person.get(f"/sentences/{card['id']}/history/")["history"]]


def test_a_ruling_that_overrides_a_label_is_told_with_its_reason_until_it_is_taken_back(
    card, annotator, reviewer
):
    reviewer.label(card, "wrong", ruling=True)
    assert told(annotator) == []
    reviewer.label(card, "factor", ruling=True, reason="<b>原因</b>が書かれています")
    (found,) = told(annotator)
    assert (found["label"], found["ruling"]["label"], found["is_unread"]) == ("wrong", "factor", True)
    assert all("Read your feedback" in annotator.page(path) for path in ("", "label/"))
    assert "&lt;b&gt;原因&lt;/b&gt;が書かれています" in annotator.page("feedback/")
    assert unread(annotator) == 0
    reviewer.label(card, None, ruling=True)
    assert told(annotator) == []


def test_a_reply_reaches_those_who_had_commented_once_and_settles_nothing(card, owner, annotator, reviewer):
    reply(reviewer, card, "誰に?", expect=409)
    comment(annotator, card, "迷います")
    request_id = uuid.uuid4()
    for _ in range(2):
        reply(reviewer, card, "前の文を見てください", request_id=request_id)
    comment(owner, card, "後からのコメント")
    assert [each["text"] for each in told(annotator)[0]["comments"]] == ["迷います", "前の文を見てください"]
    assert told(owner) == []
    assert [each["id"] for each in reviewer.next(ruling=True)] == [card["id"]]


def test_what_comes_after_the_reading_stays_unread(card, annotator, reviewer):
    comment(annotator, card, "迷います")
    reply(reviewer, card, "一つ目")
    read_through = told(annotator)[0]["updated_at"]
    reply(reviewer, card, "二つ目")
    assert annotator.post("feedback/unread/", 200, through=read_through) == {"unread": 1}
    assert annotator.post("feedback/unread/", 200) == {"unread": 0}


def test_an_annotator_opens_only_their_own_sentences_and_sees_no_colleagues_label(card, owner, annotator):
    owner.label(card, "related")
    comment(owner, card, "内緒")
    owner.label(card, "factor", ruling=True)
    assert kinds(annotator, card) == ["label", "ruling"]
    assert kinds(owner, card) == ["label", "label", "comment", "ruling"]
    assert "内緒" not in annotator.page(f"/sentences/{card['id']}/")
    other = Sentence.objects.exclude(pk=card["id"]).first()
    annotator.get(f"/sentences/{other.pk}/history/", 404)


def test_a_verdict_enters_the_history_when_its_audit_is_finished(project, owner, reviewer):
    owner.run("extractions/")
    audit = owner.post("audits/", size=3)["id"]
    (card,) = owner.label_all(1, audit=audit)
    assert kinds(reviewer, card) == []
    owner.post(f"/audits/{audit}/finish/", 200)
    assert kinds(reviewer, card) == ["verdict"]
    assert f"/audits/{audit}/" in reviewer.page(f"/sentences/{card['id']}/")


def test_feedback_goes_with_its_text(card, owner, annotator):
    owner.label(card, "factor", ruling=True, reason="理由")
    annotator.page("feedback/")
    owner.call("delete", f"/imports/{owner.get('imports/')['results'][0]['id']}/", 202)
    assert told(annotator) == []
