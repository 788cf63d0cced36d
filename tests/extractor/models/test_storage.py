import json
from pathlib import Path

import pytest

import extractor
from extractor import InputError
from extractor.text.analyser import Analyser
from tests.extractor.invented import MECAB, filings


@pytest.fixture
def saved(tmp_path):
    model = extractor.train(filings(), "tfidf-lr", analyser=Analyser("mecab", ["営業利益"]), seed=7)
    model.notes["成果"] = [1, 2]
    model.save(tmp_path / "モデル")
    return tmp_path / "モデル"


def another():
    return extractor.train(filings(), "clue-keyword", analyser=MECAB)


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def weights(folder):
    return next(folder.glob("*.safetensors"))


def test_it_records_the_analyser_its_words_the_seed_and_the_notes(saved):
    model = extractor.load(str(saved))
    assert (model.analyser.name, model.analyser.words, model.seed) == ("mecab", ("営業利益",), 7)
    assert model.notes["成果"] == [1, 2]


def test_saving_replaces_a_model_and_leaves_other_files(saved):
    (saved / "memo.txt").write_text("mine")
    another().save(saved)
    assert extractor.load(saved).method == "clue-keyword"
    assert sorted(file.suffix for file in saved.iterdir()) == [".json", ".safetensors", ".txt"]


def test_a_save_that_fails_midway_leaves_the_old_model(saved, monkeypatch):
    def full_disk(path, target, replace=Path.replace):
        if target.name == "manifest.json":
            raise OSError("No space left")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(OSError, match="No space"):
        another().save(saved)
    assert extractor.load(saved).method == "tfidf-lr"


@pytest.mark.parametrize("name", ["thesis.docx", "manifest.json"])
def test_saving_refuses_what_is_not_a_model(tmp_path, name):
    (tmp_path / name).write_text('{"name": "mine"}')
    for place in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match="is not a model"):
            another().save(place)
    assert [file.read_text() for file in tmp_path.iterdir()] == ['{"name": "mine"}']


def test_a_missing_or_newer_model_is_named_as_such(saved):
    with pytest.raises(InputError, match="There is no model"):
        extractor.load(saved / "nothing")
    edit_manifest(saved, version=3)
    with pytest.raises(InputError, match="newer Youin"):
        extractor.load(saved)


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: weights(folder).unlink(),
        lambda folder: weights(folder).write_bytes(weights(folder).read_bytes()[:-4] + b"\1\2\3\4"),
        lambda folder: (folder / "manifest.json").write_text("{"),
        lambda folder: (folder / "manifest.json").write_text("[]"),
        lambda folder: edit_manifest(folder, threshold=7),
        lambda folder: edit_manifest(folder, threshold=None),
        lambda folder: edit_manifest(folder, shares=[0.5, 0.5]),
        lambda folder: edit_manifest(folder, settings=None),
        lambda folder: edit_manifest(folder, weights=""),
    ],
)
def test_damage_is_noticed(saved, damage):
    damage(saved)
    with pytest.raises(InputError, match="is damaged"):
        extractor.load(saved)
