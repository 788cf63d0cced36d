"""Only what a person said is a label, and any other is reported."""

import json

import pytest

from extractor.readers import Columns, preview, read_sentences
from tests.extractor.readers.samples import csv_text, documents, jsonl, labelled, outcome, save, xlsx

A, B, C = "円安で増収。", "来月また訪問する。", "原料高で減益。"


def chose(label, control="label", **more):
    return {"result": [{"from_name": control, "type": "choices", "value": {"choices": [label]}}], **more}


def read_rows(tmp_path, rows, form="jsonl"):
    """The labels of some rows, and what was reported."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = [names, *([row.get(name, "") for name in names] for row in rows)]
    content = {"jsonl": jsonl(*rows), "json": json.dumps(rows), "csv": csv_text(table)}.get(form)
    found, skipped = outcome(save(tmp_path, f"a.{form}", content or xlsx({"rows": table})))
    return labelled(found), [str(skip.error) for skip in skipped]


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx"])
def test_a_models_label_is_read_only_once_a_person_has_checked_it(tmp_path, form):
    marks = [("model", 0.9), ("", 0), ("some-llm", ""), ("Person", 0.2), ("", "")]
    rows = [
        {"text": A, "label": "factor", "label_source": source, "p_factor": score} for source, score in marks
    ]
    labels, (report,) = read_rows(tmp_path, rows, form)
    assert [label for _, label in labels] == [None, None, None, "factor", "factor"]
    assert "rows: 3" in report
    assert "label_source" in report


def test_a_models_rows_are_seen_however_far_down_and_whatever_columns_were_chosen(tmp_path):
    rows = [{"text": A, "label": "factor"}] * 300
    rows += [
        {"text": B, "label": "factor", "p_factor": 0.6},
        {"text": C, "label": "factor", "answer": "reject"},
    ]
    assert read_rows(tmp_path, rows)[0][-3:] == [(A, "factor"), (B, None), (C, None)]
    path = save(tmp_path, "a.csv", csv_text([["text", "label", "label_source"], [A, "factor", "model"]]))
    assert labelled(outcome(path, columns={"": Columns(text=0, label=1)})[0]) == [(A, None)]


@pytest.mark.parametrize("form", ["jsonl", "csv"])
@pytest.mark.parametrize("name", ["predicted_label", "予測", "ラベル（AI）"])
def test_a_column_of_predictions_is_reported(tmp_path, form, name):
    labels, (report,) = read_rows(tmp_path, [{"text": A, name: "factor"}], form)
    assert labels == [(A, None)]
    assert name in report


@pytest.mark.parametrize("other", ["wrong", {"label": "wrong"}, [{"name": "wrong"}]])
def test_labels_under_another_key_are_reported(tmp_path, other):
    labels, (report,) = read_rows(tmp_path, [{"text": A, "label": "factor", "second": other}])
    assert labels == [(A, "factor")]
    assert "second" in report


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_prodigy_gives_a_label_only_where_it_was_accepted(tmp_path, form):
    answers = [
        (A, "factor", "reject"),
        (B, "factor", "ignore"),
        (C, "factor", "accept"),
        (A, "related", "accept"),
    ]
    rows = [
        {
            "text": text,
            "label": label,
            "answer": answer,
            "_input_hash": ord(text[0]),
            "_timestamp": 1714500000,
        }
        for text, label, answer in answers
    ]
    labels, (report,) = read_rows(tmp_path, rows, form)
    assert labels == [(A, "related"), (B, None), (C, "factor")]
    assert "rows: 2" in report
    assert {sentence.date for sentence in read_sentences([tmp_path / f"a.{form}"])} == {None}


def test_prodigys_choices_are_the_ticked_options_and_not_the_rows_old_label(tmp_path):
    options = [{"id": 1, "text": "業績要因文"}, {"id": "wrong", "text": "いいえ"}]
    ticks = [(A, [1], "accept"), (B, ["wrong"], "accept"), (C, [1], "ignore"), ("横ばい。", [], "accept")]
    rows = [
        {"text": text, "label": "related", "options": options, "accept": ticked, "answer": answer}
        for text, ticked, answer in ticks
    ]
    labels, reports = read_rows(tmp_path, rows)
    assert ([label for _, label in labels], len(reports)) == (["factor", "wrong", None, None], 2)


def test_prodigys_annotators_who_disagree_are_reported(tmp_path):
    rows = [
        {"text": A, "label": "factor", "answer": answer, "_input_hash": 1} for answer in ("accept", "reject")
    ]
    labels, reports = read_rows(tmp_path, rows)
    assert labels == []
    assert "disagree" in reports[0]


def test_spacys_cats_are_labels_unless_they_are_scores(tmp_path):
    rows = [
        {"text": A, "cats": {"factor": 1.0, "wrong": 0.0}},
        {"text": B, "cats": {"factor": 0.98, "wrong": 0.02}},
    ]
    labels, (report,) = read_rows(tmp_path, rows)
    assert labels == [(A, "factor"), (B, None)]
    assert "predictions" in report


def test_an_old_doccano_export_has_only_the_numbers_of_its_labels(tmp_path):
    given = [(A, [{"label": 3, "user": 1}]), (B, []), (C, [{"label": "factor", "user": 1}])]
    labels, (report,) = read_rows(tmp_path, [{"text": text, "annotations": each} for text, each in given])
    assert labels == [(A, None), (B, None), (C, "factor")]
    assert "numbers" in report


def test_a_doccano_export(tmp_path):
    labels = [["Factor"], [], ["factor", "wrong"]]
    rows = [
        {"id": index, "text": "円安で増収。", "label": label, "Comments": []}
        for index, label in enumerate(labels)
    ]
    found, skipped = outcome(save(tmp_path, "all.jsonl", jsonl(*rows)))
    assert labelled(found) == [("円安で増収。", "factor"), ("円安で増収。", None)]
    assert [skip.row for skip in skipped] == [3]


def test_a_label_studio_export(tmp_path):
    verdicts = [
        [chose("related"), chose("wrong", was_cancelled=True)],
        [],
        [chose("factor"), chose("wrong")],
        [chose("factor", ground_truth=True), chose("wrong")],
    ]
    tasks = [
        {"data": {"text": "増収。"}, "annotations": done, "predictions": [chose("wrong")]}
        for done in verdicts
    ]
    found, skipped = outcome(save(tmp_path, "project.json", json.dumps(tasks, indent=2)))
    assert [label for _, label in labelled(found)] == ["related", None, "factor"]
    assert [(skip.row, skip.error.values) for skip in skipped] == [(3, {"labels": "factor, wrong"})]


def test_label_studios_short_export_names_the_label_as_it_likes(tmp_path):
    tasks = [
        {
            "id": 1,
            "text": "円安で増収。",
            "sentiment": "factor",
            "annotator": 1,
            "created_at": "2025-01-05T01:00:00Z",
        }
    ]
    (found,) = documents(save(tmp_path, "project.json", json.dumps(tasks)))
    assert (labelled([found]), found.date) == ([("円安で増収。", "factor")], None)


@pytest.mark.parametrize(
    "task",
    [
        {"annotations": []},
        {"annotations": [chose("related", was_cancelled=True)]},
        {"completions": [chose("related", skipped=True)]},
        {"annotations": [chose("related", parent_prediction=5, lead_time=None)]},
        {"annotations": [{"result": [{"type": "rating", "value": {"rating": 3}}]}]},
        {"predictions": [chose("related")]},
    ],
)
def test_a_task_that_nobody_labelled_does_not_keep_its_old_label(tmp_path, task):
    labels, reports = read_rows(tmp_path, [{"data": {"text": A, "label": "wrong"}, **task}], "json")
    assert (labels, len(reports)) == ([(A, None)], 1)


@pytest.mark.parametrize(
    "task",
    [
        {"data": {"text": A}, "completions": [chose("factor")]},
        {"data": {"text": A, "label": "wrong"}, "annotations": [chose("factor"), chose("業績要因文")]},
        {"data": {"text": A}, "annotations": [chose("factor", parent_prediction=5, lead_time=2.5)]},
        {"data": {"text": A}, "annotations": [{"result": [{"value": {"taxonomy": [["factor", "為替"]]}}]}]},
        {
            "data": {"text": A},
            "annotations": [{"result": chose("高", "sure")["result"] + chose("factor")["result"]}],
        },
        {"task": {"id": 1, "data": {"text": A}}, **chose("factor")},
    ],
    ids=["completions", "two spellings", "checked prediction", "taxonomy", "two controls", "cloud storage"],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_the_forms_of_a_label_studio_annotation(tmp_path, task, indent):
    assert labelled(documents(save(tmp_path, "1.json", json.dumps(task, indent=indent)))) == [(A, "factor")]


def flat(text, number, data=None, **controls):
    return {"text": text, **(data or {}), "id": number, **controls, "annotator": 1, "annotation_id": 7}


@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_flat_export_has_a_row_for_each_annotator(tmp_path, form):
    said = [(A, 1, "factor"), (B, 2, "wrong"), (A, 1, "factor"), (B, 2, "related")]
    rows = [flat(text, number, choice=label) for text, number, label in said]
    rows.append(flat(C, 3, choice="") | {"annotator": "", "annotation_id": ""})
    labels, (report,) = read_rows(tmp_path, rows, form)
    assert labels == [(A, "factor"), (C, None)]
    assert "related, wrong" in report


def test_a_flat_export_gives_the_annotators_choice_and_not_the_tasks_label(tmp_path):
    rows = [
        flat(A, 1, {"label": "wrong"}, choice=[{"taxonomy": [["factor"]]}]),
        flat(B, 2, {"label": "factor"}),
    ]
    labels, reports = read_rows(tmp_path, rows, "json")
    assert (labels, len(reports)) == ([(A, "factor"), (B, None)], 1)


def test_where_two_columns_of_a_flat_export_may_be_the_choice_the_user_says_which(tmp_path):
    row = dict(sorted(flat(A, 1, {"label": "wrong"}, choice="factor").items()))
    labels, (report,) = read_rows(tmp_path, [row], "csv")
    assert labels == [(A, None)]
    assert "choice, label" in report
    (table,) = preview(tmp_path / "a.csv")
    assert table.columns.label is None
    chosen = Columns(text=table.columns.text, label=table.headers.index("choice"))
    assert labelled(documents(tmp_path / "a.csv", columns={"": chosen})) == [(A, "factor")]


def test_a_flat_export_with_no_labels_of_ours_says_so(tmp_path):
    labels, reports = read_rows(tmp_path, [flat(A, 1, sentiment="Positive")], "json")
    assert (labels, len(reports)) == ([(A, None)], 1)


def test_a_models_rows_that_people_then_labelled_in_a_tool_are_theirs(tmp_path):
    extracted = {"text": A, "label": "factor", "label_source": "model", "p_factor": 0.6}
    for checked, label in [
        (extracted | {"answer": "accept"}, "factor"),
        ({"data": extracted, "annotations": [chose("wrong")]}, "wrong"),
        (flat(A, 1, extracted, choice="related"), "related"),
        ({"data": extracted}, None),
    ]:
        assert read_rows(tmp_path, [checked], "json")[0] == [(A, label)]
