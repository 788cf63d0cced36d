import datetime
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from extractor.errors import InputError
from extractor.readers import read, read_sentences
from extractor.sentences import Sentence
from tests.extractor.readers.samples import documents, jsonl, labelled, outcome, save, texts

GOLD = [
    Sentence(
        f"第{position}の文。続き ",
        name,
        position,
        "甲社",
        "1234",
        datetime.date(2024, 4, 1),
        "概況",
        2,
        "factor",
    )
    for name in "abc"
    for position in (0, 1, 5)
]


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.permutations(GOLD))
def test_a_gold_set_comes_back_exactly_in_any_order(tmp_path, shuffled):
    found = documents(save(tmp_path, "a.jsonl", jsonl(*(sentence.as_row() for sentence in shuffled))))
    found.sort(key=lambda document: document.name)
    assert [document.identifier for document in found] == ["a", "b", "c"]
    assert [sentence for document in found for sentence in document.sentences] == GOLD


def test_a_finished_document_is_given_before_the_rest_is_read(tmp_path):
    rows = ({"document": index // 2, "position": index, "text": "円安で増収。"} for index in range(6_000))
    shares = []
    first = next(read(save(tmp_path, "a.jsonl", jsonl(*rows)), progress=shares.append))
    assert len(first.sentences) == 2
    assert max(shares) < 0.5


def test_a_doubled_position_is_reported(tmp_path):
    rows = [{"document": "a", "position": 0, "text": text} for text in ("先の文。", "後の文。")]
    found, skipped = outcome(save(tmp_path, "a.jsonl", jsonl(*rows)))
    assert (texts(found), [skip.row for skip in skipped]) == (["先の文。"], [2])


def test_two_companies_may_number_their_documents_alike(tmp_path):
    rows = [{"document": "1", "company": name, "position": 0, "text": "増収。"} for name in ("甲", "乙")]
    rows.append({"document": "1", "position": 1, "text": "減益。"})
    first, second = documents(save(tmp_path, "a.jsonl", jsonl(*rows)))
    assert first.name != second.name
    assert [sentence.company for sentence in second.sentences] == ["乙", "乙"]


def test_other_rows_are_documents_with_distinct_names(tmp_path):
    rows = [{"document": "a", "text": "増収。減益。"}, {"document": "a", "text": "横ばい"}, {"text": "好調"}]
    found = documents(save(tmp_path, "a.jsonl", jsonl(*rows)))
    assert [(document.identifier, len(document.sentences)) for document in found] == [
        ("a", 2),
        ("a", 1),
        ("", 1),
    ]
    assert len({document.name for document in found}) == 3


def test_a_labelled_text_stays_whole(tmp_path):
    path = save(tmp_path, "a.jsonl", jsonl({"text": "増収。円安のため。", "label": "業績要因文"}))
    assert labelled(documents(path)) == [("増収。円安のため。", "factor")]


def test_bad_rows_are_reported_by_number(tmp_path):
    rows = [{"text": {"a": 1}}, {"company": "甲"}, {"text": "長" * 6_000}]
    rows += [{"document": "a", "position": position, "text": "文。"} for position in (-1, 2**31, 1.5)]
    path = save(tmp_path, "a.jsonl", jsonl({"text": "増収。"}) + "\n{broken\n[1]\n" + jsonl(*rows))
    found, skipped = outcome(path)
    assert (texts(found), [skip.row for skip in skipped]) == (["増収。"], list(range(3, 11)))
    with pytest.raises(InputError, match=r"a\.jsonl, row 3"):
        list(read_sentences([path]))


def test_no_field_is_unbounded_or_holds_what_a_database_refuses(tmp_path):
    dirty = "甲\x00\ud800\x07" + "長" * 300
    rows = [
        {"text": "増\x00収\udc00。", "company": dirty, "section": dirty, "document": dirty + end}
        for end in "12"
    ]
    found = documents(
        save(tmp_path, "a.jsonl", "\n".join(json.dumps(row | {"page": float("nan")}) for row in rows))
    )
    assert texts(found) == ["増収。", "増収。"]
    assert found[0].identifier != found[1].identifier
    for value in (found[0].name, found[0].identifier, found[0].company, found[0].sentences[0].section):
        assert value.startswith("甲長")
        assert len(value) == 200


@pytest.mark.parametrize(
    "shape", [lambda rows: jsonl(*rows), json.dumps, lambda rows: json.dumps({"rows": rows})]
)
def test_other_keys_are_recognised_in_any_shape(tmp_path, shape):
    (found,) = documents(
        save(tmp_path, "a.json", shape([{"企業名": "甲社", "Body": "円安で増収。", "日付": 20240401}]))
    )
    assert (found.company, found.date, texts([found])) == (
        "甲社",
        datetime.date(2024, 4, 1),
        ["円安で増収。"],
    )
