"""A person's causes stay on their phrases, and any others are reported."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.causes.checking import checked_causes
from extractor.errors import InputError
from extractor.readers import Columns
from extractor.readers.causes.names import meaning
from extractor.sentences import Cause
from tests.extractor.readers.samples import csv_text, jsonl, outcome, save, xlsx

TEXT = "𠮷田屋は原料高でも値上げで増益。"
INPUT, PRICE = ("原料高", "down", "input"), ("値上げ", "up", "price")
MODEL = {"label": "factor", "label_source": "model", "p_factor": 0.9}


def place(phrase, text=TEXT):
    return {"start": text.index(phrase), "end": text.index(phrase) + len(phrase)}


def cause(phrase, direction, driver, text=TEXT, **changes):
    return place(phrase, text) | {"direction": direction, "driver": driver} | changes


def phrases(found):
    return [
        None if s.causes is None else [(s.text[c.start : c.end], c.direction, c.driver) for c in s.causes]
        for document in found
        for s in document.sentences
    ]


def read_rows(tmp_path, rows, form="jsonl"):
    """The causes of each sentence, and the notices as one text. No row may be skipped."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    dump = repr if form == "tsv" else json.dumps  # As pandas writes a list.
    cells = [[row.get(name, "") for name in names] for row in rows]
    table = [names, *([dump(c) if isinstance(c, list) else c for c in row] for row in cells)]
    tsv = "\n".join("\t".join(map(str, row)) for row in table)
    content = {"jsonl": jsonl(*rows), "json": json.dumps(rows), "csv": csv_text(table), "tsv": tsv}.get(form)
    found, skipped = outcome(save(tmp_path, f"a.{form}", content or xlsx({"rows": table})))
    assert all(skip.is_notice for skip in skipped)
    return phrases(found), "\n".join(str(skip.error) for skip in skipped)


def test_checked_causes_come_in_order_and_may_touch():
    first, second = Cause(0, 2, "up", "fx"), Cause(2, 4, "down", "input")
    assert checked_causes([second, first], "円安原料") == (first, second)
    with pytest.raises(InputError, match="only spaces"):
        checked_causes([first], " 　円安")


@pytest.mark.parametrize(
    "name",
    [
        "down:input",
        "input-down",
        "原材料・エネルギー▼",
        "ＤＯＷＮ＿Ｉｎｐｕｔ",
        "▼ 原材料",
        "ｴﾈﾙｷﾞｰ(ﾏｲﾅｽ)",
        "InputDown",
        "input ⬇️",
    ],
)
def test_the_spellings_of_a_label(name):
    assert meaning(name) == ("down", "input")


def test_names_that_say_less():
    assert meaning("UP/non_operating") == ("up", "non-operating")
    assert meaning("Ｍ＆Ａ") == ("", "acquisition")
    assert meaning("down:inptu") == ("down", "")
    assert meaning("原材料上昇") == meaning("GROUP") == meaning("") == ("", "")


@pytest.mark.parametrize("form", ["jsonl", "json", "csv", "tsv", "xlsx"])
def test_none_differs_from_not_known(tmp_path, form):
    both = [cause(*PRICE), cause("原料高", "▼", "原材料・エネルギー", start=4.0)]
    rows = [{"text": f"  {TEXT}", "causes": [cause(*INPUT, f"  {TEXT}")]}, {"text": TEXT, "causes": both}]
    rows += [{"text": TEXT, "causes": []}, {"text": TEXT}]
    assert read_rows(tmp_path, rows, form) == ([[INPUT], [INPUT, PRICE], [], None], "")


def test_causes_are_read_whatever_columns_were_chosen(tmp_path):
    path = save(tmp_path, "a.csv", csv_text([["甲", "Causes"], [TEXT, json.dumps([cause(*INPUT)])]]))
    assert phrases(outcome(path, columns={"": Columns(text=0)})[0]) == [[INPUT]]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"causes": [cause(*INPUT), cause("高でも", "up", "fx")]}, "“原料高” and “高でも” overlap"),
        ({"causes": [cause(*INPUT, end=99)]}, "from 4 to 99"),
        ({"causes": [cause(*INPUT, start=-1)]}, "from -1 to 7"),
        ({"causes": [cause(*INPUT, start=True)]}, "whole numbers"),
        ({"causes": [cause("原料高", "flat", "input")]}, "“原料高” has the direction “flat”"),
        ({"causes": [cause("原料高", "up", "oil")]}, "“原料高” has the driver “oil”"),
        ({"causes": [cause(*INPUT)], "label": "wrong"}, "Only a factor"),
        (
            {"causes": [cause("増益。来", "up", "fx", TEXT + "来")], "text": TEXT + "来期も。"},
            "“増益。来” is not within",
        ),
        ({"causes": ["原料高"]}, "not a JSON list"),
        ({"causes": '[{"start": 4'}, "not a JSON list"),
        ({"label": [[5, 8, "down:inptu"]]}, "“原料高” is labelled “down:inptu”"),
        ({"label": [[5, 8, "down:input"], [5, 8, "up:input"]]}, "one direction"),
        ({"label": [[0, 4, "ORG"], [5, 8, "PRODUCT"]]}, "labelled “ORG” were not read"),
    ],
)
def test_a_fault_is_named_and_the_text_is_still_read(tmp_path, changes, said):
    found, report = read_rows(tmp_path, [{"text": TEXT} | changes])
    assert set(found) == {None}
    assert said in report


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx"])
def test_a_models_causes_are_never_a_persons(tmp_path, form):
    marks = [
        MODEL | {"causes": [cause(*INPUT)]},
        {"label_source": "model", "causes": []},
        {"p_factor": 0.9, "causes": [cause(*INPUT)]},
        {"label_source": "person", "causes": [cause(*INPUT), cause(*PRICE, confidence=0)]},
        MODEL | {"label_source": "person", "causes": []},
        MODEL | {"label_source": "person", "causes": [cause(*INPUT, confidence=None)]},
    ]
    found, report = read_rows(tmp_path, [{"text": TEXT} | each for each in marks], form)
    assert found == [None] * 5 + [[INPUT]]
    assert "Causes that a model gave were not read (rows: 5)" in report


def region(phrase, kind="labels", names=("down:input",), shift=0):
    value = {key: offset + shift for key, offset in place(phrase).items()}
    return {"from_name": kind, "type": kind, "value": value | {"text": phrase, kind: list(names)}}


def task(*annotations, **data):
    return {"data": {"text": TEXT, **data}, "annotations": [{"result": each} for each in annotations]}


def flat(number=1, **controls):
    return {"text": TEXT, "id": number, **controls, "annotator": 1, "annotation_id": 7}


def prodigy(*spans, answer="accept", view="spans_manual"):
    marked = [place(phrase) | {"label": f"{direction}:{driver}"} for phrase, direction, driver in spans]
    return {"text": TEXT, "spans": marked, "answer": answer, "_view_id": view, "_input_hash": 1}


FACTOR = {"from_name": "kind", "value": {"choices": ["factor"]}}
EXPORTS = {
    "doccano": {"id": 1, "text": TEXT, "label": [[5, 8, "down:input"]], "Comments": []},
    "doccano, two spans": {"text": TEXT, "labels": [[5, 8, "down"], [5, 8, "input"]]},
    "doccano, intents": {"text": TEXT, "cats": ["factor"], "entities": [[5, 8, "input-down"]]},
    "doccano, relations": {
        "text": TEXT,
        "entities": [{"label": "▼input", "start_offset": 5, "end_offset": 8}],
    },
    "doccano, old": {"text": TEXT, "annotations": [{"label": "▼input", "start_offset": 5, "end_offset": 8}]},
    "spaCy": {"text": TEXT, "entities": [[4, 7, "down:input"]]},
    "Label Studio": task([region("原料高"), FACTOR], [region("原料高", names=["原材料▼"]), FACTOR], **MODEL),
    "Label Studio, UTF-16": task([region("原料高", shift=1)]),
    "Label Studio, choices": task([region("原料高", names=["input"]), region("原料高", "choices", ["Down"])]),
    "Label Studio, taxonomy": task([region("原料高", "taxonomy", [["down", "input"]])]),
    "JSON-MIN": flat(label=[region("原料高")["value"]]) | {"label_source": "model"},
    "JSON-MIN, choices": flat(causes=[region("原料高", names=["input"])["value"]], way="down"),
    "Prodigy": MODEL | prodigy(INPUT) | {"causes": [cause(*PRICE, confidence=0.9)]},
}


@pytest.mark.parametrize("name", EXPORTS)
def test_the_spans_of_each_tool(tmp_path, name):
    assert read_rows(tmp_path, [EXPORTS[name]]) == ([[INPUT]], "")


@pytest.mark.parametrize("name", ["JSON-MIN", "JSON-MIN, choices", "Prodigy"])
def test_a_tools_spans_in_a_csv(tmp_path, name):
    assert read_rows(tmp_path, [EXPORTS[name]], "csv") == ([[INPUT]], "")


def test_a_label_beside_spans_is_still_read(tmp_path):
    rows = [EXPORTS["doccano, intents"], {"text": TEXT, "cats": ["wrong"], "entities": [[0, 4, "ORG"]]}]
    found, _ = outcome(save(tmp_path, "a.jsonl", jsonl(*rows)))
    assert [document.sentences[0].label for document in found] == ["factor", "wrong"]


def test_spans_of_another_kind_do_not_hide_the_causes(tmp_path):
    found, report = read_rows(tmp_path, [{"text": TEXT, "label": [[0, 8, "ORG"], [5, 8, "down:input"]]}])
    assert found == [[INPUT]]
    assert "ORG" in report


def test_an_answer_without_spans_says_none_only_where_causes_were_being_marked(tmp_path):
    assert read_rows(tmp_path, [task([FACTOR])]) == ([None], "")
    rows = [task([FACTOR]), task([]), task(), task([region("原料高")])]
    assert read_rows(tmp_path, rows) == ([[], [], None, [INPUT]], "")


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([task([FACTOR], **MODEL, causes=[cause(*INPUT)])], "came with a task"),
        ([flat(kind="factor", causes=[cause(*INPUT)])], "came with a task"),
        ([MODEL | {"text": TEXT, "answer": "accept", "causes": []}], "came with a task"),
        ([prodigy(INPUT, view="ner")], "came with a task"),
        ([prodigy(INPUT, answer="ignore")], "rejected, ignored"),
        ([task() | {"annotations": [{"result": [region("原料高")], "parent_prediction": 1}]}], "predictions"),
        ([EXPORTS["doccano"] | {"label_source": "model"}], "a model gave"),
        ([{"text": TEXT, "spans": [place("原料高") | {"label": "▼input", "score": 0.7}]}], "a model gave"),
        ([prodigy(INPUT), prodigy(INPUT, PRICE)], "different causes"),
        ([prodigy(INPUT), prodigy(INPUT, answer="reject")], "different causes"),
        ([task([region("原料高")], [])], "different causes"),
        ([task([region("原料高", shift=3)])], "“原料高” is not at 7 to 10"),
        ([flat(a=[region(p, names=["input"])["value"] for p in ("原料高", "値上げ")], b="up")], "“input”"),
    ],
)
def test_what_people_did_not_confirm_in_a_tool_is_reported(tmp_path, rows, said):
    found, report = read_rows(tmp_path, rows)
    assert found == [None]
    assert said in report


def test_a_cause_follows_wrapped_lines_and_is_not_taken_for_its_heading(tmp_path):
    text = "【受注好調】\r\n受注好調\r\n　原料と、\r\n燃料の高騰で減益。来月訪問する。"
    causes = [cause("受注好調", "up", "product", text, start=8, end=12)]
    causes.append(cause("原料と、\r\n燃料の高騰", "down", "input", text))
    expected = [[("受注好調", "up", "product")], [("原料と、燃料の高騰", "down", "input")], []]
    assert read_rows(tmp_path, [{"text": text, "causes": causes}]) == (expected, "")


noise = st.lists(
    st.sampled_from(
        [*" 　\n\x00\u200b\ufeff\x0c😀", "\r\n", "⻑期化。", "\n【業況】\n", "原料高が続く。", "一方、\n"]
    ),
    max_size=5,
).map("".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    noise,
    noise,
    noise,
    st.sampled_from([{}, {"label": "factor"}, {"document": "a", "position": 1}]),
    st.booleans(),
)
def test_offsets_stay_on_their_phrase(tmp_path_factory, before, between, after, more, is_doccano):
    text, spans = before, []
    for (phrase, direction, driver), rest in ((INPUT, f"で減益。{between}"), (PRICE, f"で増収。{after}")):
        start = len(text.encode("utf-16-le")) // 2 if is_doccano else len(text)
        spans.append([start, start + len(phrase), f"{direction}:{driver}"])
        text += phrase + rest
    row = {"text": text, "labels" if is_doccano else "entities": spans, **more}
    found, report = read_rows(tmp_path_factory.mktemp("offsets"), [row])
    assert ([each for causes in found for each in causes], report) == ([INPUT, PRICE], "")
