"""The encoder method, which an administrator switches on."""

import importlib.util
import shutil

import pytest

from annotator.models import Job, TrainedModel
from annotator.services.learning import schedule
from extractor.base.networks import seeded
from tests import notes
from tests.annotator.people import run_jobs


@pytest.fixture
def encoder_folder(settings, tmp_path):
    folder = settings.ENCODER_DIR = tmp_path / "encoder"
    folder.mkdir()
    (folder / "config.json").write_text("{}")
    return folder


def save_tiny_encoder(folder):
    import transformers  # It takes seconds, which every worker would pay at collection.

    characters = sorted({character for row in notes.rows(10) for character in row["text"]})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False, model_max_length=64).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    with seeded(0):
        config = transformers.BertConfig(vocab_size=len(tokens), max_position_embeddings=64, **sizes)
        transformers.BertModel(config).save_pretrained(folder)


def is_offered(owner):
    in_api = "encoder" in [method["name"] for method in owner.get("/methods/")]
    assert owner.page("models/").count(">encoder</option>") == in_api
    return in_api


def test_it_is_offered_only_with_both_a_folder_and_the_extra(trained, owner, encoder_folder, monkeypatch):
    assert is_offered(owner)
    assert "without tuning" in owner.post("models/", 400, method="encoder", tune=True)["detail"]
    waiting = owner.post("models/", 202, method="encoder")

    with monkeypatch.context() as patch:
        find = importlib.util.find_spec
        patch.setattr(importlib.util, "find_spec", lambda name: name != "transformers" and find(name))
        assert not is_offered(owner)
        assert "youin[encoder]" in owner.post("models/", 400, method="encoder")["detail"]

    shutil.rmtree(encoder_folder)
    assert not is_offered(owner)
    run_jobs(Job.Kind.TRAIN)
    assert "YOUIN_ENCODER_DIR" in owner.get(f"/jobs/{waiting['id']}/")["error"]


def test_it_trains_extracts_without_its_folder_and_is_retrained_while_in_use(trained, owner, encoder_folder):
    def retrained():
        trained.refresh_from_db()
        return [job.params["method"] for job in schedule.retrain(project=trained, user=None)]

    save_tiny_encoder(encoder_folder)
    model = owner.run("models/", method="encoder", on_starter=True)["result"]["model"]
    assert TrainedModel.objects.values_list("method", "source").get(pk=model) == ("encoder", "adapted")
    owner.call("put", "pinned-model/", 200, model=model)
    assert retrained() == ["ensemble", "elmo-lstm", "encoder"]

    shutil.rmtree(encoder_folder)
    assert retrained() == ["ensemble", "elmo-lstm"]
    assert owner.run("extractions/")["result"]["extracted"] > 0
