import json
from collections import Counter
from importlib.resources import files

import pytest

from annotator.models import Label, PracticeSentence, QueueItem, Sentence, Served
from annotator.services.labelling import practice, practice_set
from tests import notes
from tests.annotator.people import run_jobs

SHIPPED = [
    json.loads(line) for line in (files("annotator") / "content/practice.jsonl").read_bytes().splitlines()
]
RIGHT = {row["text"]: row["label"] for row in SHIPPED}


def right_answer(question):
    return RIGHT.get(question["text"]) or notes.label_of(question["text"])


def answer(person, current, label=None, expect=200):
    question = current["question"]
    body = {"round": current["number"], "question": question["key"], "label": label or right_answer(question)}
    return person.post("practice/answers/", expect, **body)


def practise(person, mistakes=0):
    """The replies of one whole round."""
    current, replies = person.post("practice/", 200), []
    while question := current["question"]:
        wrong = "related" if right_answer(question) == "factor" else "factor"
        replies.append(answer(person, current, wrong if len(replies) < mistakes else None))
        current = replies[-1]["round"]
    return replies


def own(replies):
    return {
        reply["question"]["text"]: reply["reason"]
        for reply in replies
        if reply["question"]["text"] not in RIGHT
    }


def add(reviewer, sentence, expect=200, **body):
    return reviewer.call("put", f"/sentences/{sentence['id']}/practice/", expect, **body)


@pytest.fixture
def sentence(project, reviewer):
    """Ruled, and in the project's practice."""
    found = Sentence.objects.filter(text__contains="により").values("id", "text", "document__company").first()
    reviewer.label(found, ruling=True)
    add(reviewer, found, reason="原因と結果がある。")
    return found


def test_the_shipped_set_fills_a_round_with_every_label_and_a_reason_in_each_language(settings):
    assert len(practice_set.shipped_keys()) == practice.ROUND_SIZE
    assert len(RIGHT) == len({row["key"] for row in SHIPPED}) == len(SHIPPED)
    assert min(Counter(RIGHT.values())[label] for label in notes.WORDINGS) >= 10
    assert all(row["reason"][code] for row in SHIPPED for code, _ in settings.LANGUAGES)


def test_a_round_gives_each_answer_only_afterwards_and_is_never_a_label(sentence, owner, annotator):
    before = owner.get("sentences/"), owner.get("gold-sets/preview/")
    assert annotator.post("practice/", 200)["question"].keys() == {
        "key",
        "company",
        "text",
        "before",
        "after",
    }
    replies = practise(annotator, mistakes=3)

    assert [reply["given"] == reply["label"] for reply in replies] == [False] * 3 + [True] * 17
    assert all(reply["reason"] for reply in replies)
    assert own(replies) == {sentence["text"]: "原因と結果がある。"}
    assert annotator.get("practice/")["best"] == {
        "number": 1,
        "total": 20,
        "answered": 20,
        "right": 17,
        "question": None,
    }
    assert (owner.get("sentences/"), owner.get("gold-sets/preview/")) == before
    assert not Label.objects.exists() and not Served.objects.filter(user=annotator.user).exists()


def test_a_second_round_has_other_sentences_and_the_best_is_kept(project, annotator):
    first, second = ({reply["question"]["text"] for reply in practise(annotator, n)} for n in (1, 5))
    assert not first & second
    standing = annotator.get("practice/")
    assert (standing["best"]["right"], standing["latest"]["right"]) == (19, 15)


def test_the_team_page_gives_each_persons_best_round(project, owner, annotator):
    practise(annotator, mistakes=2)
    practise(annotator, mistakes=5)
    best = {person["name"]: person["best_practice"] for person in owner.get("team/")["people"]}
    assert best == {"annotator": {"right": 18, "total": 20}, "owner": None}
    assert "18 / 20" in owner.page("team/")


def test_the_first_answer_stands_and_no_other_question_gives_its_answer_away(project, annotator, reviewer):
    current = annotator.post("practice/", 200)
    assert annotator.post("practice/", 200) == current
    wrong = "wrong" if right_answer(current["question"]) == "factor" else "factor"
    first = answer(annotator, current, wrong)
    assert answer(annotator, current) == first
    assert (first["round"]["answered"], first["round"]["right"]) == (1, 0)

    asked = {current["question"]["key"], first["round"]["question"]["key"]}
    for key in [*(row["key"] for row in SHIPPED if row["key"] not in asked), "own-x", "own-1"]:
        annotator.post("practice/answers/", 409, round=1, question=key, label="factor")
    answer(reviewer, current, expect=404)


def test_a_pass_mark_holds_back_only_annotators_who_have_not_started(project, owner, reviewer, annotator):
    owner.change(pass_mark=80)
    assert reviewer.next()
    for scope in ({}, {"confirming": True}):
        assert annotator.post("next/", 403, **scope)["code"] == "practice"
    assert annotator.get("overview/")["step"] == "practise"
    for screen in ("label/", "causes/"):
        assert annotator.browser.get(annotator.url(screen, root="")).url.endswith("/practice/")

    practise(annotator, mistakes=5)
    assert annotator.get("practice/")["must_pass"]
    assert "Not quite yet" in annotator.page("practice/")
    practise(annotator, mistakes=4)
    annotator.label(annotator.next()[0])
    owner.change(pass_mark=100)
    assert annotator.next()


def test_without_a_mark_it_is_offered_and_an_answer_on_its_way_survives_a_new_mark(project, owner, annotator):
    assert "Practise first" in annotator.page("label/")
    card = annotator.next()[0]
    owner.change(pass_mark=80)
    annotator.label(card)
    assert "Practise first" not in annotator.page("label/")


def test_the_pages_take_a_person_through_a_round(project, annotator):
    page = annotator.submit("practice/start/")
    for place in range(1, 21):
        question = annotator.get("practice/")["latest"]["question"]
        assert question["text"] in page and "Right answer" not in page
        marked = annotator.submit("practice/answer/", round=1, question=question["key"], label="factor")
        assert question["text"] in marked and f"{place} / 20" in marked
        assert ("That is right." in marked) == (right_answer(question) == "factor")
        page = annotator.browser.get(annotator.url("practice/round/", root=""), follow=True).text
    assert "8 / 20" in page and page.count("You answered") == 12


def test_adding_takes_a_ruling_and_a_reason_for_that_ruling(project, reviewer):
    sentence = Sentence.objects.values("id", "text").first()
    assert "ruling first" in add(reviewer, sentence, 409, reason="理由")["detail"]
    reviewer.label(sentence, "wrong", ruling=True)
    assert "Say why" in add(reviewer, sentence, 409)["detail"]
    assert "has changed" in add(reviewer, sentence, 409, reason="理由", label="factor")["detail"]

    assert "Add to practice" in reviewer.page(f"/sentences/{sentence['id']}/")
    for reason in ("初めの理由", "<b>予定の話"):
        reviewer.submit(f"/sentences/{sentence['id']}/practice/add/", reason=reason, label="wrong")
    assert [entry["reason"] for entry in reviewer.get("practice/sentences/")] == ["<b>予定の話"]
    assert "&lt;b&gt;予定の話" in reviewer.page("practice/sentences/")
    for _ in range(2):
        reviewer.call("delete", f"/sentences/{sentence['id']}/practice/", 204)
    assert reviewer.get("practice/sentences/") == []


def test_it_follows_its_ruling_and_drops_a_reason_for_another_answer(sentence, reviewer):
    def entry():
        [found] = reviewer.get("practice/sentences/")
        return found["label"], found["reason"]

    reviewer.label(sentence, "wrong", ruling=True)
    assert entry() == ("wrong", "")
    reviewer.label(sentence, None, ruling=True)
    assert entry() == ("factor", "原因と結果がある。")


def test_a_sentence_that_waits_in_a_recheck_keeps_its_answer_hidden(sentence, reviewer, annotator):
    annotator.post("practice/", 200)
    recheck = reviewer.post("rechecks/", name="見直し", scope={"q": sentence["text"]})["id"]
    assert QueueItem.objects.filter(sentence=sentence["id"]).exists()
    replies = practise(annotator)
    assert (len(replies), own(replies)) == (20, {})
    reviewer.post(f"/rechecks/{recheck}/close/", 200)
    assert own(practise(annotator))


def test_an_erasure_takes_it_at_once_and_a_round_that_had_it_still_ends(sentence, owner, reviewer, annotator):
    practise(reviewer, mistakes=20)
    assert sentence["text"] in reviewer.page("practice/")
    annotator.post("practice/", 200)
    owner.call("delete", f"/companies/{sentence['document__company']}/", 202)

    assert sentence["text"] not in reviewer.page("practice/") + reviewer.page("practice/sentences/")
    replies = practise(annotator)
    assert (len(replies), own(replies)) == (20, {})
    run_jobs()
    assert not PracticeSentence.objects.exists()
