"""The recipe that makes the starter and the cause model."""

from dataclasses import replace
from functools import partial
from itertools import chain

import pytest

import extractor
from extractor import Cause
from extractor.causes.checking import checked_causes
from extractor.causes.tags import InContext
from extractor.phrases.ngrams import char_ngrams
from extractor.starter import __main__, datasets
from extractor.starter.building import Recipe
from extractor.starter.teaching.splicing import Splicer
from extractor.starter.teaching.words import word_batch
from tests.extractor.invented import comments, filings, write_rows


def with_causes(sentences):
    """The invented factors all name their cause up to the first が, and two characters more."""
    return [
        replace(
            s, causes=(Cause(0, s.text.index("が") + 3, "down" if "減少" in s.text else "up", "product"),)
        )
        if s.label == "factor"
        else s
        for s in sentences
    ]


@pytest.fixture
def data(tmp_path, monkeypatch):
    for folder in ("labelled/train", "labelled/more", "corpus"):
        (tmp_path / folder).mkdir(parents=True)
    write_rows(tmp_path / "labelled/train/tanshin.jsonl", with_causes(filings(range(10), size=9)))
    write_rows(
        tmp_path / "corpus/tanshin-2022.jsonl", [replace(s, label=None) for s in filings(range(12), size=3)]
    )
    notes = {
        name: sentences[:8] for name, sentences in datasets.fictional_notes().items() if name < "notes-e"
    }
    monkeypatch.setattr(datasets, "fictional_notes", lambda: notes)  # All of them would only be slower.
    return tmp_path


def test_one_command_builds_both_models(data, monkeypatch, capsys):
    small = {
        "teachers": 1,
        "teacher_epochs": 20,
        "splices": {"filings": 20},
        "student_epochs": 3,
        "reasons": 2,
    }
    monkeypatch.setattr(__main__, "Recipe", partial(Recipe, **small))
    __main__.main(["--data", str(data), "--out", str(data / "out"), "--leave-out", "notes-daily"])
    assert "notes-daily: factor F1" in capsys.readouterr().out
    unseen = with_causes(filings([12, 13], size=9))
    assert extractor.evaluate(extractor.load(data / "out/starter"), unseen)["strict"]["f1"] >= 0.9
    factors = [sentence for sentence in unseen if sentence.causes]
    found = extractor.find_causes(factors, model=extractor.load_cause_model(data / "out/causes"))
    assert {cause.driver for cause in chain(*found)} == {"product"}


def test_nothing_is_learnt_from_a_held_out_company_or_style_not_even_its_text(data):
    material = datasets.read_material(data, ["notes-daily"])
    held = {sentence.company for sentence in material.calibration}
    assert len(held) >= 2
    assert not held & {
        sentence.company for sentence in chain(*material.labelled.values(), *material.corpus.values())
    }
    with pytest.raises(extractor.InputError, match="notes-chat"):
        datasets.read_material(data, ["notes-absent"])


def test_every_mark_in_the_fictional_notes_is_a_sound_cause():
    sentences = list(chain(*datasets.fictional_notes().values()))
    assert not [s.text for s in sentences if "|up|" in s.text or "|down|" in s.text]
    assert all(checked_causes(s.causes, s.text) == s.causes for s in sentences if s.causes)
    assert {cause.driver for s in sentences for cause in s.causes or ()} == set(extractor.DRIVERS)


def test_splices_are_new_sentences_of_known_phrases():
    real = [InContext(sentence.text) for sentence in filings() + comments(40)]
    scores = {"filings": extractor.load().predict([item.text for item in real])[:, 0]}
    spliced = list(Splicer({"filings": real}, scores, 0).splices("filings", 100))
    assert spliced == list(Splicer({"filings": real}, scores, 0).splices("filings", 100))
    assert len(set(spliced) - set(real)) > 60
    assert all(item.text.endswith("。") for item in spliced)


def test_each_character_lies_in_its_own_sentences_word_however_odd_the_others():
    texts = ["", "㈱\x00𠮷゛", "受注が伸びた"]
    ngrams = char_ngrams(texts)
    batch = word_batch(ngrams)
    words = [batch.distinct[word] for word in batch.words.flatten()[batch.word_of_character]]
    start = ngrams.starts[2]
    assert words[start : start + 8] == ["", "受注", "受注", "が", "伸び", "伸び", "た", ""]
