"""Opening a model runs no code from it, and reads no weights from outside its folder."""

import hashlib
import json
import pickle
import sys

import numpy as np
import pytest

import extractor
from extractor.models.storage import MANIFEST, open_model, write_model
from tests.extractor.invented import MECAB, filings


class Trap:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return self.marker.touch, ()


@pytest.fixture(scope="module")
def model():
    return extractor.train(filings(), "tfidf-lr", analyser=MECAB)


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "code-has-run"


@pytest.fixture
def folder(model, tmp_path, marker, monkeypatch):
    """A model beside pickles and an importable module. Each leaves the marker if it is run."""
    folder = tmp_path / "model"
    model.save(folder)
    trap = pickle.dumps(Trap(marker))
    pickle.loads(trap)
    marker.unlink()  # So the trap works.
    for name in ("model.pkl", "pytorch_model.bin", "weights.pt"):
        (folder / name).write_bytes(trap)
    (folder / "payload.py").write_text(f"open({str(marker)!r}, 'w').close()\nclass Part: ...")
    monkeypatch.syspath_prepend(folder)
    yield folder
    assert not marker.exists() and "payload" not in sys.modules


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / MANIFEST).read_bytes())
    (folder / MANIFEST).write_text(json.dumps(manifest | changes))
    return manifest


def test_pickles_beside_a_model_are_ignored(folder, model):
    np.testing.assert_allclose(
        extractor.load(folder).predict(["増収。"]), model.predict(["増収。"]), atol=1e-6
    )


def test_a_folder_of_pickles_is_no_model(folder):
    (folder / MANIFEST).unlink()
    with pytest.raises(extractor.InputError, match="no model"):
        extractor.load(folder)


def test_a_pickle_in_place_of_the_weights_is_refused_even_with_the_right_checksum(folder):
    trap = (folder / "model.pkl").read_bytes()
    disguised = f"weights-{hashlib.sha256(trap).hexdigest()[:16]}.safetensors"
    (folder / disguised).write_bytes(trap)
    for name in ("model.pkl", disguised):
        edit_manifest(folder, weights=name)
        with pytest.raises(extractor.InputError, match="damaged"):
            extractor.load(folder)


def test_weights_outside_the_folder_are_not_read(folder):
    name = edit_manifest(folder)["weights"]
    outside = (folder / name).rename(folder.parent / name)
    for path in (f"../{name}", str(outside)):
        edit_manifest(folder, weights=path)
        with pytest.raises(extractor.InputError, match="damaged"):
            extractor.load(folder)


@pytest.mark.parametrize("name", ["payload", "payload:Part", "payload.Part"])
@pytest.mark.parametrize("place", ["analyser", "filter", "features", "classifier"])
def test_a_module_that_the_model_names_is_not_imported(folder, name, place):
    with open_model(folder) as (manifest, state):
        del manifest["weights"]
    if place == "analyser":
        manifest["analyser"] = name
    elif place == "filter":
        manifest["method"], state["filter"] = name, {"name": name}
    else:
        state["members"][0]["names"][place == "classifier"] = name
    write_model(folder, manifest, state)
    with pytest.raises(extractor.InputError):
        extractor.load(folder)


def test_an_encoder_cannot_bring_its_own_code_or_write_outside(folder, tmp_path):
    classes = dict.fromkeys(["AutoConfig", "AutoModel"], "payload.Part")
    files = {
        "config.json": json.dumps({"model_type": "custom", "auto_map": classes}),
        "tokenizer_config.json": json.dumps({"auto_map": {"AutoTokenizer": ["payload.Part", None]}}),
        "payload.py": (folder / "payload.py").read_text(),
        str(tmp_path / "planted"): "x",
    }
    with open_model(folder) as (manifest, state):
        del manifest["weights"]
    member = state["members"][0]
    member["names"][0] = "encoder"
    member["features"] = {
        "files": {name: np.frombuffer(text.encode(), np.uint8) for name, text in files.items()}
    }
    write_model(folder, manifest, state)
    with pytest.raises(extractor.InputError) as refusal:
        extractor.load(folder)
    assert "custom code" in str(refusal.value.__cause__)
    assert not (tmp_path / "planted").exists()
