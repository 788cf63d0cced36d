"""The zipped folder, in the library that it is made for."""

import json
import os
import subprocess
import sys

from extractor.gold import Terms, card_for_download, data_card, write_dataset
from tests.extractor.gold.invented import FACTS, gold_row

LOAD = """
import sys, zipfile, datasets
for version in sys.argv[2:]:
    zipfile.ZipFile(version).extractall(sys.argv[1])
    print(*datasets.load_dataset(sys.argv[1])["train"]["label"])
"""


def test_a_new_version_in_the_same_folder_is_not_taken_from_the_cache(tmp_path):
    versions = [tmp_path / "1.zip", tmp_path / "2.zip"]
    for version, label in zip(versions, ("factor", "related"), strict=True):
        write_dataset(
            [{"id": 1, "text": "円安で増収。", "label": label, "split": "train"}], data_card(FACTS), version
        )
    offline = os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", LOAD, tmp_path / "gold", *versions], env=offline, text=True
    )
    assert loaded.split() == ["factor", "related"]


LOAD_LISTS = """
import json, sys, zipfile, datasets
zipfile.ZipFile(sys.argv[2]).extractall(sys.argv[1])
loaded = datasets.load_dataset(sys.argv[1])
causes = {split: list(rows["causes"]) for split, rows in loaded.items()}
test = loaded["test"]
print(json.dumps([causes, list(test["individual_votes"]), test.info.license, test.info.citation]))
"""


def test_causes_votes_and_terms_load_and_no_causes_differs_from_not_confirmed(tmp_path):
    cause = {"start": 0, "end": 2, "direction": "up", "driver": "fx"}
    given = {"train": [None, [], [cause]], "validation": [None], "test": [[], None]}
    rows = [
        gold_row(1, split=split, individual_votes=[], ruling=None, guideline_version=None)
        | ({} if causes is None else {"causes": causes})
        for split, lists in given.items()
        for causes in lists
    ]
    votes = rows[-1]["individual_votes"] = [{"annotator": "A1", "label": "factor", "guideline_version": 2}]
    terms = Terms("CC BY 4.0", citation="𠮷田 (2026)\n---\n業績要因")
    write_dataset(rows, card_for_download(data_card(FACTS), terms=terms), tmp_path / "1.zip", terms)
    offline = os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", LOAD_LISTS, tmp_path / "gold", tmp_path / "1.zip"], env=offline
    )
    assert json.loads(loaded) == [given, [[], votes], terms.licence, terms.citation]
