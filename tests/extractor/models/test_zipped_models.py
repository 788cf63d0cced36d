"""A model in a zip, as the app downloads it."""

import shutil
import zipfile

import numpy as np
import pytest

import extractor
from tests.extractor.invented import MECAB, filings


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    saved = tmp_path_factory.mktemp("zipped") / "model-1"
    extractor.train(filings(range(2)), "tfidf-lr", analyser=MECAB).save(saved)
    return saved


def zipped(path, folder, *prefixes):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._manifest.json", "")
        for prefix in prefixes:
            for file in folder.iterdir():
                archive.writestr(prefix + file.name, file.read_bytes())
    return path


@pytest.mark.parametrize("prefix", ["model-1/", "", "../"])
def test_it_scores_as_its_folder_does_and_leaves_nothing_beside_it(folder, tmp_path, prefix):
    path = zipped(tmp_path / "model-1 (2)", folder, prefix)
    texts = [sentence.text for sentence in filings([9])]
    np.testing.assert_array_equal(extractor.load(path).predict(texts), extractor.load(folder).predict(texts))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("prefixes", [(), ("one/", "two/")])
def test_a_zip_must_hold_just_one_model(folder, tmp_path, prefixes):
    with pytest.raises(extractor.InputError, match=r"no model in .*other\.zip"):
        extractor.load(zipped(tmp_path / "other.zip", folder, *prefixes))


def test_a_download_that_was_cut_off_or_lacks_its_weights_is_called_damaged(folder, tmp_path):
    cut = zipped(tmp_path / "cut.zip", folder, "")
    cut.write_bytes(cut.read_bytes()[:-100])
    bare = shutil.copytree(folder, tmp_path / "bare", ignore=shutil.ignore_patterns("weights-*"))
    for path in (cut, zipped(tmp_path / "bare.zip", bare, "")):
        with pytest.raises(extractor.InputError, match=f"{path.name} is damaged"):
            extractor.load(path)
