"""A gold set reads back unchanged from every form that it is downloaded in."""

import datetime
import io
import zipfile
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.exports import write_csv, write_xlsx
from extractor.gold import SPLITS, data_card, write_dataset
from extractor.readers import read_sentences
from extractor.readers.fields import read_name
from extractor.sentences import DIRECTIONS, DRIVERS, FACTOR, LABELS, Cause, Sentence
from extractor.text.normalise import clean
from tests.extractor.gold.invented import FACTS, gold_row
from tests.extractor.readers.samples import jsonl, save

FORMS = ["jsonl", "csv", "xlsx", "zip", "folder"]
COLUMNS = [
    "id",
    "document",
    "company",
    "position",
    "text",
    "label",
    "code",
    "date",
    "section",
    "page",
    "before",
    "after",
    "decided_by",
    "votes",
    "strategy",
    "annotators",
    "split",
    "causes",
]
AWKWARD = [
    *"=+-@'＝－\t\n\",;| 　\\",
    *["円安で増収。", "①㈱髙𠮷", "007", "1-2", "1E5", "2024/4/1", "N/A", "本文", "text", "http://例.jp"],
    *["_x0041_", "_x000D_", "<r>", "</r>", "&amp;"],
]

pieces = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), min_size=1, max_size=5).map("".join)
texts = pieces.map(clean).filter(str.strip)
names = pieces.map(read_name).map(read_name)
covers = st.builds(
    Sentence,
    st.just(""),
    document=names.filter(bool),
    company=names,
    code=st.sampled_from(["", "7203", "130A"]),
    date=st.none() | st.dates(datetime.date(1950, 1, 1), datetime.date(2100, 1, 1)),
)


@st.composite
def causes_in(draw, text):
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=5)))
    return tuple(
        Cause(start, end, draw(st.sampled_from(DIRECTIONS)), draw(st.sampled_from(DRIVERS)))
        for start, end in pairwise(cuts)
        if text[start:end].strip() and draw(st.integers(0, 3))
    )


@st.composite
def gold_sets(draw):
    placed = []
    for cover in draw(st.lists(covers, min_size=1, max_size=4, unique_by=lambda cover: cover.document)):
        split = draw(st.sampled_from(SPLITS))
        for position in draw(st.sets(st.integers(0, 50_000), min_size=1, max_size=3)):
            own = {"text": texts, "section": names, "page": st.none() | st.integers(1, 300)}
            own["label"] = st.sampled_from(LABELS)
            sentence = replace(cover, position=position, **draw(st.fixed_dictionaries(own)))
            if sentence.label == FACTOR:
                sentence.causes = draw(st.none() | causes_in(sentence.text))
            placed.append((sentence, split))
    return placed, draw(texts)


def exported(folder, form, rows):
    file = io.BytesIO()
    if form == "jsonl":
        file.write(jsonl(*rows).encode())
    elif form == "csv":
        file.writelines(write_csv(rows, COLUMNS))
    elif form == "xlsx":
        write_xlsx({"sentences": (COLUMNS, ([row.get(name) for name in COLUMNS] for row in rows))}, file)
    else:
        write_dataset(rows, data_card(FACTS), file)
    if form != "folder":
        return save(folder, f"gold.{form}", file.getvalue())
    zipfile.ZipFile(file).extractall(folder)
    return folder


def in_order(sentences):
    return sorted(sentences, key=lambda sentence: (sentence.document, sentence.position))


@pytest.mark.parametrize("form", FORMS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(gold_sets())
def test_any_gold_set_reads_back_unchanged(tmp_path_factory, form, gold_set):
    placed, context = gold_set
    rows = [
        gold_row(number, sentence, split, before=context, annotators=["山田", "=佐藤"])
        for number, (sentence, split) in enumerate(placed)
    ]
    found = read_sentences([exported(tmp_path_factory.mktemp(form), form, rows)])
    assert in_order(found) == in_order(sentence for sentence, _ in placed)


@pytest.mark.parametrize("form", FORMS)
def test_fields_that_only_late_rows_have_are_kept(tmp_path, caplog, form):
    sentences = [Sentence("円安で増収。", "記録", position, label="factor") for position in range(250)]
    sentences.append(
        Sentence("減益。", "短信", 3, "甲社", "7203", datetime.date(2024, 4, 1), "概況", 2, "wrong")
    )
    for position, causes in enumerate([(), (Cause(0, 2, "up", "fx"),)]):
        sentences.append(Sentence("円安で増収。", "日報", position, label="factor", causes=causes))
    # The neighbours look like a company and a date, which the early rows lack.
    rows = [gold_row(n, s, before="株式会社乙", after="2020年1月1日") for n, s in enumerate(sentences)]
    assert list(read_sentences([exported(tmp_path, form, rows)])) == sentences
    assert not caplog.records
